<!-- A 12 kg one-legged robot, 1.1 m tall, held in a vertical plane as on a boom. Motors drive its
     hip, knee and ankle with up to 80, 100 and 60 N m. It starts standing, with a bent knee. -->
<mujoco model="hopper">
  <compiler angle="radian"/>
  <option timestep="0.004"/>

  <default>
    <!-- The robot's geoms touch the floor, and not each other. -->
    <geom type="capsule" contype="1" conaffinity="0" friction="1" solimp="0.2 0.95 0.01"
          rgba="0.85 0.55 0.2 1"/>
    <joint axis="0 1 0"/>
    <motor ctrlrange="-1 1"/>
    <default class="leg">
      <joint armature="0.1" damping="1"/>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" pos="2.5 0 0" size="5 2 0.1" conaffinity="1"
          rgba="0.8 0.8 0.8 1"/>

    <body name="torso" pos="0 0 0.68">
      <joint name="forward" type="slide" axis="1 0 0"/>
      <joint name="height" type="slide" axis="0 0 1" ref="0.68"/>
      <joint name="pitch"/>
      <geom name="torso" fromto="0 0 0.05 0 0 0.35" size="0.08" mass="7.5" rgba="0.2 0.45 0.8 1"/>
      <body name="thigh">
        <joint name="hip" class="leg" range="-1.3 1"/>
        <geom name="thigh" fromto="0 0 0 0.13 0 -0.31" size="0.045" mass="2.3"/>
        <body name="shin" pos="0.13 0 -0.31">
          <joint name="knee" class="leg" range="-0.7 1.5"/>
          <geom name="shin" fromto="0 0 0 -0.15 0 -0.33" size="0.032" mass="1.5"/>
          <body name="foot" pos="-0.15 0 -0.33">
            <joint name="ankle" class="leg" range="-0.7 1.1"/>
            <geom name="foot" fromto="-0.07 0 -0.01 0.16 0 -0.01" size="0.03" mass="0.7"
                  rgba="0.15 0.15 0.15 1"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor name="hip" joint="hip" gear="80"/>
    <motor name="knee" joint="knee" gear="100"/>
    <motor name="ankle" joint="ankle" gear="60"/>
  </actuator>

  <sensor>
    <subtreelinvel name="velocity" body="torso"/>
  </sensor>
</mujoco>
