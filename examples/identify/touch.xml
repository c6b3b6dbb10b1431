<!-- A warm fingertip is lowered onto a tile. The tile's grid is not read: it is there so that heat
     spreads in it as it does in a real one. -->
<pullback version="1" model="conductivity by touch">
  <option timestep="0.04" integrator="implicitfast"/>
  <default>
    <geom type="box" solref="0.08 1" solimp="0.99 0.999 0.001"/>
  </default>
  <worldbody>
    <body name="tile">
      <geom name="tile" size="0.006 0.006 0.002" rgba="0.7 0.72 0.76 1"/>
    </body>
    <body name="finger" pos="0 0 0.004" gravcomp="1">
      <joint name="press" type="slide" axis="0 0 -1" damping="20" armature="2"/>
      <geom name="tip" size="0.006 0.006 0.001" rgba="0.9 0.45 0.3 1"/>
    </body>
  </worldbody>
  <actuator>
    <motor name="press" joint="press"/>
  </actuator>

  <thermal convection="10"/>
  <sensor>
    <temperature name="skin" body="finger" cells="2 2 4" temperature="40" conductivity="30"
                 capacity="2e6" lag="0.1"/>
    <temperature name="tile" body="tile" cells="2 2 16" conductivity="1" capacity="2e6"/>
  </sensor>
</pullback>
