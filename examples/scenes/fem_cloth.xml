<pullback version="1" model="cloth">
  <!-- A cloth that resists bending falls on a ball, and folds around it. Its warp runs along one of
       its edges. -->
  <option timestep="0.002"/>

  <worldbody><geom name="ground" type="plane" size="0.6 0.6 0.1"/></worldbody>

  <cloth name="sheet" young="2e4" poisson="0.3" density="300" thickness="0.001"
         bending_stiffness="2e-5" damping_alpha="3" damping_beta="2e-4" margin="0.005"
         pos="0.005 0.003 0.39" euler="0 0 20" rgba="0.85 0.25 0.3 1">
    <rectangle size="0.28" counts="14 14"/>
  </cloth>

  <tool name="ball" type="sphere" size="0.13" pos="0 0 0.25" friction="0.8" rgba="0.75 0.75 0.8 1"/>
</pullback>
