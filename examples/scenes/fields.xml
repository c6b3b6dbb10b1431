<!-- Force fields on rigid bodies alone. A ball hovers in a jet of air, a puck circles in a vortex,
     and a chain swings in gusts beside a magnet. -->
<pullback version="1">
  <option timestep="0.002"/>
  <worldbody>
    <geom name="floor" type="plane" size="2 2 0.1"/>
    <body name="ball" pos="-0.55 0.03 0.5">
      <freejoint name="ball"/>
      <geom type="sphere" size="0.05" density="100" rgba="0.9 0.5 0.2 1"/>
    </body>
    <body name="puck" pos="0.2 0 0.3">
      <joint name="east" type="slide" axis="1 0 0"/>
      <joint name="north" type="slide" axis="0 1 0"/>
      <geom type="cylinder" size="0.05 0.015" rgba="0.3 0.6 0.9 1"/>
    </body>
    <body name="upper" pos="0.7 0 0.9">
      <joint name="top" type="ball" damping="0.001"/>
      <geom type="capsule" fromto="0 0 0 0 0 -0.25" size="0.015"/>
      <body name="lower" pos="0 0 -0.25">
        <joint name="middle" axis="0 1 0" damping="0.001"/>
        <geom type="capsule" fromto="0 0 0 0 0 -0.25" size="0.015"/>
      </body>
    </body>
  </worldbody>

  <force name="jet" type="wind" pos="-0.6 0 0" direction="0 0 1" radius="0.02" edge="0.3"
         strength="2" speed="2" rate="4.2"/>
  <force name="funnel" type="point" pos="-0.6 0 0.6" core="0.2" falloff="2" strength="-8"
         speed="-0.1" rate="0.5"/>
  <force name="whirl" type="vortex" pos="0 0 0.3" axis="0.1 0 1" core="0.1" falloff="0.5"
         radius="0.1" edge="0.35" strength="0.5" pull="8" speed="1" rate="4"/>
  <force name="magnet" type="point" pos="0.85 0.1 0.4" core="0.15" falloff="2" strength="-6"
         speed="-0.2" rate="0.3" inputs="pos"/>
  <force name="gusts" type="turbulence" length="1.5" frequency="0.7" phase="0.2" strength="0.5"
         speed="0.6" rate="0.4"/>
  <force name="air" type="drag" linear="0.1" quadratic="0.3" vel="0.1 0 0"/>
  <force name="tilt" type="constant" acceleration="0 0.2 0"/>
  <force name="jitter" type="noise" strength="1" frequency="20" phase="0.5"/>
</pullback>
