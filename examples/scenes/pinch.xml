<pullback version="1" model="pinch">
  <!-- Two fingers stand against a soft block of 64 g on a table. `grip` is the force of each in
       newtons, and `lift` the hand's speed. See examples/tasks/gripper_lift.xml. -->
  <option timestep="0.01" coupler="sap"/>

  <worldbody>
    <body name="table">
      <geom name="table" type="plane" size="0.15 0.15 0.01"/>
    </body>
    <body name="hand" pos="0 0 0.075" gravcomp="1">
      <joint name="lift" type="slide"/>
      <geom name="palm" type="box" size="0.04 0.03 0.008" rgba="0.5 0.6 0.7 1"/>
      <body name="left" pos="-0.025 0 -0.04" gravcomp="1">
        <joint name="left" type="slide" axis="1 0 0" range="-0.01 0.015" damping="5"/>
        <geom name="left" type="box" size="0.005 0.028 0.032" rgba="0.85 0.35 0.25 1"/>
      </body>
      <body name="right" pos="0.025 0 -0.04" gravcomp="1">
        <joint name="right" type="slide" axis="-1 0 0" range="-0.01 0.015" damping="5"/>
        <geom name="right" type="box" size="0.005 0.028 0.032" rgba="0.85 0.35 0.25 1"/>
      </body>
    </body>
  </worldbody>

  <tendon>
    <fixed name="fingers"><joint joint="left" coef="1"/><joint joint="right" coef="1"/></fixed>
  </tendon>
  <equality><joint joint1="left" joint2="right"/></equality>
  <actuator>
    <motor name="grip" tendon="fingers" ctrlrange="0.1 10"/>
    <velocity name="lift" joint="lift" kv="20"/>
  </actuator>
  <set entries="ctrl" value="2 0.02"/>

  <fem name="block" material="neohookean" young="3e4" poisson="0.3" density="1000"
       integrator="implicit" spacing="0.0134" rgba="0.95 0.75 0.2 1">
    <shape type="box" size="0.02 0.02 0.02" pos="0 0 0.02"/>
  </fem>

  <coupling friction="0.6"/>
</pullback>
