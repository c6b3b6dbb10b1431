<!-- A cart and pole, with a ghost of it for a reference motion, and a ghost arm. The inputs
     reference.qpos and pointer.qpos pose them. -->
<pullback version="1">
  <include file="cartpole.xml"/>
  <ghost name="reference" file="cartpole.xml" pos="0 0.5 0"/>
  <ghost name="pointer" pos="0 -0.5 1" euler="0 20 0">
    <body name="upper">
      <joint name="shoulder" type="ball"/>
      <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.03"/>
      <body name="fore" pos="0.3 0 0">
        <joint name="elbow" axis="0 1 0"/>
        <geom type="capsule" fromto="0 0 0 0.25 0 0" size="0.02"/>
        <site name="tip" pos="0.25 0 0"/>
      </body>
    </body>
  </ghost>
</pullback>
