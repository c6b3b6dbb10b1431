<!-- The quadruped jumps half a metre forward, and lands turned by a quarter to its left. The task
     gives only the height of the jump and the pose to land in. -->
<task version="1" name="Quadruped jumps and turns">
  <scene file="../scenes/quadruped.xml" keyframe="stand"/>
  <horizon duration="1.4"/>

  <variable entries="ctrl" knots="29"/>

  <cost name="apex" entries="qpos[base.z]" target="0.7" at="0.6" weight="20"/>
  <cost name="land" entries="qpos[base]" target="0.5 0 0.31  1 0 0 1" start="1" weight="20"/>
  <cost name="posture" entries="qpos[front_*],qpos[hind_*]" weight="0.3"/>
  <cost name="still" entries="qvel" final="true" weight="0.1"/>
  <cost name="smooth" entries="ctrl" derivative="1" weight="0.002"/>

  <search method="ilqr" iterations="30"/>
</task>
