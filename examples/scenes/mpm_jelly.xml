<pullback version="1" model="jelly">
  <!-- A star of jelly, filled from a mesh, lands on one tip and cartwheels into a ring of rubber. -->
  <option timestep="0.002"/>
  <domain cell="0.016" lower="-0.3 -0.2 0" upper="0.3 0.2 0.4" walls="friction" friction="0.6"/>

  <asset><mesh name="star" file="meshes/star.obj" scale="0.1 0.1 0.1"/></asset>

  <mpm name="star" material="corotated" young="2e4" poisson="0.3" viscosity="1"
       vel="0.8 0 -0.8" angvel="0 7 0" rgba="0.95 0.3 0.35 1">
    <shape mesh="star" pos="-0.15 0 0.112" euler="86 0 -80"/>
  </mpm>

  <mpm name="ring" material="neohookean" young="1.5e4" poisson="0.35" viscosity="1" density="600"
       pos="0.14 0 0.08" euler="90 0 0" vel="-0.2 0 -0.5" rgba="0.25 0.7 0.55 1">
    <shape type="cylinder" size="0.075 0.03"/>
    <shape type="cylinder" size="0.042 0.04" combine="subtract"/>
  </mpm>
</pullback>
