<task version="1" name="Hopper run">
  <scene file="../scenes/hopper.xml"/>
  <horizon duration="3"/>

  <variable entries="ctrl" knots="150" spline="hold"/>

  <cost name="speed" entries="sensordata[velocity.x]" target="2" weight="2" from="0.6"/>
  <cost name="height" entries="qpos[height]" lower="0.62" weight="100"/>
  <cost name="upright" entries="qpos[pitch]" weight="5"/>
  <cost name="posture" entries="qpos[hip],qpos[knee],qpos[ankle]" weight="1"/>
  <cost name="effort" entries="ctrl" weight="1"/>

  <search method="ilqr" starts="4"/>
</task>
