<pullback version="1" model="wave tank">
  <!-- A servo swings a flap, whose wave rocks a raft. A ball as light as foam leaps from below. -->
  <option timestep="0.002" integrator="implicitfast"/>
  <domain lower="-0.14 -0.04 0" upper="0.12 0.04 0.3"/>

  <worldbody>
    <!-- The domain's walls hold the water, and these hold the bodies. -->
    <body name="tank">
      <geom name="floor" type="plane" size="0.14 0.04 0.01"/>
      <geom name="front" type="plane" size="1 1 1" pos="0 -0.04 0" zaxis="0 1 0" rgba="0 0 0 0"/>
      <geom name="back" type="plane" size="1 1 1" pos="0 0.04 0" zaxis="0 -1 0" rgba="0 0 0 0"/>
      <geom name="end" type="plane" size="1 1 1" pos="0.12 0 0" zaxis="-1 0 0" rgba="0 0 0 0"/>
    </body>
    <body name="flap" pos="-0.132 0 0.13">
      <joint name="flap" axis="0 -1 0" damping="0.01"/>
      <geom name="flap" type="box" size="0.004 0.038 0.06" pos="0 0 -0.06" density="700"
            rgba="0.85 0.35 0.25 1"/>
    </body>
    <body name="raft" pos="-0.025 0.002 0.09" euler="2 -4 0">
      <freejoint name="raft"/>
      <geom name="raft" type="box" size="0.04 0.026 0.012" density="500" rgba="0.6 0.45 0.3 1"/>
    </body>
    <body name="ball" pos="0.075 -0.003 0.04">
      <freejoint name="ball"/>
      <geom name="ball" size="0.022" density="50" rgba="0.95 0.85 0.3 1"/>
    </body>
  </worldbody>

  <actuator>
    <position name="flap" joint="flap" kp="2" kv="0.2" ctrlrange="0 0.8"/>
  </actuator>
  <set entries="ctrl" value="0.45"/>

  <sph name="water" method="dfsph" spacing="0.02" viscosity="0.5" jitter="0.05" trim="true"
       sweeps="4" divergence_sweeps="1" rgba="0.2 0.5 0.9 1">
    <shape type="box" size="0.12 0.04 0.04" pos="0 0 0.04"/>
  </sph>

  <coupling body="tank" enabled="false"/>
  <coupling pair="rigid sph" friction="0.15"/>
</pullback>
