<!-- Swings the pole up from hanging, with a motor too weak to lift it in one push, and ends
     upright and still over the middle of the rail. -->
<task version="1" name="Cart-pole swing-up">
  <scene file="../scenes/cartpole.xml"/>
  <horizon duration="3"/>

  <variable entries="ctrl"/>

  <cost name="upright" entries="qpos" target="0 3.14159265" weight="100" start="2.5"/>
  <cost name="still" entries="qvel" weight="10" start="2.5"/>
  <cost name="effort" entries="ctrl" weight="0.5"/>
  <cost name="smooth" entries="ctrl" derivative="1" weight="0.002"/>

  <search method="ilqr" starts="4"/>
</task>
