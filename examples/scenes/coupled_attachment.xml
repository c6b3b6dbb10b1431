<!-- A crane. Its trolley carries a rubber bar of finite elements, a bucket hangs from the bar, and
     a position-based flag hangs from the bucket. Attachments join all four, and each pulls on the
     next. -->
<pullback version="1">
  <option timestep="0.004" substeps="1" density="1.2" viscosity="1e-3" wind="0.3 0.1 0"/>
  <worldbody>
    <geom name="rail" type="capsule" size="0.004" fromto="-0.2 0 0.42  0.2 0 0.42" contype="0" conaffinity="0"/>
    <body name="trolley" pos="0 0 0.41">
      <joint name="travel" type="slide" axis="1 0 0" damping="2"/>
      <geom type="box" size="0.03 0.02 0.01" mass="0.2" rgba="0.3 0.4 0.8 1"/>
    </body>
    <body name="bucket" pos="0 0 0.26">
      <freejoint name="bucket"/>
      <geom type="box" size="0.04 0.03 0.02" mass="0.15" rgba="0.9 0.6 0.2 1"/>
    </body>
  </worldbody>
  <actuator>
    <position name="drive" joint="travel" kp="40"/>
  </actuator>
  <set entries="ctrl" value="0.08"/>

  <fem name="bar" material="corotated" young="5e4" poisson="0.3" integrator="implicit"
       damping_alpha="1" pos="0 0 0.34">
    <shape type="box" size="0.01 0.01 0.06" counts="1 1 3"/>
  </fem>
  <pbd name="flag" material="cloth" density="800" thickness="0.005" stretch_compliance="2e-3"
       drag="0.7" damping_alpha="1" pos="0 0 0.19" euler="80 0 0" rgba="0.8 0.2 0.2 1">
    <rectangle size="0.04 0.05" counts="3 3"/>
  </pbd>

  <attachment name="top" matter="bar" side="+z" body="trolley"/>
  <attachment name="hook" matter="bar" side="-z" body="bucket"/>
  <attachment name="hem" matter="flag" side="+y" body="bucket"/>
</pullback>
