<mujoco>
  <option timestep="0.01"/>
  <worldbody>
    <body><joint name="pivot" axis="0 1 0" damping="0.1"/><geom size="0.05" pos="0.2 0 0"/></body>
  </worldbody>
  <actuator><motor name="drive" joint="pivot"/></actuator>
  <keyframe><key name="raised" qpos="-0.1"/></keyframe>
</mujoco>
