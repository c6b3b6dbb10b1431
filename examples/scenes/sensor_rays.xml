<!-- A turret with a depth camera and two lidars looks at things that move, and at a ghost. Its gyro is
     read through an imperfect instrument. -->
<pullback version="1" model="turret">
  <option timestep="0.004"/>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 0.1"/>
    <geom name="crate" type="box" size="0.2 0.25 0.3" pos="1.6 0.55 0.3" euler="0 0 25"/>
    <geom name="barrel" type="cylinder" size="0.18 0.3" pos="-0.6 1.1 0.3"/>
    <body name="swing" pos="1.3 -0.45 1.1">
      <joint name="swing" axis="1 0 0" stiffness="30" springref="20" damping="0.5"/>
      <geom name="rope" type="capsule" size="0.03" fromto="0 0 0 0 0 -0.55"/>
      <geom name="bob" type="ellipsoid" size="0.14 0.17 0.2" pos="0 0 -0.7" density="200"/>
    </body>
    <body name="turret" pos="0 0 0.5">
      <joint name="pan" axis="0 0 1" damping="0.2" armature="0.02"/>
      <joint name="tilt" axis="0 1 0" damping="0.2" armature="0.02"/>
      <geom name="head" type="sphere" size="0.08" rgba="0.9 0.45 0.3 1"/>
      <site name="eye" pos="0.08 0 0" xyaxes="0 -1 0 0 0 1"/>
      <site name="crown" pos="0 0 0.09"/>
    </body>
  </worldbody>
  <ghost name="goal">
    <body pos="1.1 0.05 0.2">
      <joint name="rise" type="slide" axis="0 0 1"/>
      <geom type="sphere" size="0.15" rgba="0.3 0.8 0.4 0.5"/>
    </body>
  </ghost>
  <actuator>
    <position name="pan" joint="pan" kp="2"/>
    <position name="tilt" joint="tilt" kp="2"/>
  </actuator>
  <set entries="ctrl" value="0.1 0.12"/>

  <sensor>
    <gyro name="gyro" site="crown"/>
    <depth name="camera" site="eye" resolution="32 24" fovy="50" range="0.05 4" ghosts="goal"/>
    <lidar name="lidar" site="crown" rays="60 3" elevation="-25 -5" range="0.1 4"/>
    <lidar name="ground" site="crown" rays="4 3" size="0.4 0.3" range="0 2"/>
  </sensor>
  <signal name="imu" sensor="gyro" gain="1.02" bias="0.01 -0.02 0.005" noise="0.003" delay="0.01"/>
  <signal name="scan" sensor="lidar" noise="0.005"/>
</pullback>
