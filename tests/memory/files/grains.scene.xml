<pullback version="1">
  <option timestep="0.01" substeps="1"/>
  <pbd name="grains" material="particles"><points file="cloud0.csv"/></pbd>
</pullback>
