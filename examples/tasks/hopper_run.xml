<!-- From standing, the hopper is to run at 2.2 m/s. No gait is given: hopping is what comes out.
     With no control it falls, and no gradient leads from there to running, so the lookahead builds
     a first motion while it is still on its foot. -->
<task version="1" name="Hopper run">
  <scene file="../scenes/hopper.xml"/>
  <horizon duration="3"/>

  <variable entries="ctrl" knots="150" spline="hold"/>

  <cost name="speed" entries="sensordata[velocity.x]" target="2.2" weight="4" start="0.6"/>
  <cost name="height" entries="qpos[height]" lower="0.62" weight="100"/>
  <cost name="upright" entries="qpos[pitch]" weight="5"/>
  <cost name="posture" entries="qpos[hip],qpos[knee],qpos[ankle]"/>
  <cost name="effort" entries="ctrl"/>

  <search method="ilqr" lookahead="0.6" starts="6" iterations="40"/>
</task>
