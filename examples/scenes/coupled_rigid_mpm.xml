<pullback version="1" model="arm and dough">
  <!-- A two-link arm presses its pad into dough on a table, and the dough pushes back on it. A
       light ball rests on the dough's shoulder. -->
  <option timestep="0.001" integrator="implicitfast"/>
  <domain cell="0.0125" lower="-0.25 -0.2 -0.05" upper="0.2 0.2 0.25"/>

  <worldbody>
    <geom name="table" type="box" size="0.2 0.12 0.02" pos="-0.03 0 -0.021" rgba="0.6 0.45 0.3 1"/>
    <geom name="post" type="cylinder" size="0.012" fromto="-0.16 0 0 -0.16 0 0.07"/>
    <body name="upper arm" pos="-0.16 0 0.095">
      <joint name="shoulder" axis="0 1 0" damping="0.02"/>
      <geom name="upper arm" type="capsule" size="0.009" fromto="0 0 0 0.09 0 0.03" density="500"/>
      <body name="forearm" pos="0.09 0 0.03">
        <joint name="elbow" axis="0 1 0" damping="0.01"/>
        <geom name="forearm" type="capsule" size="0.008" fromto="0 0 0 0.06 0 -0.06" density="500"/>
        <geom name="pad" type="ellipsoid" size="0.02 0.024 0.013" pos="0.062 0.002 -0.069"
              density="500" rgba="0.85 0.35 0.25 1"/>
        <site name="wrist" pos="0.06 0 -0.06"/>
      </body>
    </body>
    <body name="ball" pos="0.028 0.003 0.055">
      <freejoint name="ball"/>
      <geom name="ball" size="0.014" density="200" rgba="0.3 0.5 0.8 1"/>
    </body>
  </worldbody>

  <actuator>
    <position name="shoulder" joint="shoulder" kp="1" ctrlrange="-1 1"/>
    <position name="elbow" joint="elbow" kp="0.5" ctrlrange="-1 1"/>
  </actuator>
  <set entries="ctrl" value="0.1 0.05"/>

  <sensor>
    <force name="load" site="wrist"/>
    <accelerometer name="shake" site="wrist"/>
  </sensor>

  <mpm name="dough" material="plastic" young="5e3" poisson="0.2" yield="200" rgba="0.93 0.8 0.55 1">
    <shape type="cylinder" size="0.036 0.02" pos="0.005 0 0.021"/>
  </mpm>

  <coupling friction="0.6" restitution="0.1"/>
  <coupling geom="pad" friction="0.9"/>
</pullback>
