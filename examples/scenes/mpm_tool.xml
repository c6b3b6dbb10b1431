<pullback version="1" model="tools in dough">
  <!-- A roller turns as it presses a piece of dough against a board, while a fork, which is not
       convex, and a ball squeeze it from two sides. -->
  <option timestep="0.001"/>
  <domain cell="0.0125" lower="-0.2 -0.2 -0.05" upper="0.2 0.2 0.2"/>

  <asset>
    <mesh name="fork" scale="0.01 0.01 0.01"
          vertex="-2 -2.5 -1.5  1 -2.5 -1.5  -0.5 0 -1.5  1 2.5 -1.5  -2 2.5 -1.5
                  -2 -2.5 1.5  1 -2.5 1.5  -0.5 0 1.5  1 2.5 1.5  -2 2.5 1.5"
          face="0 2 1  0 4 2  2 4 3  5 6 7  5 7 9  7 8 9  0 1 6  0 6 5
                1 2 7  1 7 6  2 3 8  2 8 7  3 4 9  3 9 8  4 0 5  4 5 9"/>
  </asset>

  <mpm name="dough" material="plastic" young="5e3" poisson="0.2" yield="200" rgba="0.93 0.8 0.55 1">
    <shape type="ellipsoid" size="0.032 0.026 0.022" pos="0 0 0.022"/>
  </mpm>

  <tool name="board" type="box" size="0.09 0.07 0.012" pos="0 0 -0.013" euler="1 2 0"
        rgba="0.6 0.45 0.3 1"/>
  <tool name="roller" type="capsule" size="0.016" fromto="0 -0.04 0.058 0.004 0.04 0.06"
        vel="0.01 0 -0.04" angvel="0 1.5 0" friction="0.9" restitution="0.1"/>
  <tool name="fork" mesh="fork" pos="-0.035 0.002 0.02" euler="0 0 5" vel="0.025 0 0"
        friction="0.3" restitution="0.1"/>
  <tool name="ball" type="sphere" size="0.018" pos="0.048 0.003 0.022" vel="-0.025 0 0"
        friction="0.4" restitution="0.1"/>
</pullback>
