<!-- A steel plate with a bolt hole, a heater and four thermocouples, in still air. The heater's power
     comes from the log. -->
<pullback version="1" model="warm_plate">
  <option timestep="5"/>
  <heat name="plate" integrator="midpoint" spacing="0.004" conductivity="45" capacity="3.7e6"
        thickness="0.003" temperature="20">
    <polygon points="0 0  0.16 0  0.16 0.08  0 0.08">
      <hole centre="0.085 0.045" radius="0.015"/>
    </polygon>
    <spot name="heater" power="0" centre="0.035 0.04 0" width="0.008"/>
    <convection name="air" faces="2" coefficient="9" ambient="20"/>
    <probe name="a" pos="0.01 0.015 0"/>
    <probe name="b" pos="0.06 0.055 0"/>
    <probe name="c" pos="0.09 0.012 0"/>
    <probe name="d" pos="0.14 0.05 0"/>
  </heat>
</pullback>
