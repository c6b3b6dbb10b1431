<!-- From slack muscles, the walker finds a gait that takes it as far as it can towards a goal that
     is out of its reach. Its feet make the loss rough, which suits Adam. -->
<task version="1" name="Soft walker">
  <scene file="../scenes/walker.xml"/>
  <horizon duration="1.5"/>

  <variable entries="walker.activation" knots="31" lower="-0.3" upper="0.8"/>

  <cost name="distance" entries="walker.com[x]" target="1" final="true"/>

  <search method="adam" rate="0.3" iterations="20"/>
</task>
