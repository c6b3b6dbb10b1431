<pullback version="1">
  <option timestep="0.001" substeps="1"/>
  <spring stiffness="9" mass="0.1" links="shear bend">
    <rectangle size="0.1" counts="2 1" cells="quadrilaterals"/>
  </spring>
</pullback>
