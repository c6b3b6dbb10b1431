<pullback version="1" model="tentacle">
  <!-- A tentacle hangs from pins. Its upper left and lower right quarters contract, so it curls
       into an S; the input tentacle.activation has an entry for each group. The fibres of the lower
       groups are askew, which twists the tip. -->
  <option timestep="0.002"/>
  <domain cell="0.01" lower="-0.2 -0.2 0" upper="0.2 0.2 0.35" walls="open"/>

  <mpm name="tentacle" material="muscle" young="2e4" poisson="0.3" viscosity="5"
       pos="0 0 0.3" rgba="0.85 0.35 0.6 1">
    <group name="upper_left" activation="0.35"/>
    <group name="upper_right"/>
    <group name="lower_left"/>
    <group name="lower_right" activation="0.6"/>

    <shape type="ellipsoid" size="0.024 0.022 0.24"/>
    <shape type="box" size="0.05 0.05 0.125" pos="0 0 -0.125" combine="intersect"/>
    <shape type="box" size="0.02 0.04 0.045" pos="-0.02 0 -0.055" combine="paint" group="upper_left"/>
    <shape type="box" size="0.02 0.04 0.045" pos="0.02 0 -0.055" combine="paint" group="upper_right"/>
    <shape type="box" size="0.02 0.04 0.07" pos="-0.02 0 -0.17" combine="paint" group="lower_left"
           fibre="0 -0.2 1"/>
    <shape type="box" size="0.02 0.04 0.07" pos="0.02 0 -0.17" combine="paint" group="lower_right"
           fibre="0 0.2 1"/>
    <pin type="box" size="0.05 0.05 0.008"/>
  </mpm>
</pullback>
