<pullback version="1" model="strap">
  <!-- A rubber strap of finite elements stretches under a load at its end. -->
  <option timestep="0.01"/>

  <fem name="strap" material="yeoh" young="1e5" poisson="0.4" upturn="2" integrator="implicit"
       damping_beta="0.002" pos="0 0 0.5">
    <shape type="box" size="0.01 0.01 0.05" counts="1 1 4"/>
    <pin side="+z"/>
    <load name="weight" side="-z" force="0 0 -15"/>
  </fem>
</pullback>
