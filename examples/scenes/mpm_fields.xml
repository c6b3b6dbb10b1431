<!-- Every kind of force field, on a jelly and a rigid ball. An updraught holds both in the air, and
     a vortex swings them about each other. -->
<pullback version="1">
  <option timestep="0.002"/>
  <domain cell="0.025" lower="-0.5 -0.5 0" upper="0.5 0.5 1"/>
  <worldbody>
    <geom name="floor" type="plane" size="0.5 0.5 0.1"/>
    <body name="ball" pos="-0.15 0 0.4">
      <freejoint name="ball"/>
      <geom type="sphere" size="0.03" rgba="0.9 0.5 0.2 1"/>
    </body>
  </worldbody>
  <mpm name="jelly" material="neohookean" young="3e3" poisson="0.3" rgba="0.3 0.7 0.5 1">
    <shape type="box" size="0.05 0.03 0.03" pos="0.15 0 0.4"/>
  </mpm>

  <force name="lift" type="constant" acceleration="0 0 4"/>
  <force name="updraught" type="wind" direction="0 0 1" radius="0.1" edge="0.5" strength="2"
         speed="2" rate="2"/>
  <force name="well" type="point" pos="0 0 0.4" core="0.2" falloff="1" strength="-6" speed="-0.2"
         rate="1"/>
  <force name="whirl" type="vortex" pos="0 0 0.4" axis="0.2 0 1" core="0.1" falloff="0.5"
         strength="1" pull="4" speed="1.5" rate="4"/>
  <force name="air" type="drag" linear="0.2" quadratic="0.5" vel="0.1 0 0"/>
  <force name="eddies" type="turbulence" length="0.4" frequency="1" phase="0.2" strength="2"
         speed="0.5" rate="1"/>
  <force name="jitter" type="noise" strength="5" frequency="30" phase="0.5" on="mpm"/>
</pullback>
