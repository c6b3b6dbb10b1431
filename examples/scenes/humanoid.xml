<!-- A 58 kg humanoid, 1.65 m tall, with a torque motor at each of its 20 hinges. A motor's gear is
     its greatest torque in N m. Nothing holds it up: with no control it collapses. -->
<mujoco model="humanoid">
  <compiler angle="radian"/>
  <option timestep="0.005"/>

  <default>
    <!-- The robot's geoms touch the floor, and not each other. -->
    <geom type="capsule" contype="1" conaffinity="0" friction="0.9" rgba="0.85 0.55 0.2 1"/>
    <joint armature="0.05" damping="2"/>
    <motor ctrlrange="-1 1"/>
    <default class="arm">
      <joint armature="0.02" damping="0.5"/>
    </default>
    <default class="trunk">
      <geom rgba="0.2 0.45 0.8 1"/>
    </default>
    <default class="foot">
      <geom type="box" pos="0.05 0 -0.035" size="0.12 0.045 0.025" mass="1" rgba="0.15 0.15 0.15 1"/>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="3 3 0.1" conaffinity="1" rgba="0.8 0.8 0.8 1"/>

    <body name="pelvis" pos="0 0 0.92">
      <freejoint name="base"/>
      <geom name="pelvis" class="trunk" fromto="0 -0.07 0 0 0.07 0" size="0.09" mass="8"/>

      <body name="torso" pos="0 0 0.1">
        <joint name="waist_pitch" axis="0 1 0" range="-0.4 0.9"/>
        <joint name="waist_roll" axis="1 0 0" range="-0.5 0.5"/>
        <geom name="belly" class="trunk" fromto="0 -0.04 0.08 0 0.04 0.08" size="0.09" mass="7"/>
        <geom name="chest" class="trunk" fromto="0 -0.07 0.27 0 0.07 0.27" size="0.11" mass="13"/>
        <geom name="head" type="sphere" pos="0.01 0 0.52" size="0.105" mass="4"/>
        <site name="head" pos="0.01 0 0.52" size="0.005"/>

        <body name="left_upper_arm" pos="0 0.21 0.32">
          <joint name="left_shoulder_pitch" class="arm" axis="0 -1 0" range="-1 3"/>
          <joint name="left_shoulder_roll" class="arm" axis="1 0 0" range="-0.1 1.6"/>
          <geom name="left_upper_arm" fromto="0 0 0 0 0 -0.27" size="0.038" mass="1.7"/>
          <body name="left_forearm" pos="0 0 -0.28">
            <joint name="left_elbow" class="arm" axis="0 -1 0" range="0 2.5"/>
            <geom name="left_forearm" fromto="0 0 0 0 0 -0.24" size="0.032" mass="1"/>
            <geom name="left_hand" type="sphere" pos="0 0 -0.29" size="0.042" mass="0.3"/>
          </body>
        </body>

        <body name="right_upper_arm" pos="0 -0.21 0.32">
          <joint name="right_shoulder_pitch" class="arm" axis="0 -1 0" range="-1 3"/>
          <joint name="right_shoulder_roll" class="arm" axis="-1 0 0" range="-0.1 1.6"/>
          <geom name="right_upper_arm" fromto="0 0 0 0 0 -0.27" size="0.038" mass="1.7"/>
          <body name="right_forearm" pos="0 0 -0.28">
            <joint name="right_elbow" class="arm" axis="0 -1 0" range="0 2.5"/>
            <geom name="right_forearm" fromto="0 0 0 0 0 -0.24" size="0.032" mass="1"/>
            <geom name="right_hand" type="sphere" pos="0 0 -0.29" size="0.042" mass="0.3"/>
          </body>
        </body>
      </body>

      <body name="left_thigh" pos="0 0.09 -0.06">
        <joint name="left_hip_yaw" axis="0 0 1" range="-0.7 0.7"/>
        <joint name="left_hip_roll" axis="1 0 0" range="-0.4 0.8"/>
        <joint name="left_hip_pitch" axis="0 -1 0" range="-0.5 2.3"/>
        <geom name="left_thigh" fromto="0 0 -0.02 0 0 -0.38" size="0.06" mass="6"/>
        <body name="left_shin" pos="0 0 -0.4">
          <joint name="left_knee" axis="0 1 0" range="0 2.6"/>
          <geom name="left_shin" fromto="0 0 0 0 0 -0.36" size="0.045" mass="3"/>
          <body name="left_foot" pos="0 0 -0.4">
            <joint name="left_ankle_pitch" axis="0 -1 0" range="-0.8 0.9"/>
            <joint name="left_ankle_roll" axis="1 0 0" range="-0.4 0.4"/>
            <geom name="left_foot" class="foot"/>
          </body>
        </body>
      </body>

      <body name="right_thigh" pos="0 -0.09 -0.06">
        <joint name="right_hip_yaw" axis="0 0 -1" range="-0.7 0.7"/>
        <joint name="right_hip_roll" axis="-1 0 0" range="-0.4 0.8"/>
        <joint name="right_hip_pitch" axis="0 -1 0" range="-0.5 2.3"/>
        <geom name="right_thigh" fromto="0 0 -0.02 0 0 -0.38" size="0.06" mass="6"/>
        <body name="right_shin" pos="0 0 -0.4">
          <joint name="right_knee" axis="0 1 0" range="0 2.6"/>
          <geom name="right_shin" fromto="0 0 0 0 0 -0.36" size="0.045" mass="3"/>
          <body name="right_foot" pos="0 0 -0.4">
            <joint name="right_ankle_pitch" axis="0 -1 0" range="-0.8 0.9"/>
            <joint name="right_ankle_roll" axis="-1 0 0" range="-0.4 0.4"/>
            <geom name="right_foot" class="foot"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor name="waist_pitch" joint="waist_pitch" gear="150"/>
    <motor name="waist_roll" joint="waist_roll" gear="100"/>
    <motor name="left_shoulder_pitch" joint="left_shoulder_pitch" gear="40"/>
    <motor name="left_shoulder_roll" joint="left_shoulder_roll" gear="40"/>
    <motor name="left_elbow" joint="left_elbow" gear="30"/>
    <motor name="right_shoulder_pitch" joint="right_shoulder_pitch" gear="40"/>
    <motor name="right_shoulder_roll" joint="right_shoulder_roll" gear="40"/>
    <motor name="right_elbow" joint="right_elbow" gear="30"/>
    <motor name="left_hip_yaw" joint="left_hip_yaw" gear="60"/>
    <motor name="left_hip_roll" joint="left_hip_roll" gear="100"/>
    <motor name="left_hip_pitch" joint="left_hip_pitch" gear="160"/>
    <motor name="left_knee" joint="left_knee" gear="200"/>
    <motor name="left_ankle_pitch" joint="left_ankle_pitch" gear="90"/>
    <motor name="left_ankle_roll" joint="left_ankle_roll" gear="40"/>
    <motor name="right_hip_yaw" joint="right_hip_yaw" gear="60"/>
    <motor name="right_hip_roll" joint="right_hip_roll" gear="100"/>
    <motor name="right_hip_pitch" joint="right_hip_pitch" gear="160"/>
    <motor name="right_knee" joint="right_knee" gear="200"/>
    <motor name="right_ankle_pitch" joint="right_ankle_pitch" gear="90"/>
    <motor name="right_ankle_roll" joint="right_ankle_roll" gear="40"/>
  </actuator>

  <sensor>
    <subtreecom name="centre" body="pelvis"/>
    <framepos name="left_foot" objtype="xbody" objname="left_foot"/>
    <framepos name="right_foot" objtype="xbody" objname="right_foot"/>
  </sensor>

  <keyframe>
    <key name="stand" qpos="0.0398 0 0.915 1 0 0 0
                            0 0
                            0 0.1 0.2  0 0.1 0.2
                            0 0 0.05 0.2 0.15 0  0 0 0.05 0.2 0.15 0"/>
    <key name="crouch" qpos="-0.1129 0 0.4123 0.98007 0 0.19867 0
                             0.4 0
                             1.9 0.1 0.4  1.9 0.1 0.4
                             0 0 1.98 2.3 0.72 0  0 0 1.98 2.3 0.72 0"/>
  </keyframe>
</mujoco>
