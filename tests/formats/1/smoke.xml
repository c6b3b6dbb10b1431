<pullback version="1" model="smoke">
  <option timestep="0.02"/>
  <smoke name="air" cells="4 1 4" pressure="true">
    <jet name="stack" pos="0.4 0.5 0.3" radius="0.3" strength="1" emission="3"/>
  </smoke>
</pullback>
