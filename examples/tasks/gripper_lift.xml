<!-- A gripper closes on a soft block for 0.1 s, and then rises at a = 2 m/s^2. The least force that
     holds the block is m (g + a) / 2 mu = 0.63 N, and the search starts from eight times that. -->
<task version="1" name="The lightest grip">
  <scene file="../scenes/pinch.xml">
    <set entries="ctrl[lift]" value="0 0 0.2 0.4 0.6 0.8"/>
  </scene>
  <horizon duration="0.5"/>

  <variable entries="ctrl[grip]" knots="1" spline="hold" guess="5" scale="1"/>

  <cost name="force" entries="ctrl[grip]"/>

  <!-- These two look while the fingers still touch a block that they will lose, so they have a
       slope for any force that is too low: the second where the block does not leave the table. -->
  <cost name="slip" entries="block.com_vel[z]" relative_to="qvel[lift]" at="0.25" weight="1000"
        huber="0.001"/>
  <cost name="table's load" entries="xfrc_coupling[table][2]" at="0.25" weight="2000"
        huber="0.001"/>

  <search iterations="40"/>
</task>
