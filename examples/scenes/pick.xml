<!-- A URDF robot on a floor, with a block under its gripper. -->
<pullback version="1">
  <include file="gripper/urdf/gripper.urdf" pos="-0.3 0 0" prefix="arm/"/>
  <worldbody>
    <geom name="floor" type="plane" size="1 1 0.1"/>
    <body name="block" pos="0 0 0.025">
      <freejoint name="block"/>
      <geom name="block" type="box" size="0.02 0.02 0.025" mass="0.1"/>
    </body>
  </worldbody>
</pullback>
