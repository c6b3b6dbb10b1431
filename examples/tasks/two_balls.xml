<!-- One ball is pushed into another, which is to be at the origin after 1 s, for the least effort.
     The problem is from Zhong, Han and Brikis (arXiv 2207.05060). With ideal impacts the loss of
     this guess is 2.05914, and the least is 1.396542. -->
<task version="1" name="Two balls">
  <scene file="../scenes/two_balls.xml"/>
  <horizon duration="1"/>

  <variable entries="ctrl" guess="3 3"/>

  <cost name="miss" entries="qpos[ball]" final="true"/>
  <cost name="effort" entries="ctrl" weight="0.1"/>
</task>
