<!-- A ball bounces on a trampoline of implicit springs that is a tenth as heavy. -->
<pullback version="1">
  <option timestep="0.004"/>
  <worldbody>
    <body name="ball" pos="0.015 0.005 0.255">
      <freejoint name="ball"/>
      <geom size="0.05" mass="0.3" rgba="0.9 0.6 0.2 1"/>
    </body>
  </worldbody>

  <spring name="net" stiffness="150" rest_scale="0.9" total_mass="0.03" integrator="implicit"
          pos="0 0 0.2">
    <rectangle size="0.09 0.09" counts="6 6" cells="quadrilaterals"/>
    <pin name="frame" side="-x +x -y +y"/>
  </spring>
  <coupling pair="rigid spring" friction="0.6"/>
</pullback>
