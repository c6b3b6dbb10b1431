<!-- A steady aluminium pin fin of 5 mm diameter on a hot wall, in quadratic segments. Air cools its
     side and its tip. Fin theory gives 2.138 W through the base. -->
<pullback version="1" model="heat_fin">
  <option timestep="1"/>
  <heat name="fin" integrator="steady" basis="quadratic" conductivity="200" capacity="2.4e6"
        area="1.9635e-5" temperature="293">
    <line fromto="0 0 0  0.15 0 0" counts="8"/>
    <fixed name="base" side="-x" temperature="353"/>
    <convection name="air" perimeter="0.015708" coefficient="25" ambient="293"/>
    <convection name="end" side="+x" coefficient="25" ambient="293"/>
    <probe name="middle" pos="0.07 0 0"/>
    <probe name="tip" pos="0.15 0 0"/>
  </heat>
</pullback>
