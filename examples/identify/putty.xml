<!-- A ball of putty is thrown at the floor, where it flattens and bounces. Its modulus shows in how
     long and how deep the impact is, and its yield stress in the dent that stays. The substeps
     leave room for a modulus of 9e4, since "auto" would only suit the one below. -->
<pullback version="1" model="Ball of putty">
  <option timestep="0.005" substeps="14"/>
  <domain cell="0.0125" lower="-0.2 -0.2 0" upper="0.2 0.2 0.3" walls="friction" friction="0.3"/>

  <mpm name="putty" material="plastic" young="2e4" poisson="0.3" yield="5e3" vel="0 0 -2"
       seed="0" rgba="0.4 0.65 0.85 1">
    <shape type="sphere" size="0.05" pos="0 0 0.06"/>
  </mpm>
</pullback>
