<task version="1" name="Humanoid gets up">
  <scene file="../scenes/humanoid.xml" keyframe="crouch"/>
  <horizon duration="2.4"/>

  <variable entries="ctrl" knots="80" spline="hold"/>

  <cost name="rise" entries="qpos" keyframe="stand" weight="1"/>
  <cost name="stand" entries="qpos" keyframe="stand" weight="30" from="1.2"/>
  <cost name="calm" entries="qvel" weight="0.1"/>
  <cost name="still" entries="qvel" weight="2" from="1.3"/>
  <cost name="effort" entries="ctrl" weight="1"/>

  <search method="ilqr" iterations="100"/>
</task>
