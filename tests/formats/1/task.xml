<task version="1" name="Push">
  <scene file="cart.xml"/>
  <horizon duration="0.5"/>
  <variable entries="ctrl" guess="1"/>
  <cost name="miss" entries="qpos" target="0.2" final="true"/>
  <cost name="effort" entries="ctrl" weight="1e-4"/>
</task>
