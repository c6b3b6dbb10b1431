<pullback version="1" model="sand castle">
  <!-- A turning tower of dry sand slumps into a heap on a rough floor. The sides are open. Sand that
       is neither pressed nor loose has no derivative, so the turn loosens the top as it falls. -->
  <option timestep="0.001"/>
  <domain cell="0.014" lower="-0.7 -0.7 0" upper="0.7 0.7 0.28"
          walls="open open open open friction open" friction="0.8"/>

  <mpm name="sand" material="sand" young="1e5" poisson="0.3" density="1600" viscosity="0.5"
       friction_angle="35" angvel="0 0 5" rgba="0.87 0.72 0.42 1">
    <shape type="cylinder" size="0.05 0.05" pos="0 0 0.05"/>
    <shape type="cylinder" size="0.034 0.05" pos="0 0 0.15"/>
  </mpm>
</pullback>
