<!-- The arm pushes the box 27 cm to the green disc. It starts in the air, where the box's position
     has a gradient of zero, so two costs lead the fingertip behind the box and up to it. -->
<task version="1" name="Arm pushes a box">
  <scene file="../scenes/arm.xml"/>
  <horizon duration="3"/>

  <variable entries="ctrl" knots="31"/>

  <cost name="get behind" entries="sensordata[fingertip]" relative_to="qpos[box.?]"
        target="-0.03 -0.1 0" at="0.8" weight="10"/>
  <cost name="touch" entries="sensordata[fingertip]" relative_to="qpos[box.?]" start="1" end="2.5"
        weight="5"/>
  <cost name="goal" entries="qpos[box.x],qpos[box.y]" target="0.55 0.2" start="2.6" weight="1000"/>
  <cost name="rest" entries="qvel" start="2.7" weight="0.3"/>
  <cost name="smooth" entries="ctrl" derivative="1" weight="0.02"/>

  <search method="ilqr" starts="4" spread="0.02" softening="0.01" iterations="40"/>
</task>
