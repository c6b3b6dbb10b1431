<!-- One elastic bounce, with no gravity or friction: a 1 kg ball comes down from 1 m at 2 m/s.
     Ideally its height after 1 s has the derivative -1 in both the start height and velocity.
     The softening gives that at every timing of the impact. With softening="0" the gradient is
     still that of the steps, but says little about the bounce; `pullback gradcheck` tells. -->
<pullback model="bounce" version="1">
  <option timestep="0.00208333333333333333" substeps="4" gravity="0 0 0" softening="0.02"/>

  <default>
    <geom condim="1" solref="-1e6 0" solimp="0.95 0.95 0.001"/>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="1 1 0.1" rgba="0.8 0.8 0.8 1"/>
    <body name="ball" pos="0 0 1">
      <joint name="height" type="slide" axis="0 0 1" ref="1"/>
      <geom name="ball" size="0.1" mass="1" rgba="0.85 0.3 0.2 1"/>
    </body>
  </worldbody>

  <keyframe>
    <key name="thrown" qpos="1" qvel="-2"/>
  </keyframe>
</pullback>
