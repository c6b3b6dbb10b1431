<?xml version="1.0"?>
<!-- A swinging boom that lowers a two-fingered gripper. One finger mirrors and mimics the other. -->
<robot name="gripper">
  <link name="post">
    <inertial>
      <origin xyz="0 0 0.15"/>
      <mass value="3"/>
      <inertia ixx="0.024" iyy="0.024" izz="0.0024" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.15"/>
      <geometry><cylinder radius="0.04" length="0.3"/></geometry>
    </collision>
  </link>

  <joint name="swing" type="continuous">
    <parent link="post"/>
    <child link="boom"/>
    <origin xyz="0 0 0.32"/>
    <axis xyz="0 0 1"/>
    <limit effort="5" velocity="3"/>
    <dynamics damping="0.5"/>
  </joint>

  <link name="boom">
    <inertial>
      <origin xyz="0.15 0 0"/>
      <mass value="0.6"/>
      <inertia ixx="0.00016" iyy="0.0046" izz="0.0046" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0.15 0 0"/>
      <geometry><box size="0.3 0.04 0.04"/></geometry>
    </collision>
  </link>

  <joint name="lift" type="prismatic">
    <parent link="boom"/>
    <child link="palm"/>
    <origin xyz="0.3 0 -0.1"/>
    <axis xyz="0 0 1"/>
    <limit lower="-0.13" upper="0.05" effort="30" velocity="0.5"/>
    <dynamics damping="20"/>
  </joint>

  <link name="palm">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.25"/>
      <inertia ixx="0.00031" iyy="4.2e-05" izz="0.00033" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <geometry><box size="0.04 0.12 0.02"/></geometry>
    </collision>
  </link>

  <joint name="grip" type="prismatic">
    <parent link="palm"/>
    <child link="left_finger"/>
    <origin xyz="0 0.045 -0.01"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.04" effort="10" velocity="0.2"/>
    <dynamics damping="5"/>
  </joint>

  <link name="left_finger">
    <inertial>
      <origin xyz="0 0.005 -0.028"/>
      <mass value="0.04"/>
      <inertia ixx="1.6e-05" iyy="1.7e-05" izz="2e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <geometry><mesh filename="package://gripper/meshes/finger.obj" scale="0.001 0.001 0.001"/></geometry>
    </collision>
  </link>

  <joint name="follow" type="prismatic">
    <parent link="palm"/>
    <child link="right_finger"/>
    <origin xyz="0 -0.045 -0.01"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.04" effort="0" velocity="0.2"/>
    <dynamics damping="5"/>
    <mimic joint="grip"/>
  </joint>

  <link name="right_finger">
    <inertial>
      <origin xyz="0 -0.005 -0.028"/>
      <mass value="0.04"/>
      <inertia ixx="1.6e-05" iyy="1.7e-05" izz="2e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <geometry><mesh filename="package://gripper/meshes/finger.obj" scale="0.001 -0.001 0.001"/></geometry>
    </collision>
  </link>
</robot>
