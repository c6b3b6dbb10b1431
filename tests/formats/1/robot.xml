<pullback version="1" model="robot">
  <option timestep="0.01"/>
  <worldbody>
    <geom name="floor" type="plane" size="1 1 0.1"/>
    <body name="arm" pos="0 0 0.049">
      <joint name="lift" type="slide" damping="1"/>
      <geom name="arm" size="0.05"/>
      <site name="eye"/>
    </body>
    <geom name="gel" type="box" size="0.02 0.02 0.004" contype="0" conaffinity="0"/>
  </worldbody>
  <actuator><motor name="lift" joint="lift"/></actuator>
  <ghost name="goal"><body><joint/><geom size="0.01"/></body></ghost>
  <thermal convection="5"/>
  <sensor>
    <jointvel name="speed" joint="lift"/>
    <temperature name="skin" body="arm" cells="1 1 2" temperature="40"/>
    <pad name="pad" geom="gel" markers="2 2"><track body="arm" samples="40"/></pad>
    <depth name="camera" site="eye" resolution="2 2"/>
  </sensor>
  <signal name="late" sensor="speed" noise="0.1" delay="0.015"/>
</pullback>
