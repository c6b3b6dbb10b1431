<pullback version="1" model="fish">
  <!-- A fish floats with no gravity, and a fine skin rides on its few tetrahedra. One muscle on each
       side contracts, so it curls into an S; the input fish.activation has an entry for each. -->
  <option timestep="0.002" gravity="0 0 0"/>

  <fem name="fish" material="muscle" young="2e4" poisson="0.3" fibre="1 0 0" damping_alpha="3"
       damping_beta="0.002" pos="0 0 0.15" rgba="0.95 0.5 0.2 1">
    <group name="front_left" activation="0.3"/>
    <group name="front_right"/>
    <group name="rear_left"/>
    <group name="rear_right" activation="0.5"/>

    <shape type="box" size="0.25 0.035 0.08" counts="10 2 2"/>
    <paint type="box" size="0.075 0.02 0.1" pos="0.075 0.02 0" group="front_left"/>
    <paint type="box" size="0.075 0.02 0.1" pos="0.075 -0.02 0" group="front_right"/>
    <paint type="box" size="0.1 0.02 0.1" pos="-0.1 0.02 0" group="rear_left" fibre="1 0 0.1"/>
    <paint type="box" size="0.1 0.02 0.1" pos="-0.1 -0.02 0" group="rear_right" fibre="1 0 -0.1"/>
    <skin file="meshes/fish.obj" scale="0.25"/>
  </fem>
</pullback>
