<!-- The double pendulum of Kaheman and others, which swings freely. The upper arm's length and
     gravity are measured; masses, centres, moments and damping are rough guesses, to be fitted.
     Both angles are zero when it stands upright. -->
<mujoco model="free double pendulum">
  <compiler angle="radian"/>
  <option timestep="0.001" integrator="RK4" gravity="0 0 -9.80858"/>

  <default>
    <geom type="capsule" size="0.008" contype="0" conaffinity="0"/>
    <joint axis="0 1 0" damping="1e-4"/>
  </default>

  <worldbody>
    <geom name="axle" fromto="0 -0.02 0.5 0 0.06 0.5" rgba="0.5 0.5 0.5 1"/>
    <body name="upper" pos="0 0 0.5">
      <joint name="shoulder"/>
      <inertial pos="0 0 0.086" mass="0.1" diaginertia="5e-4 5e-4 5e-4"/>
      <geom fromto="0 0 0 0 0 0.172719" rgba="0.2 0.45 0.8 1"/>
      <body name="lower" pos="0 0 0.172719">
        <joint name="elbow"/>
        <inertial pos="0 0 0.1" mass="0.1" diaginertia="1e-3 1e-3 1e-3"/>
        <geom fromto="0 -0.018 0 0 -0.018 0.22" rgba="0.85 0.55 0.2 1"/>
      </body>
    </body>
  </worldbody>
</mujoco>
