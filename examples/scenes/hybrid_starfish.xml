<!-- A starfish that is only a mesh. Loading finds its five arms, and gives it a ball in the middle
     and two bones in each arm, with a servo at each hinge. It stands up on its arms, and waves one. -->
<pullback version="1" model="Starfish">
  <option timestep="0.001"/>
  <domain cell="0.016" lower="-0.2 -0.2 -0.028" upper="0.2 0.2 0.2"/>

  <worldbody>
    <geom name="sea bed" type="plane" size="0.2 0.2 0.01" rgba="0.84 0.76 0.55 1"/>
  </worldbody>

  <hybrid name="star" material="neohookean" young="3e4" viscosity="1" joints="pitch"
          bone_length="0.035" pos="0 0 0.002" rgba="0.92 0.42 0.25 1">
    <shape file="meshes/starfish.obj"/>
  </hybrid>

  <set entries="ctrl" value="-0.4 -0.7  0.4 0.4  0.4 0.4  0.4 0.4  0.4 0.4"/>
</pullback>
