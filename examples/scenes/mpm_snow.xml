<pullback version="1" model="snowman">
  <!-- A packed snowball knocks a snowman over. Snow hardens where it is pressed, and
       crumbles where it is pulled. -->
  <option timestep="0.001"/>
  <domain cell="0.02" lower="-0.3 -0.3 0" upper="0.6 0.3 0.5" walls="friction" friction="0.5"/>

  <mpm name="snowman" material="snow" young="2e4" poisson="0.2" density="300" viscosity="0.2"
       compression="0.03" stretch="0.0075" hardening="5" rgba="0.9 0.94 1 1">
    <shape type="sphere" size="0.068" pos="0 0 0.05"/>
    <shape type="sphere" size="0.05" pos="0 0 0.14"/>
    <shape type="sphere" size="0.035" pos="0 0 0.208"/>
    <shape type="box" size="0.1 0.1 0.02" pos="0 0 -0.02" combine="subtract"/>
  </mpm>

  <mpm name="ball" material="snow" young="3e4" poisson="0.2" density="500" viscosity="0.2"
       compression="0.025" stretch="0.0075" hardening="5" vel="4 0 0.1" rgba="0.6 0.78 1 1">
    <shape type="sphere" size="0.03" pos="-0.1 0.005 0.2"/>
  </mpm>
</pullback>
