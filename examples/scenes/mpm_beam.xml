<pullback version="1" model="diving board">
  <!-- A board is pinned at one end and swings under a heavy tip. Its root is stiffer than the rest,
       so modulus and density have a value for each particle. The walls are open. -->
  <option timestep="0.001"/>
  <domain cell="0.016" lower="-0.1 -0.1 0" upper="0.3 0.1 0.4" walls="open"/>

  <mpm name="board" material="neohookean" young="1.5e5" poisson="0.3" density="300" viscosity="2"
       sampling="regular" per_particle="poisson" pos="0 0 0.25" rgba="0.3 0.55 0.9 1">
    <shape type="box" size="0.12 0.03 0.015" pos="0.09 0 0"/>
    <shape type="box" size="0.05 0.04 0.02" pos="0.02 0 0" combine="paint" young="3e5"/>
    <shape type="box" size="0.02 0.02 0.02" pos="0.19 0.02 0" combine="paint" density="700"/>
    <pin type="box" size="0.01 0.04 0.02" pos="-0.03 0 0"/>
  </mpm>
</pullback>
