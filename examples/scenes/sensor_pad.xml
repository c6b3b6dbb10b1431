<!-- A ball on a gantry presses into a flat gel with a grid of markers, and drags across it. A round
     fingertip with a few markers rests on the ball. -->
<pullback version="1" model="tactile pad">
  <option timestep="0.002"/>
  <worldbody>
    <body name="sensor">
      <geom name="backing" type="box" size="0.011 0.011 0.002" pos="0 0 -0.005" rgba="0.3 0.3 0.33 1"/>
      <geom name="gel" type="box" size="0.01 0.01 0.0015" pos="0 0 -0.0015" contype="0" conaffinity="0"
            rgba="0.4 0.75 0.85 0.7"/>
    </body>
    <body name="ball" pos="0 0 0.007" gravcomp="1">
      <joint name="x" type="slide" axis="1 0 0" damping="4"/>
      <joint name="y" type="slide" axis="0 1 0" damping="4"/>
      <joint name="z" type="slide" axis="0 0 1" damping="4"/>
      <joint name="twist" axis="0 0 1" damping="0.002" armature="1e-5"/>
      <geom name="ball" type="sphere" size="0.007" mass="0.02" rgba="0.9 0.45 0.3 1"/>
    </body>
    <body name="finger" pos="0.001 0 0.0175">
      <geom name="fingertip" type="capsule" size="0.006 0.006" zaxis="1 0 0" contype="0" conaffinity="0"
            rgba="0.4 0.75 0.85 0.7"/>
    </body>
  </worldbody>
  <actuator>
    <position name="x" joint="x" kp="40"/>
    <position name="y" joint="y" kp="40"/>
    <position name="z" joint="z" kp="200"/>
    <position name="twist" joint="twist" kp="0.02"/>
  </actuator>
  <set entries="ctrl" value="0.002 -0.001 -0.0012 0.3"/>

  <sensor>
    <pad name="pad" geom="gel" markers="32 32" lambda_d="1e5" lambda_s="4e4" compressibility="0.6"
         thickness="0.003">
      <track body="ball"/>
    </pad>
    <pad name="tip" geom="fingertip" lambda_d="1e5" lambda_s="4e4" compressibility="0.8"
         points="0.006 0 -0.002  0.006 0 0  0.006 0 0.002  0.006 0.002 -0.001  0.006 0.002 0.001
                 0.006 -0.002 -0.001  0.006 -0.002 0.001">
      <track body="ball" samples="200"/>
    </pad>
  </sensor>
</pullback>
