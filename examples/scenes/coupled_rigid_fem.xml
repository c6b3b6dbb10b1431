<!-- A gripper squeezes an implicit block of rubber, and holds it up by friction alone while its
     wrist swings. -->
<pullback version="1">
  <option timestep="0.004" density="1.2" viscosity="1e-3" wind="0.3 0.1 0"/>
  <default>
    <geom type="box" size="0.005 0.03 0.03" mass="0.03" rgba="0.3 0.4 0.8 1"/>
  </default>
  <worldbody>
    <body name="palm" pos="0 0 0.2">
      <joint name="wrist" axis="1 0 0" damping="0.01"/>
      <geom size="0.04 0.03 0.005" mass="0.2"/>
      <body name="left" pos="-0.025 0 -0.05">
        <joint name="left" type="slide" axis="1 0 0" damping="5"/>
        <geom/>
      </body>
      <body name="right" pos="0.025 0 -0.05">
        <joint name="right" type="slide" axis="-1 0 0" damping="5"/>
        <geom/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position name="wrist" joint="wrist" kp="0.3"/>
    <position name="left" joint="left" kp="300"/>
    <position name="right" joint="right" kp="300"/>
  </actuator>
  <set entries="ctrl" value="0.5 0.012 0.012"/>

  <fem name="block" material="corotated" young="2e4" poisson="0.3" integrator="implicit" pos="0 0 0.15">
    <shape type="box" size="0.02 0.02 0.02" counts="2 1 2"/>
  </fem>
  <coupling pair="rigid fem" friction="0.8"/>
</pullback>
