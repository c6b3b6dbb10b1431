<!-- DFKI's double pendulum, design A.0, with a motor at each joint. The upper link's length and the
     rotors (37 and 36 times 7.66e-5 kg m^2) are known; the rest are rough guesses, to
     be fitted. Both angles are zero when it hangs. -->
<mujoco model="driven double pendulum">
  <compiler angle="radian"/>
  <option timestep="0.002"/>

  <default>
    <geom type="capsule" size="0.012" contype="0" conaffinity="0"/>
    <joint axis="0 1 0" armature="0.0027576" damping="0.01" frictionloss="0.05"/>
  </default>

  <worldbody>
    <geom name="motor" type="cylinder" size="0.05" fromto="0 0.02 0.7 0 0.06 0.7" rgba="0.3 0.3 0.3 1"/>
    <body name="upper" pos="0 0 0.7">
      <joint name="shoulder" armature="0.0028342"/>
      <inertial pos="0 0 -0.2" mass="0.6" diaginertia="0.01 0.01 0.01"/>
      <geom fromto="0 0 0 0 0 -0.3" rgba="0.2 0.45 0.8 1"/>
      <body name="lower" pos="0 0 -0.3">
        <joint name="elbow"/>
        <inertial pos="0 0 -0.15" mass="0.6" diaginertia="0.005 0.005 0.005"/>
        <geom fromto="0 -0.03 0 0 -0.03 -0.2" rgba="0.85 0.55 0.2 1"/>
      </body>
    </body>
  </worldbody>

  <!-- The logs hold the torques that were commanded, and the motors follow those with a lag. -->
  <actuator>
    <general name="shoulder" joint="shoulder" dyntype="filterexact" dynprm="0.005"/>
    <general name="elbow" joint="elbow" dyntype="filterexact" dynprm="0.005"/>
  </actuator>
</mujoco>
