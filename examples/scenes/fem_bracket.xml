<pullback version="1" model="static bracket">
  <!-- A bracket of soft plastic, from a Gmsh file whose physical groups say where it is held and
       loaded. Each step finds its equilibrium, so the loads of a rollout are its load cases. -->
  <option timestep="0.01"/>

  <fem name="bracket" plane="xz" assume="plane_stress" lambda="1.2e7" mu="8e6" density="950"
       thickness="0.02" integrator="static" pos="0 0 0.3" rgba="0.9 0.6 0.2 1">
    <mesh file="meshes/bracket.msh" euler="90 0 0"/>
    <paint part="eye" thickness="0.04"/>
    <pin name="wall" part="wall"/>
    <load name="weight" part="eye" force="0 0 -800"/>
  </fem>
</pullback>
