<pullback version="1" model="tensegrity">
  <!-- Three struts, held apart by nine taut cables, drop to the ground and bounce. -->
  <option timestep="0.002"/>

  <worldbody><geom name="ground" type="plane" size="1 1 0.1" friction="0.5"/></worldbody>

  <spring name="prism" integrator="midpoint" solver="gauss_seidel" mass="0.05"
          stiffness="150" damping="0.3" pos="0 0 0.1" euler="15 10 0" vel="0.3 0 0"
          rgba="0.3 0.7 0.5 1">
    <mesh vertices="0.1 0 0  -0.05 0.0866 0  -0.05 -0.0866 0
                    -0.0866 0.05 0.18  0 -0.1 0.18  0.0866 0.05 0.18"
          segments="0 3  1 4  2 5   0 1  1 2  2 0  3 4  4 5  5 3   0 5  1 3  2 4"/>
    <paint elements="0 1 2" stiffness="3000" rest_length="0.29"/>
  </spring>
</pullback>
