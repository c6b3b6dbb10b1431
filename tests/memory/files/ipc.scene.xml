<pullback version="1">
  <option coupler="ipc"/>
  <ipc distance="0.001" friction_passes="2"/>
  <worldbody>
    <body pos="0.01 0 0.021"><joint type="slide" axis="0 0 1"/><geom type="box" size="0.02 0.02 0.02"/></body>
  </worldbody>
  <cloth integrator="implicit"><rectangle size="0.05" counts="1 1"/></cloth>
  <tool name="board" type="plane" pos="0 0 -0.001" vel="0.01 0 0.01"/>
</pullback>
