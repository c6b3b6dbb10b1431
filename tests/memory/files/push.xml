<task version="1">
  <scene file="swing.scene.xml"/>
  <horizon steps="4"/>
  <variable entries="ctrl"/>
  <cost entries="qpos" keyframe="raised" final="true"/>
  <cost entries="qpos" file="swing.csv" weight="0.1"/>
  <cost entries="ctrl" derivative="1" weight="1e-6"/>
</task>
