<pullback version="1" model="dough and clay">
  <!-- A ball of dough is thrown onto a sticky floor and stays flat. An arch of wet clay beside it
       gives way under its own weight. The dough flows above a stress, and the clay above a strain. -->
  <option timestep="0.002"/>
  <domain cell="0.015625" lower="-0.25 -0.15 0" upper="0.25 0.15 0.3" walls="sticky"/>

  <mpm name="dough" material="plastic" young="1e4" poisson="0.3" yield="1200" viscosity="2"
       vel="0.5 0 -1.5" rgba="0.93 0.8 0.55 1">
    <shape type="sphere" size="0.05" pos="-0.15 0 0.065"/>
  </mpm>

  <mpm name="clay" material="clamped" young="3e4" poisson="0.25" density="1500" viscosity="5"
       compression="0.05" stretch="0.02" pos="0.08 0 0" rgba="0.72 0.4 0.28 1">
    <shape type="cylinder" size="0.11 0.022" zaxis="0 1 0"/>
    <shape type="cylinder" size="0.072 0.03" zaxis="0 1 0" combine="subtract"/>
    <shape type="box" size="0.2 0.2 0.1" pos="0 0 0.1" combine="intersect"/>
  </mpm>
</pullback>
