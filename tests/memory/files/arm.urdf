<robot name="arm">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="base">
    <visual><geometry><mesh filename="package://files/corner.stl"/></geometry><material name="red"/></visual>
  </link>
  <link name="upper">
    <inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="3" ixy="0.1" ixz="0" iyz="0"/></inertial>
    <collision><geometry><mesh filename="corner.stl" scale="0.1 0.1 0.1"/></geometry></collision>
  </link>
  <link name="lower"><collision><geometry><box size="0.1 0.1 0.1"/></geometry></collision></link>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="upper"/><limit lower="-1" upper="1" effort="1" velocity="1"/>
  </joint>
  <joint name="elbow" type="continuous">
    <parent link="upper"/><child link="lower"/><mimic joint="shoulder"/>
  </joint>
</robot>
