<pullback version="1" model="indent">
  <!-- A ball sinks 2 cm into a static pad of silicone in four seconds, and slides along it. Each step
       is an equilibrium, with friction from the step before. -->
  <option timestep="0.01"/>

  <fem name="cushion" material="neohookean" young="5e4" poisson="0.4" integrator="static"
       rgba="0.45 0.75 0.85 1">
    <shape type="box" size="0.06 0.045 0.02" pos="0 0 0.02" counts="4 3 2"/>
    <pin name="base" side="-z"/>
  </fem>

  <tool name="probe" type="sphere" size="0.06" pos="-0.012 0.004 0.096" vel="0.005 0 -0.004"
        friction="0.5" rgba="0.75 0.75 0.8 0.6"/>
</pullback>
