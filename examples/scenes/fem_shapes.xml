<pullback version="1" model="shapes">
  <!-- Solids that loading fills with tetrahedra: a star from a closed surface, which lands on one
       tip, and a cylinder with another one cut out of it. -->
  <option timestep="0.001"/>

  <worldbody><geom name="ground" type="plane" size="0.6 0.4 0.1"/></worldbody>

  <fem name="star" material="corotated" young="4e4" poisson="0.3" damping_beta="2e-4" spacing="0.03"
       vel="-0.2 0 -0.8" angvel="0 3 0" rgba="0.95 0.3 0.35 1">
    <shape file="meshes/star.obj" scale="0.1" pos="-0.15 0 0.112" euler="86 0 -80"/>
  </fem>

  <fem name="ring" material="neohookean" young="3e4" poisson="0.35" density="600" damping_beta="2e-4"
       spacing="0.035" pos="0.16 0 0.085" euler="90 0 0" vel="0 0 -1" rgba="0.25 0.7 0.55 1">
    <shape type="cylinder" size="0.08 0.025"/>
    <shape type="cylinder" size="0.045 0.04" combine="subtract"/>
  </fem>
</pullback>
