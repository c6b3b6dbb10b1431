<pullback version="1">
  <option timestep="0.01"/>
  <smoke name="air" cells="4 4 4" walls="open" control="2">
    <dye name="soot"><shape size="0.4" pos="0.5 0.5 0.5"/></dye>
    <jet name="jet" pos="0.5 0.5 0.4" radius="0.4" strength="1" dye="soot" emission="1"/>
  </smoke>
  <tool name="ball" size="0.3" pos="0.4 0.5 0.8"/>
  <heat name="plate" basis="quadratic" vel="1 0 0">
    <rectangle size="0.1" counts="1 1" cells="quadrilaterals"/>
    <fixed side="-x" temperature="1"/><convection side="+x" coefficient="1" ambient="0"/>
    <spot power="1" centre="0 0 0" width="0.1"/><probe name="middle" pos="0 0 0"/>
  </heat>
  <heat name="rod" integrator="steady"><line fromto="0 0 0 1 0 0" counts="2"/><fixed side="-x" temperature="1"/></heat>
</pullback>
