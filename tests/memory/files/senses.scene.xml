<pullback version="1">
  <worldbody>
    <geom name="floor" type="plane" size="1 1 1"/>
    <body name="finger" pos="0 0 0.009">
      <joint type="slide"/>
      <geom name="gel" type="box" size="0.01 0.01 0.01"/>
      <site name="eye" pos="0 0 0.1"/>
    </body>
    <body name="ball" pos="0 0 0.022">
      <joint type="slide" axis="1 0 1"/>
      <geom size="0.005"/>
    </body>
  </worldbody>
  <ghost name="goal"><body><joint/><geom size="0.01"/></body></ghost>
  <thermal><link body="ball" lumped="true" temperature="60"/></thermal>
  <sensor>
    <temperature name="skin" body="finger" cells="1 2 2"/>
    <pad name="grid" geom="gel" markers="3 3"><track body="ball" samples="20"/></pad>
    <pad name="loose" geom="gel" points="0 0 1  0.005 0 1"><track body="ball" samples="20"/></pad>
    <depth name="camera" site="eye" resolution="2 2" ghosts="goal"/>
  </sensor>
  <signal name="wire" sensor="skin" noise="0.1" delay="0.003"/>
</pullback>
