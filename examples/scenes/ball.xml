<!-- A 0.5 kg ball that falls 10 cm onto a floor and bounces. The contact's impedance rises from
     almost zero, which keeps the gradient through the bounce close to that of ideal physics. -->
<mujoco model="ball">
  <option timestep="0.002"/>

  <worldbody>
    <geom name="floor" type="plane" size="5 5 0.1" rgba="0.8 0.8 0.8 1"/>
    <body name="ball" pos="0 0 0.2">
      <freejoint name="ball"/>
      <geom name="ball" size="0.1" mass="0.5" priority="1" friction="0.6"
            solref="-40000 -20" solimp="0.001 0.95 0.02" rgba="0.85 0.3 0.2 1"/>
    </body>
  </worldbody>

  <keyframe>
    <key name="thrown" qvel="1.5 0 -1 0 0 0"/>
  </keyframe>
</mujoco>
