<pullback version="1" model="two liquids">
  <!-- A nozzle pours brine into oil. It sinks, and spreads over a fixed ball. -->
  <option timestep="0.002"/>
  <domain lower="-0.08 -0.05 0" upper="0.08 0.05 0.3" walls="sticky"/>
  <worldbody>
    <geom name="ball" type="sphere" size="0.03" pos="0.01 0.005 0.02"/>
  </worldbody>

  <sph name="oil" method="dfsph" spacing="0.02" density="800" viscosity="0.3"
       surface_tension="0.03" trim="true" rgba="0.95 0.75 0.2 1">
    <shape type="box" size="0.08 0.05 0.04" pos="0 0 0.04"/>
  </sph>

  <sph name="brine" method="dfsph" spacing="0.02" density="1200" viscosity="0.1"
       surface_tension="0.08" rgba="0.2 0.5 0.9 1">
    <emitter size="0.025" pos="-0.03 0 0.13" direction="0.3 0 -1" speed="0.6" duration="0.7"/>
  </sph>
</pullback>
