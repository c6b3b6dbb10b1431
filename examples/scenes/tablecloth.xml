<pullback version="1" model="tablecloth">
  <!-- A cloth hangs over a table from two of its corners. The green mark is where it should lie.
       damping_alpha stands for the drag of the air. -->
  <option timestep="0.025"/>

  <worldbody>
    <geom name="table" type="plane" size="0.8 0.6 0.1"/>
    <geom name="mark" type="box" size="0.21 0.21 0.0005" pos="0.3 0.1 0" euler="0 0 30" contype="0"
          conaffinity="0" rgba="0.3 0.7 0.35 1"/>
  </worldbody>

  <cloth name="sheet" integrator="implicit" young="2e4" poisson="0.3" density="300"
         bending_stiffness="2e-4" damping_alpha="4" damping_beta="0.01" margin="0.003"
         stiction_speed="0.1" pos="-0.3 0 0.3" euler="0 -90 0" rgba="0.85 0.25 0.3 1">
    <rectangle size="0.2" counts="6 6"/>
    <pin name="left" vertices="48" stiffness="8"/>
    <pin name="right" vertices="6" stiffness="8"/>
  </cloth>
</pullback>
