<pullback version="1" model="ipc">
  <option timestep="0.005" coupler="ipc"/>
  <worldbody>
    <geom type="plane" size="1 1 0.1"/>
    <body mocap="true" pos="0.1 0 0.1"><geom size="0.01"/></body>
  </worldbody>
  <fem name="block" young="3e4" integrator="implicit">
    <shape type="box" size="0.02 0.02 0.02" pos="0 0 0.0205" counts="1 1 1"/>
  </fem>
</pullback>
