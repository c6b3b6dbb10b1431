<pullback version="1" model="dam break">
  <!-- A column of weakly compressible liquid collapses, and meets a paddle that turns. -->
  <option timestep="0.001"/>
  <domain lower="0 0 0" upper="0.4 0.1 0.4" friction="0.1"/>

  <sph name="water" method="wcsph" spacing="0.02" stiffness="2e4" viscosity="0.5"
       surface_tension="0.07" rgba="0.2 0.5 0.9 1">
    <shape type="box" size="0.07 0.05 0.09" pos="0.07 0.05 0.09"/>
  </sph>

  <tool name="paddle" type="box" size="0.005 0.025 0.06" pos="0.22 0.05 0.05" angvel="0 0 2"
        friction="0.1"/>
</pullback>
