<!-- Ten flush boxes of 2.4 kg, each dropped by half a millimetre. -->
<mujoco model="stack">
  <default>
    <geom type="box" size="0.1 0.1 0.05" density="600"/>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="2 2 0.1"/>
    <body name="box0" pos="0 0 0.0500"><freejoint/><geom/></body>
    <body name="box1" pos="0 0 0.1505"><freejoint/><geom/></body>
    <body name="box2" pos="0 0 0.2510"><freejoint/><geom/></body>
    <body name="box3" pos="0 0 0.3515"><freejoint/><geom/></body>
    <body name="box4" pos="0 0 0.4520"><freejoint/><geom/></body>
    <body name="box5" pos="0 0 0.5525"><freejoint/><geom/></body>
    <body name="box6" pos="0 0 0.6530"><freejoint/><geom/></body>
    <body name="box7" pos="0 0 0.7535"><freejoint/><geom/></body>
    <body name="box8" pos="0 0 0.8540"><freejoint/><geom/></body>
    <body name="box9" pos="0 0 0.9545"><freejoint/><geom/></body>
  </worldbody>
</mujoco>
