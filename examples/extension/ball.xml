<pullback version="1" model="ball">
  <!-- A soft ball of material points hits the floor. -->
  <option timestep="0.002"/>
  <domain lower="-0.2 -0.2 0" upper="0.2 0.2 0.4" cell="0.02"/>

  <mpm name="ball" material="yeoh" young="1e4" poisson="0.3" upturn="2" vel="0 0 -1.5">
    <shape type="sphere" size="0.03" pos="0 0 0.04"/>
  </mpm>
</pullback>
