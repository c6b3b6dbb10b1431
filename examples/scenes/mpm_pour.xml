<pullback version="1" model="pouring">
  <!-- A nozzle pours syrup into a shallow tank with slip walls, and a cork rides the waves. -->
  <option timestep="0.002"/>
  <domain cell="0.012" lower="-0.096 -0.048 0" upper="0.096 0.048 0.24" walls="slip"/>

  <mpm name="syrup" material="liquid" bulk="1e4" density="1300" viscosity="1.5"
       rgba="0.9 0.58 0.12 1">
    <shape type="box" size="0.096 0.048 0.02" pos="0 0 0.02"/>
    <emitter size="0.016" pos="-0.07 0 0.13" direction="0.5 0 -1" speed="0.7" duration="0.85"/>
  </mpm>

  <mpm name="cork" material="neohookean" young="8e3" poisson="0.2" density="500" viscosity="1"
       rgba="0.55 0.38 0.25 1">
    <shape type="cylinder" size="0.018" fromto="0.04 -0.02 0.06 0.05 0.02 0.064"/>
  </mpm>
</pullback>
