<pullback version="1" model="rope">
  <!-- A stiff rope with a bob swings from a soft hook, in steps far too long for an explicit one. -->
  <option timestep="0.004"/>

  <spring name="rope" integrator="implicit" stiffness="2e4" damping="0.5" mass="0.01"
          rest_length="0.04" pos="0 0 0.6" rgba="0.3 0.55 0.9 1">
    <line fromto="0 0 0  0.48 0 0" counts="12"/>
    <paint side="+x" mass="0.1"/>
    <pin name="hook" vertices="0" stiffness="500"/>
    <load name="push" side="+x" force="0 0.2 0"/>
  </spring>
</pullback>
