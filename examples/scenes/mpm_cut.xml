<pullback version="1" model="knife">
  <!-- A blade a sixth of a cell thick saws down through a roll of dough. With cuts="true" the
       particles on its two sides share no grid nodes, so the halves come apart. -->
  <option timestep="0.001"/>
  <domain cell="0.0125" lower="-0.2 -0.2 0" upper="0.2 0.2 0.2" walls="friction" friction="0.3"/>

  <mpm name="dough" material="plastic" young="5e3" poisson="0.2" yield="300" rgba="0.93 0.8 0.55 1">
    <shape type="capsule" size="0.018" fromto="-0.025 0 0.022 0.025 0 0.022"/>
  </mpm>

  <tool name="knife" type="box" size="0.001 0.06 0.025" pos="0.003 0 0.064" euler="4 1 2"
        vel="0 0.03 -0.1" friction="0.2" restitution="0.1" cuts="true" rgba="0.75 0.78 0.82 1"/>
</pullback>
