<!-- A table-top arm with a reach of 0.8 m, four position servos and a round fingertip, beside a
     0.4 kg box. Angles and controls are in radians from the pose that it starts in, with the
     fingertip in the air. The arm carries its own weight, as industrial arms do. -->
<mujoco model="arm">
  <compiler angle="radian"/>
  <option timestep="0.005" integrator="implicitfast" cone="elliptic"/>

  <default>
    <geom friction="0.5"/>
    <default class="arm">
      <!-- The arm's geoms touch the table and the box, and not each other. -->
      <geom type="capsule" contype="1" conaffinity="0" rgba="0.85 0.55 0.2 1"/>
      <joint axis="0 1 0" range="-1.5 1.5" armature="0.05" damping="0.5" actuatorgravcomp="true"/>
      <position kp="150" kv="15" ctrlrange="-1.5 1.5" forcerange="-40 40"/>
    </default>
  </default>

  <worldbody>
    <geom name="table" type="plane" pos="0.3 0 0" size="0.8 0.8 0.1" rgba="0.8 0.8 0.8 1"/>
    <geom name="base" type="cylinder" pos="0 0 0.05" size="0.08 0.05" contype="0" conaffinity="0"
          rgba="0.25 0.25 0.28 1"/>
    <site name="goal" type="cylinder" pos="0.55 0.2 0" size="0.06 0.001" rgba="0.2 0.7 0.3 1"/>

    <body name="turret" pos="0 0 0.1" childclass="arm" gravcomp="1">
      <joint name="turn" axis="0 0 1"/>
      <geom name="turret" fromto="0 0 0 0 0 0.12" size="0.05" mass="2"/>
      <body name="upper_arm" pos="0 0 0.12" gravcomp="1">
        <joint name="shoulder"/>
        <geom name="upper_arm" fromto="0 0 0 0.08 0 0.34" size="0.038" mass="2"/>
        <body name="forearm" pos="0.08 0 0.34" gravcomp="1">
          <joint name="elbow"/>
          <geom name="forearm" fromto="0 0 0 0.25 0 -0.24" size="0.03" mass="1.2"/>
          <body name="hand" pos="0.25 0 -0.24" gravcomp="1">
            <joint name="wrist"/>
            <geom name="hand" fromto="0 0 0 0 0 -0.14" size="0.012" mass="0.3"/>
            <geom name="fingertip" type="sphere" pos="0 0 -0.16" size="0.02" mass="0.05"
                  rgba="0.15 0.15 0.15 1"/>
            <site name="fingertip" pos="0 0 -0.16" size="0.005"/>
          </body>
        </body>
      </body>
    </body>

    <body name="box" pos="0.45 -0.05 0.035">
      <freejoint name="box"/>
      <geom name="box" type="box" size="0.045 0.045 0.035" mass="0.4" rgba="0.2 0.45 0.8 1"/>
    </body>
  </worldbody>

  <actuator>
    <position name="turn" joint="turn" class="arm"/>
    <position name="shoulder" joint="shoulder" class="arm"/>
    <position name="elbow" joint="elbow" class="arm"/>
    <position name="wrist" joint="wrist" class="arm"/>
  </actuator>

  <sensor>
    <framepos name="fingertip" objtype="site" objname="fingertip"/>
  </sensor>
</mujoco>
