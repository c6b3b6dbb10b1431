<!-- The cube of the ContactNets tosses, on a board. Its edge, mass and inertia are the published
     ones; the contact's friction and softness are guesses, to be fitted. A step is one row of the
     logs, which are at 148 Hz. -->
<pullback version="1" model="tossed cube">
  <option timestep="0.006756756756756757" substeps="10" cone="elliptic"/>

  <worldbody>
    <geom name="board" type="plane" size="1 1 0.1" rgba="0.8 0.8 0.8 1"/>
    <body name="cube" pos="0 0 0.0524">
      <freejoint name="cube"/>
      <inertial pos="0 0 0" mass="0.37" diaginertia="0.00081 0.00081 0.00081"/>
      <!-- With the higher priority, the contact has the cube's own parameters. Its impedance rises from
           zero, so that the motion is a smooth function of those. -->
      <geom name="cube" type="box" size="0.0524 0.0524 0.0524" priority="1" friction="0.3"
            solref="0.01 0.5" solimp="0.0001 0.95 0.003" rgba="0.85 0.55 0.2 1"/>
    </body>
  </worldbody>
</pullback>
