<!-- From slack muscles, the walker finds a gait that takes it as far as it can towards a goal that
     is out of its reach. Its feet make the loss rough, which suits Adam. -->
<task version="1" name="Learning to walk">
  <scene file="../scenes/walker.xml"/>
  <horizon duration="2"/>

  <variable entries="walker.activation" knots="41" lower="-0.2" upper="0.6"/>

  <cost name="distance" entries="walker.com[x]" target="1" final="true"/>

  <search method="adam" learning_rate="0.3" iterations="24"/>
</task>
