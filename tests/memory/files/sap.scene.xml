<pullback version="1">
  <option coupler="sap"/>
  <worldbody>
    <geom type="plane" size="1 1 1"/>
    <body pos="0.002 0.001 0.0599"><freejoint/><geom size="0.02"/></body>
  </worldbody>
  <fem integrator="implicit" young="1e4"><shape type="box" size="0.02 0.02 0.01" pos="0 0 0.01" counts="1 1 1"/></fem>
  <fem integrator="implicit" young="1e4"><shape type="box" size="0.015 0.015 0.01" pos="0 0 0.0299" counts="1 1 1"/></fem>
</pullback>
