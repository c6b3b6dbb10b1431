<!-- A warm fingertip presses on a block of metal, which lies on a table. A pebble rests on the block,
     and a thermometer reports the fingertip's centre late and with noise. -->
<pullback version="1" model="warm fingertip">
  <option timestep="0.002"/>
  <worldbody>
    <geom name="table" type="plane" size="0.2 0.2 0.01"/>
    <body name="block" pos="0 0 0.01">
      <freejoint/>
      <geom name="block" type="box" size="0.04 0.03 0.01" density="2700" rgba="0.7 0.72 0.76 1"/>
    </body>
    <body name="pebble" pos="0.027 0.012 0.027">
      <joint name="pebble" type="slide" axis="0 0 1"/>
      <geom name="pebble" type="sphere" size="0.007" density="2500" rgba="0.5 0.45 0.4 1"/>
    </body>
    <body name="finger" pos="-0.012 -0.004 0.0245" euler="0 0 12">
      <joint name="slide" type="slide" axis="1 0 0" damping="2"/>
      <joint name="press" type="slide" axis="0 0 1" damping="2"/>
      <geom name="tip" type="box" size="0.009 0.007 0.004" density="1100" rgba="0.9 0.45 0.3 1"/>
    </body>
  </worldbody>
  <actuator>
    <position name="slide" joint="slide" kp="100"/>
    <motor name="press" joint="press" gear="-1"/>
  </actuator>
  <set entries="ctrl[press]" value="0.5"/>

  <thermal ambient="21" conductivity="0.2" capacity="1.2e6" convection="10">
    <link body="block" lumped="true" temperature="18" conductivity="15" capacity="3.9e6" emissivity="0.3"/>
    <link body="pebble" lumped="true" temperature="60" conductivity="2.5" capacity="2e6"/>
  </thermal>
  <sensor>
    <temperature name="skin" body="finger" cells="3 3 4" temperature="35" conductivity="5"
                 capacity="2e5" heat_generation="200" lag="0.05"/>
  </sensor>
  <signal name="thermometer" entries="skin.reading[1][1][0]" noise="0.02" bias="0.3" delay="0.025"/>
</pullback>
