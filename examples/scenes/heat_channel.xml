<!-- Water carries heat away from a heater, in quadratic quadrilaterals. An element's
     Peclet number is above 100, which takes the upwinding. -->
<pullback version="1" model="heat_channel">
  <option timestep="1"/>
  <heat name="water" basis="quadratic" integrator="midpoint" conductivity="0.6" capacity="4.2e6"
        thickness="0.01" vel="0.004 0 0" temperature="288">
    <rectangle size="0.4 0.15" counts="16 6" cells="quadrilaterals"/>
    <fixed name="inlet" side="-x" temperature="288"/>
    <spot name="heater" power="200" centre="-0.22 0.03 0" width="0.04" quadrature="boole"/>
    <probe name="outlet" pos="0.4 0.03 0"/>
  </heat>
</pullback>
