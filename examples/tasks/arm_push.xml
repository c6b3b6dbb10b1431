<task version="1" name="Arm pushes a box">
  <scene file="../scenes/arm.xml"/>
  <horizon duration="3"/>

  <variable entries="ctrl" knots="31"/>

  <cost name="get behind" entries="site_xpos[fingertip]" relative_to="qpos[box.x],qpos[box.y],qpos[box.z]"
        target="-0.03 -0.1 0" at="0.8" weight="10"/>
  <cost name="touch" entries="site_xpos[fingertip]" relative_to="qpos[box.x],qpos[box.y],qpos[box.z]"
        from="1" to="2.5" weight="5"/>
  <cost name="goal" entries="qpos[box.x],qpos[box.y]" target="0.55 0.2" from="2.6" weight="300"/>
  <cost name="rest" entries="qvel" from="2.7" weight="0.3"/>
  <cost name="smooth" entries="ctrl" derivative="1" weight="0.02"/>

  <search method="ilqr"/>
</task>
