<!-- A lump of dough on a board, a rolling pin that touches it, and a sheet of the same volume as
     its target. -->
<pullback version="1" model="Dough and rolling pin">
  <option timestep="0.01" substeps="10"/>
  <domain cell="0.01" lower="-0.25 -0.15 0" upper="0.25 0.15 0.2" walls="friction" friction="0.4"/>

  <mpm name="dough" material="plastic" young="1e4" poisson="0.3" yield="700" rgba="0.9 0.8 0.6 1">
    <shape type="cylinder" size="0.05 0.025" pos="0 0 0.025"/>
  </mpm>
  <tool name="roller" type="capsule" size="0.025 0.1" pos="-0.02 0 0.074" euler="90 0 0"
        friction="0.9"/>

  <target name="sheet" matter="dough" cell="0.0125 0.03">
    <shape type="box" size="0.085 0.0525 0.011" pos="0 0 0.011"/>
  </target>
</pullback>
