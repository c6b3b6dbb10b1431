<!-- From servos that hold it straight, the crawler finds a gait that takes it as far as it can
     towards a goal that is out of its reach. The loss is on the skin, and only the bones are driven. -->
<task version="1" name="Learning to crawl">
  <scene file="../scenes/hybrid_crawler.xml">
    <option timestep="0.02" substeps="10"/>
  </scene>
  <horizon duration="1.5"/>

  <variable entries="ctrl" knots="26" guess="0"/>

  <cost name="distance" entries="skin.com[x]" target="1" final="true"/>

  <search method="adam" learning_rate="0.4" iterations="26"/>
</task>
