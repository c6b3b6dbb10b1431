<pullback version="1" model="press">
  <!-- A pad presses an implicit tube of rubber, seen in its cross-section, against a table. It also
       moves sideways, so friction rolls the tube. In two seconds the tube is nearly flat. -->
  <option timestep="0.005"/>

  <fem name="tube" plane="xz" material="neohookean" young="1e5" poisson="0.3" thickness="0.1"
       integrator="implicit" damping_beta="0.002" spacing="0.03" pos="0 0 0.1" rgba="0.95 0.75 0.2 1">
    <circle radius="0.1"><hole radius="0.055"/></circle>
  </fem>

  <tool name="table" type="plane" friction="0.8"/>
  <tool name="pad" type="box" size="0.25 0.05 0.015" pos="-0.1 0 0.214" vel="0.12 0 -0.035"
        friction="0.8" rgba="0.5 0.6 0.7 1"/>
</pullback>
