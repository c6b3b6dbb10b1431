<!-- A 1 kg cart on a rail, pushed by a motor, with a 0.6 m pole on a free hinge. The pole's angle
     is zero when it hangs straight down. -->
<mujoco model="cartpole">
  <compiler angle="radian"/>
  <option timestep="0.01"/>

  <default>
    <geom contype="0" conaffinity="0"/>
  </default>

  <worldbody>
    <geom name="rail" type="capsule" fromto="-2 0 1 2 0 1" size="0.01" rgba="0.6 0.6 0.6 1"/>
    <body name="cart" pos="0 0 1">
      <joint name="slide" type="slide" axis="1 0 0" range="-1.8 1.8" damping="0.1"/>
      <geom name="cart" type="box" size="0.12 0.06 0.04" mass="1" rgba="0.2 0.45 0.8 1"/>
      <body name="pole">
        <joint name="hinge" axis="0 1 0" damping="0.002"/>
        <geom name="pole" type="capsule" fromto="0 0 0 0 0 -0.6" size="0.015" mass="0.2"
              rgba="0.85 0.55 0.2 1"/>
        <site name="tip" pos="0 0 -0.6"/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor name="push" joint="slide" gear="10" ctrlrange="-1 1"/>
  </actuator>

  <keyframe>
    <key name="tilted" qpos="0 0.5"/>
    <key name="upright" qpos="0 3.141592653589793"/>
  </keyframe>
</mujoco>
