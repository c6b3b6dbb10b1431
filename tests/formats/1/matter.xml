<pullback version="1" model="matter">
  <option timestep="0.001" substeps="4"/>
  <domain cell="0.02" lower="-0.2 -0.2 0" upper="0.2 0.2 0.2" walls="friction"/>
  <worldbody>
    <body name="hook" pos="0.1 0.1 0.1"><joint type="slide"/><geom size="0.01"/></body>
    <body name="bone" pos="-0.1 0.1 0.1"><freejoint/><geom size="0.01"/></body>
    <body name="stand" mocap="true" pos="0.1 -0.1 0.1"><geom size="0.01"/></body>
  </worldbody>
  <hybrid name="skin" body="bone" young="2e3" thickness="0.02" sampling="regular"/>
  <mpm name="dough" material="plastic" young="2e3" yield="100" sampling="regular">
    <shape type="box" size="0.01 0.01 0.01" pos="0 0 0.03"/>
  </mpm>
  <sph name="water" spacing="0.02" stiffness="1000" sampling="regular">
    <shape type="box" size="0.02 0.02 0.01" pos="-0.1 0 0.01"/>
  </sph>
  <fem name="bar" young="2e3" integrator="implicit" pos="0.1 0.1 0.07">
    <shape type="box" size="0.01 0.01 0.01" counts="1 1 1"/>
  </fem>
  <pbd name="flag" material="cloth" pos="0 0 0.05"><rectangle size="0.02 0.02" counts="1 1"/></pbd>
  <pbd name="grains" material="particles" radius="0.01" sampling="regular">
    <shape type="box" size="0.02 0.01 0.01" pos="0 -0.1 0.01"/>
  </pbd>
  <spring name="rope" stiffness="10" mass="0.01" pos="0 0.1 0.15"><line fromto="0 0 0 0.04 0 0" counts="2"/></spring>
  <heat name="fin"><line fromto="0 0 0 0.1 0 0" counts="2"/><fixed side="-x" temperature="350"/></heat>
  <tool name="knife" type="box" size="0.001 0.02 0.01" pos="0 0 0.045" vel="0 0 -0.1" cuts="true"/>
  <force name="drag" type="drag" linear="1"/>
  <attachment name="top" matter="bar" side="+z" body="hook"/>
</pullback>
