<!-- Two 1 kg balls of radius 0.2 m that slide in a plane with no friction or gravity, and bounce
     off each other elastically. Two motors push the first. The contact is very stiff and its onset
     is softened, so an impact lasts about a step and still has a smooth gradient. -->
<pullback model="two balls" version="1">
  <option timestep="0.00208333333333333333" substeps="24" gravity="0 0 0" softening="0.005"/>

  <default>
    <geom size="0.2" mass="1" condim="1" solref="-1e8 0" solimp="0.95 0.95 0.001"/>
    <joint type="slide"/>
  </default>

  <worldbody>
    <geom name="table" type="plane" pos="-1 -1 0" size="2 2 0.1" contype="0" conaffinity="0"
          rgba="0.8 0.8 0.8 1"/>
    <site name="goal" type="cylinder" size="0.2 0.002" rgba="0.2 0.7 0.3 1"/>
    <body name="cue" pos="-2 -2 0.2">
      <joint name="cue.x" axis="1 0 0" ref="-2"/>
      <joint name="cue.y" axis="0 1 0" ref="-2"/>
      <geom name="cue" rgba="0.2 0.45 0.8 1"/>
    </body>
    <body name="ball" pos="-1 -1 0.2">
      <joint name="ball.x" axis="1 0 0" ref="-1"/>
      <joint name="ball.y" axis="0 1 0" ref="-1"/>
      <geom name="ball" rgba="0.85 0.3 0.2 1"/>
    </body>
  </worldbody>

  <actuator>
    <motor name="x" joint="cue.x"/>
    <motor name="y" joint="cue.y"/>
  </actuator>
</pullback>
