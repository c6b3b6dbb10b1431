<!-- A tripod with an arm, on a leash, that carries a sensor of every kind. -->
<mujoco model="sensors">
  <option timestep="0.002" magnetic="0.1 -0.4 0.2"/>
  <default>
    <joint damping="0.2" armature="0.01"/>
    <geom type="capsule" size="0.02" friction="0.8 0.02 0.01" solimp="0.9 0.95 0.01"/>
    <default class="foot">
      <geom type="sphere" size="0.03"/>
      <site size="0.04"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1"/>
    <geom name="boulder" type="ellipsoid" size="0.3 0.4 0.5" pos="1 0.1 0.2" euler="10 20 30"/>
    <geom name="post" type="capsule" size="0.03 0.2" pos="-0.3 0.6 0.2"/>
    <site name="room" type="box" size="0.5 0.5 0.5" pos="0 0 0.4"/>
    <body name="target" mocap="true" pos="0.3 0.2 0.6" euler="0 10 40">
      <geom name="target" type="sphere" size="0.02" contype="0" conaffinity="0"/>
    </body>
    <body name="torso" pos="0 0 0.228">
      <freejoint name="torso"/>
      <geom name="torso" type="sphere" size="0.08"/>
      <geom name="whisker" type="sphere" size="0.01" pos="0.02 0 -0.15" gap="0.1"/>
      <site name="imu" pos="0.02 0.01 0.03" euler="10 -20 30"/>
      <site name="eye" pos="0.08 0 0" zaxis="1 0.1 0.05"/>
      <site name="winch" pos="-0.05 0.03 0.06"/>
      <body name="left" pos="0.05 0.08 0">
        <joint name="left" axis="1 0.2 0" stiffness="8" range="-30 2" margin="0.1"/>
        <geom fromto="0 0 0 0.1 0.08 -0.17"/>
        <body name="left_foot" pos="0.12 0.1 -0.2" childclass="foot">
          <geom name="left_foot" condim="6"/>
          <site name="left_foot" euler="0 20 10"/>
        </body>
      </body>
      <body name="right" pos="0.05 -0.08 0">
        <joint name="right" axis="1 -0.2 0" stiffness="8" actuatorfrcrange="-2 2"/>
        <geom fromto="0 0 0 0.1 -0.08 -0.17"/>
        <geom name="right_foot" class="foot" pos="0.12 -0.1 -0.2" condim="4"/>
      </body>
      <body name="tail" pos="-0.08 0 0">
        <joint name="tail" type="slide" axis="-0.3 0 -1" stiffness="2000" damping="20"/>
        <geom name="tail" class="foot" pos="-0.12 0.01 -0.2"/>
      </body>
      <body name="arm" pos="0 0 0.1" gravcomp="0.5">
        <joint name="shoulder" type="ball" stiffness="2" range="0 25" margin="0.3"/>
        <geom name="arm" fromto="0 0 0 0.1 0.05 0.15"/>
        <site name="shoulder" euler="20 0 0"/>
        <site name="elbow" pos="0.1 0.05 0.15"/>
      </body>
    </body>
    <body name="pendulum" pos="0.1 0.05 0.8">
      <joint name="reel" type="slide" axis="0 0 1" stiffness="30"/>
      <joint name="swing" type="ball"/>
      <geom type="sphere" size="0.03" pos="0.01 0 -0.15"/>
    </body>
    <body name="parcel" pos="-0.1 -0.2 0.45" euler="10 20 30">
      <freejoint name="parcel"/>
      <geom type="sphere" size="0.1" mass="0.5"/>
    </body>
  </worldbody>
  <tendon>
    <fixed name="hips" range="-0.02 0.5" margin="0.1" stiffness="1" springlength="0.1 0.2">
      <joint joint="left" coef="1"/>
      <joint joint="right" coef="-0.7"/>
    </fixed>
    <spatial name="cable" stiffness="5" springlength="0.2">
      <site site="winch"/>
      <site site="elbow"/>
    </spatial>
  </tendon>
  <equality>
    <connect name="leash" body1="pendulum" body2="arm" anchor="0 0 -0.32" solref="0.1 1"/>
    <weld name="grip" body1="arm" body2="parcel" torquescale="0.5" solref="0.05 1"/>
  </equality>
  <actuator>
    <position name="right" joint="right" kp="3" kv="0.1" forcerange="-5 5"/>
    <general name="cable" tendon="cable" gear="1.5" dyntype="filter" dynprm="0.05"/>
  </actuator>
  <sensor>
    <jointpos name="angle" joint="left"/>
    <jointvel name="rate" joint="tail"/>
    <ballquat name="shoulder" joint="shoulder"/>
    <ballangvel name="shoulder_spin" joint="shoulder"/>
    <tendonpos name="cable" tendon="cable"/>
    <tendonvel name="cable_rate" tendon="cable"/>
    <actuatorpos name="winch" actuator="cable"/>
    <actuatorvel name="winch_rate" actuator="cable"/>
    <actuatorfrc name="servo" actuator="right"/>
    <jointactuatorfrc name="hip_torque" joint="right"/>
    <tendonactuatorfrc name="tension" tendon="cable"/>
    <jointlimitpos name="stop" joint="left"/>
    <jointlimitvel name="cone_rate" joint="shoulder"/>
    <jointlimitfrc name="stop_force" joint="left"/>
    <tendonlimitpos name="slack" tendon="hips"/>
    <tendonlimitvel name="slack_rate" tendon="hips"/>
    <tendonlimitfrc name="slack_force" tendon="hips"/>
    <framepos name="reach" objtype="site" objname="elbow" reftype="xbody" refname="target"/>
    <framequat name="aim" objtype="geom" objname="arm" reftype="site" refname="imu"/>
    <framexaxis name="forward" objtype="xbody" objname="torso"/>
    <frameyaxis name="side" objtype="body" objname="left" reftype="geom" refname="arm"/>
    <framezaxis name="up" objtype="site" objname="imu"/>
    <framelinvel name="step" objtype="geom" objname="right_foot" reftype="site" refname="imu"/>
    <frameangvel name="wave" objtype="body" objname="arm" reftype="xbody" refname="left"/>
    <framelinacc name="jolt" objtype="site" objname="elbow"/>
    <frameangacc name="twitch" objtype="xbody" objname="right"/>
    <velocimeter name="speed" site="imu"/>
    <gyro name="gyro" site="imu" cutoff="30"/>
    <accelerometer name="accelerometer" site="imu"/>
    <magnetometer name="compass" site="imu"/>
    <subtreecom name="center" body="torso"/>
    <subtreelinvel name="drift" body="torso"/>
    <subtreeangmom name="momentum" body="world"/>
    <e_potential name="potential"/>
    <e_kinetic name="kinetic"/>
    <clock name="time"/>
    <force name="ankle_force" site="left_foot"/>
    <torque name="ankle_torque" site="left_foot"/>
    <force name="arm_force" site="shoulder"/>
    <torque name="arm_torque" site="shoulder"/>
    <touch name="sole" site="left_foot"/>
    <contact name="toe" geom1="right_foot" geom2="floor"
             data="found force torque dist pos normal tangent"/>
    <contact name="whisker" geom1="whisker" data="dist pos"/>
    <contact name="support" subtree2="torso" data="force torque pos" reduce="netforce"/>
    <rangefinder name="ahead" site="eye" data="dist dir origin point normal depth"/>
    <insidesite name="indoors" site="room" objtype="site" objname="elbow"/>
    <distance name="clearance" geom1="post" body2="left" cutoff="2"/>
    <normal name="bearing" geom1="arm" geom2="target" cutoff="2"/>
    <fromto name="gap" geom1="torso" geom2="floor" cutoff="2"/>
  </sensor>
  <keyframe>
    <key name="moving" qpos="0 0 0.228 1 0 0 0  -0.06 0.02 0.001  0.99 0.08 -0.06 0.07  0  1 0 0 0
                             -0.1 -0.21 0.46 0.94 0.13 0.14 0.27"
         qvel="0.1 -0.05 -0.1 0.2 0.1 -0.3  0.2 -0.1 0.01  0.3 -0.2 0.1  0.05  0.1 0.2 0
               0 0.1 0 0.2 0 0.1"
         act="0.3" ctrl="0.2 -0.5"/>
  </keyframe>
</mujoco>
