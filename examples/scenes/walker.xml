<!-- A soft animal of 10 cm with four legs. The front and the back of each pair of legs are muscles
     along the leg: together they lift the feet, and against each other they swing them. -->
<pullback version="1" model="Soft walker">
  <option timestep="0.01" substeps="10"/>
  <domain cell="0.0125" lower="-0.2 -0.15 0" upper="1.1 0.15 0.25" walls="friction" friction="0.6"/>

  <mpm name="walker" material="muscle" young="2e4" poisson="0.2" viscosity="3" fibre="0 0 1"
       sampling="regular" spacing="0.00625" rgba="0.85 0.45 0.35 1">
    <shape type="box" size="0.05 0.0375 0.0125" pos="0 0 0.04375"/>
    <shape type="box" size="0.05 0.0375 0.015625" pos="0 0 0.015625"/>
    <shape type="box" size="0.025 0.05 0.015625" pos="0 0 0.015625" combine="subtract"/>
    <shape type="box" size="0.06 0.0125 0.015625" pos="0 0 0.015625" combine="subtract"/>
    <shape type="box" size="0.00625 0.05 0.015625" pos="-0.04375 0 0.015625" combine="paint"
           group="hind_back"/>
    <shape type="box" size="0.00625 0.05 0.015625" pos="-0.03125 0 0.015625" combine="paint"
           group="hind_front"/>
    <shape type="box" size="0.00625 0.05 0.015625" pos="0.03125 0 0.015625" combine="paint"
           group="fore_back"/>
    <shape type="box" size="0.00625 0.05 0.015625" pos="0.04375 0 0.015625" combine="paint"
           group="fore_front"/>
  </mpm>
</pullback>
