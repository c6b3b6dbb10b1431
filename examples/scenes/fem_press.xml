<pullback version="1" model="press">
  <!-- A pad presses an implicit ball of foam against a table and moves sideways, so friction rolls
       the ball. -->
  <option timestep="0.005"/>

  <fem name="ball" material="neohookean" young="2e4" poisson="0.3" density="300" integrator="implicit"
       damping_beta="0.002" spacing="0.06" rgba="0.95 0.75 0.2 1">
    <shape size="0.1" pos="0 0 0.1"/>
  </fem>

  <tool name="table" type="plane" size="0.5 0.3 0.1" friction="0.8"/>
  <tool name="pad" type="box" size="0.25 0.12 0.015" pos="-0.1 0 0.213" vel="0.08 0 -0.025"
        friction="0.8" rgba="0.5 0.6 0.7 0.5"/>
</pullback>
