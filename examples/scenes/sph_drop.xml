<pullback version="1" model="drop">
  <!-- Surface tension rounds a spinning brick of glycerol and water, in free fall. -->
  <option timestep="0.0003" gravity="0 0 0"/>

  <sph name="drop" method="wcsph" spacing="0.001" density="1200" stiffness="600" viscosity="0.03"
       surface_tension="0.066" angvel="0 0 10" rgba="0.3 0.7 0.9 1">
    <shape type="box" size="0.0045 0.003 0.003" pos="0 0 0.01"/>
  </sph>
</pullback>
