<!-- One shape of each type settles on rolling ground. -->
<mujoco model="terrain">
  <default>
    <geom condim="6" friction="1 0.01 0.01"/>
  </default>
  <asset>
    <hfield name="ground" nrow="7" ncol="7" size="0.9 0.9 0.08 0.1"
            elevation="0.66 0.84 0.54 0.24 0.33 0.72 0.82
                       0.57 0.65 0.55 0.42 0.46 0.60 0.67
                       0.47 0.35 0.52 0.67 0.65 0.40 0.34
                       0.43 0.22 0.50 0.80 0.73 0.35 0.24
                       0.48 0.45 0.52 0.63 0.60 0.45 0.44
                       0.59 0.71 0.53 0.35 0.41 0.66 0.72
                       0.64 0.82 0.56 0.27 0.33 0.67 0.78"/>
    <mesh name="wedge" scale="0.03 0.03 0.03"
          vertex="-4 -4 -2  4 -4 -2  4 4 -2  -4 4 -2  0 -4 3  0 4 3"/>
  </asset>
  <worldbody>
    <geom name="ground" type="hfield" hfield="ground"/>
    <body pos="-0.45 -0.3 0.15"><freejoint/><geom type="sphere" size="0.06"/></body>
    <body pos="0 -0.3 0.15" euler="90 20 0"><freejoint/><geom type="capsule" size="0.05 0.12"/></body>
    <body pos="0.45 -0.3 0.15"><freejoint/><geom type="ellipsoid" size="0.12 0.09 0.05"/></body>
    <body pos="-0.45 0.3 0.15"><freejoint/><geom type="cylinder" size="0.12 0.05"/></body>
    <body pos="0 0.3 0.15" euler="0 0 25"><freejoint/><geom type="box" size="0.15 0.12 0.05"/></body>
    <body pos="0.45 0.3 0.15"><freejoint/><geom type="mesh" mesh="wedge"/></body>
  </worldbody>
</mujoco>
