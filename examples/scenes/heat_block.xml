<!-- A steady block of tetrahedra: a chip in its base makes heat, a laser and the sun shine on
     it, and air cools it. Beside it a stirred tank, in lumped quadrilaterals, carries a warm patch. -->
<pullback version="1" model="heat_block">
  <option timestep="0.5"/>
  <heat name="block" integrator="steady" conductivity="15" capacity="3.9e6" temperature="293"
        per_element="conductivity">
    <shape type="box" size="0.2 0.15 0.075" counts="8 6 3"/>
    <source name="chip" type="box" pos="-0.1 0 -0.05" size="0.05 0.05 0.025" power_density="4e5"/>
    <spot name="laser" on="boundary" side="+z" power="150" centre="0.1 0.03 0.075" width="0.05"
          quadrature="monte_carlo" points="32" seed="1"/>
    <flux name="sun" side="-y" flux="800"/>
    <convection name="air" part="boundary" coefficient="20" ambient="293"/>
    <probe name="core" pos="-0.1 0.01 -0.04"/>
  </heat>
  <heat name="tank" pos="0.5 0 0" lumped="true" conductivity="60" capacity="4.2e6" thickness="0.1"
        angvel="0 0 0.05" temperature="310">
    <rectangle size="0.2 0.2" counts="14 14" cells="quadrilaterals"/>
    <paint type="sphere" pos="0.09 0 0" size="0.07" temperature="350"/>
    <fixed name="rim" part="boundary" temperature="310" per_vertex="true"/>
    <source name="reaction" power_density="1e4" per_vertex="true"/>
  </heat>
</pullback>
