<!-- A 12 kg four-legged robot with a position servo at each of its 12 hinges. Angles and controls
     are in radians from the standing pose, so it stands when every control is zero. It starts
     with its feet just on the floor; the keyframe `stand` is the pose that it settles in. -->
<mujoco model="quadruped">
  <compiler angle="radian"/>
  <option timestep="0.002"/>

  <default>
    <!-- The robot's geoms touch the floor, and not each other. -->
    <geom contype="1" conaffinity="0" friction="0.6" margin="0.001" rgba="0.85 0.55 0.2 1"/>
    <joint axis="0 1 0" armature="0.01" damping="0.4" stiffness="1.5" frictionloss="0.1"/>
    <!-- An elastic strap over the hip and the knee, which tightens as the leg folds. -->
    <tendon stiffness="3" damping="0.05" frictionloss="0.02" range="-0.3 1.2" margin="0.31"
            solimplimit="0.01 0.9 0.15"/>

    <default class="abduction">
      <joint axis="1 0 0" range="-0.6 0.6"/>
      <position kp="60" kv="1" ctrlrange="-0.6 0.6" forcerange="-20 20"/>
    </default>
    <default class="hip">
      <joint range="-1.4 1.4"/>
      <geom type="cylinder" size="0.04 0.02" zaxis="0 1 0" mass="0.55"/>
      <position kp="60" kv="1" ctrlrange="-1.4 1.4" forcerange="-20 20"/>
    </default>
    <default class="knee">
      <!-- The margin is a rubber stop, which the knee leans on when it carries weight. -->
      <joint range="-0.6 1" margin="0.61" springref="0.1" solimplimit="0.01 0.9 0.1"/>
      <!-- A position servo whose target lags the control by 10 ms. -->
      <general dyntype="filter" dynprm="0.01" gainprm="80" biastype="affine" biasprm="0 -80 -1.5"
               ctrlrange="-0.6 1" forcerange="-30 30"/>
    </default>
    <default class="thigh">
      <geom type="capsule" fromto="0 0 0 -0.13 0 -0.15" size="0.022" mass="0.8"/>
    </default>
    <default class="shank">
      <geom type="capsule" fromto="0 0 0 0.12 0 -0.138" size="0.012" mass="0.18"/>
    </default>
    <default class="foot">
      <geom pos="0.13 0 -0.15" size="0.025" mass="0.05" friction="0.9" solref="0.015 1"
            solimp="0.2 0.95 0.01" rgba="0.15 0.15 0.15 1"/>
      <site pos="0.13 0 -0.15" size="0.005"/>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="5 5 0.1" conaffinity="1" friction="0.7"
          solimp="0.2 0.95 0.01" rgba="0.8 0.8 0.8 1"/>

    <body name="trunk" pos="0 0 0.325">
      <freejoint name="base"/>
      <geom name="trunk" type="box" size="0.2 0.07 0.045" mass="5"/>
      <geom name="head" type="ellipsoid" pos="0.24 0 0.03" size="0.06 0.045 0.035" mass="0.68"/>
      <site name="head" pos="0.3 0 0.03" size="0.005"/>

      <body name="front_left_hip" pos="0.19 0.06 0">
        <joint name="front_left_abduction" class="abduction"/>
        <geom name="front_left_hip" class="hip" pos="0 0.03 0"/>
        <body name="front_left_thigh" pos="0 0.07 0">
          <joint name="front_left_hip" class="hip"/>
          <geom name="front_left_thigh" class="thigh"/>
          <body name="front_left_shank" pos="-0.13 0 -0.15">
            <joint name="front_left_knee" class="knee"/>
            <geom name="front_left_shank" class="shank"/>
            <geom name="front_left_foot" class="foot"/>
            <site name="front_left_foot" class="foot"/>
          </body>
        </body>
      </body>

      <body name="front_right_hip" pos="0.19 -0.06 0">
        <joint name="front_right_abduction" class="abduction"/>
        <geom name="front_right_hip" class="hip" pos="0 -0.03 0"/>
        <body name="front_right_thigh" pos="0 -0.07 0">
          <joint name="front_right_hip" class="hip"/>
          <geom name="front_right_thigh" class="thigh"/>
          <body name="front_right_shank" pos="-0.13 0 -0.15">
            <joint name="front_right_knee" class="knee"/>
            <geom name="front_right_shank" class="shank"/>
            <geom name="front_right_foot" class="foot"/>
            <site name="front_right_foot" class="foot"/>
          </body>
        </body>
      </body>

      <body name="hind_left_hip" pos="-0.19 0.06 0">
        <joint name="hind_left_abduction" class="abduction"/>
        <geom name="hind_left_hip" class="hip" pos="0 0.03 0"/>
        <body name="hind_left_thigh" pos="0 0.07 0">
          <joint name="hind_left_hip" class="hip"/>
          <geom name="hind_left_thigh" class="thigh"/>
          <body name="hind_left_shank" pos="-0.13 0 -0.15">
            <joint name="hind_left_knee" class="knee"/>
            <geom name="hind_left_shank" class="shank"/>
            <geom name="hind_left_foot" class="foot"/>
            <site name="hind_left_foot" class="foot"/>
          </body>
        </body>
      </body>

      <body name="hind_right_hip" pos="-0.19 -0.06 0">
        <joint name="hind_right_abduction" class="abduction"/>
        <geom name="hind_right_hip" class="hip" pos="0 -0.03 0"/>
        <body name="hind_right_thigh" pos="0 -0.07 0">
          <joint name="hind_right_hip" class="hip"/>
          <geom name="hind_right_thigh" class="thigh"/>
          <body name="hind_right_shank" pos="-0.13 0 -0.15">
            <joint name="hind_right_knee" class="knee"/>
            <geom name="hind_right_shank" class="shank"/>
            <geom name="hind_right_foot" class="foot"/>
            <site name="hind_right_foot" class="foot"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <tendon>
    <fixed name="hind_left_strap">
      <joint joint="hind_left_hip" coef="0.5"/>
      <joint joint="hind_left_knee" coef="1"/>
    </fixed>
    <fixed name="hind_right_strap">
      <joint joint="hind_right_hip" coef="0.5"/>
      <joint joint="hind_right_knee" coef="1"/>
    </fixed>
  </tendon>

  <actuator>
    <position name="front_left_abduction" joint="front_left_abduction" class="abduction"/>
    <position name="front_left_hip" joint="front_left_hip" class="hip"/>
    <general name="front_left_knee" joint="front_left_knee" class="knee"/>
    <position name="front_right_abduction" joint="front_right_abduction" class="abduction"/>
    <position name="front_right_hip" joint="front_right_hip" class="hip"/>
    <general name="front_right_knee" joint="front_right_knee" class="knee"/>
    <position name="hind_left_abduction" joint="hind_left_abduction" class="abduction"/>
    <position name="hind_left_hip" joint="hind_left_hip" class="hip"/>
    <general name="hind_left_knee" joint="hind_left_knee" class="knee"/>
    <position name="hind_right_abduction" joint="hind_right_abduction" class="abduction"/>
    <position name="hind_right_hip" joint="hind_right_hip" class="hip"/>
    <general name="hind_right_knee" joint="hind_right_knee" class="knee"/>
  </actuator>

  <keyframe>
    <key name="stand" qpos="-0.01036 0 0.31467 1 0 -0.0011 0
                            0.01846 -0.01433 -0.03583
                            -0.01846 -0.01433 -0.03583
                            0.02579 -0.01008 -0.03673
                            -0.02579 -0.01008 -0.03673"/>
  </keyframe>
</mujoco>
