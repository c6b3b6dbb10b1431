<!-- Every kind of matter that meets the others, in a pile between a tool and a link. -->
<pullback version="1">
  <option timestep="0.0005" substeps="1"/>
  <domain cell="0.01" lower="-0.05 -0.05 0" upper="0.05 0.05 0.1" friction="0.3"/>
  <worldbody>
    <body name="link" pos="0.0195 0 0.015"><joint type="slide" axis="1 0 0"/><geom size="0.01"/></body>
  </worldbody>
  <set entries="qvel" value="-0.3"/>
  <tool name="knife" type="mesh" file="corner.obj" scale="0.03" pos="-0.01 0.01 0" vel="0 -0.1 0" cuts="true"/>
  <mpm name="dough" material="sand" young="1e3" spacing="0.01" sampling="regular">
    <shape type="box" size="0.01 0.01 0.005" pos="0 0 0.005"/>
  </mpm>
  <cloth name="sheet" integrator="implicit" bending_stiffness="1e-6" pos="0 0 0.0105" vel="0 0 -0.1">
    <rectangle size="0.01" counts="1 1"/>
  </cloth>
  <sph name="water" method="dfsph" spacing="0.01" surface_tension="0.01" vel="0 0 -0.2" trim="false">
    <shape type="box" size="0.01 0.01 0.005" pos="0 0 0.016"/>
  </sph>
  <spring name="net" stiffness="9" mass="0.001" integrator="implicit" pos="0 0 0.0215" vel="0 0 -0.3">
    <rectangle size="0.01" counts="1 1"/>
    <load side="-x" force="0 0 -0.01"/>
  </spring>
  <pbd name="oil" material="liquid" vel="0 0 -0.4"><points pos="0 0 0.027  0.009 0 0.027"/></pbd>
  <pbd name="flag" material="cloth" bending_compliance="100" pos="0 0 0.035" vel="0 0 -0.5">
    <rectangle size="0.01" counts="1 1"/>
    <pin vertices="0" axes="x"/>
  </pbd>
  <attachment matter="flag" vertices="3" body="link"/>
  <target name="goal" matter="dough"><points file="cloud0.csv"/></target>
  <force name="air" type="drag" linear="1"/>
</pullback>
