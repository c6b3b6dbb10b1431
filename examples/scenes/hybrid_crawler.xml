<!-- A robot of four thin links, whose three servos bend it up and down, in a skin of soft rubber.
     Only the skin touches the floor. It starts to arch its back. -->
<pullback version="1" model="Hybrid crawler">
  <option timestep="0.002"/>
  <domain cell="0.015" lower="-0.3 -0.2 0" upper="1.2 0.2 0.3" walls="friction" friction="0.8"/>

  <default>
    <geom type="box" size="0.018 0.01 0.002" pos="0.02 0 0" rgba="0.85 0.85 0.8 1"/>
    <joint axis="0 1 0" damping="0.008"/>
    <position kp="0.8" ctrlrange="-0.9 0.9"/>
  </default>

  <worldbody>
    <body name="tail" pos="-0.08 0 0.018">
      <freejoint name="tail"/>
      <geom name="tail"/>
      <body name="belly" pos="0.04 0 0">
        <joint name="hind"/>
        <geom name="belly"/>
        <body name="chest" pos="0.04 0 0">
          <joint name="middle"/>
          <geom name="chest"/>
          <body name="head" pos="0.04 0 0">
            <joint name="neck"/>
            <geom name="head"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="hind" joint="hind"/>
    <position name="middle" joint="middle"/>
    <position name="neck" joint="neck"/>
  </actuator>
  <set entries="ctrl" value="0.2 0.6 0.2"/>

  <hybrid name="skin" body="tail" thickness="0.015" material="neohookean" young="6.5e3"
          viscosity="1" damping="0.5" rgba="0.45 0.72 0.35 1"/>
</pullback>
