<!-- From a deep crouch, with its hips below its knees, the humanoid rises and then stands still for
     the last second. The guess is no torque at all, with which it collapses. -->
<task version="1" name="Humanoid gets up">
  <scene file="../scenes/humanoid.xml" keyframe="crouch"/>
  <horizon duration="2.4"/>

  <variable entries="ctrl" knots="80" spline="hold"/>

  <cost name="rise" entries="qpos" keyframe="stand"/>
  <cost name="balance" entries="sensordata[centre.x],sensordata[centre.y]" target="0.05 0"
        weight="300"/>
  <cost name="feet" entries="sensordata[*_foot.?]" keyframe="crouch" weight="300"/>
  <cost name="calm" entries="qvel" weight="0.1"/>
  <cost name="stand" entries="qpos" keyframe="stand" weight="30" start="1.2"/>
  <cost name="still" entries="qvel" weight="2" start="1.3"/>
  <cost name="effort" entries="ctrl"/>

  <search method="ilqr" lookahead="0.5" starts="2" spread="0.02" iterations="30"/>
</task>
