<!-- A torch warms a steel plate with a copper inlay and a water-cooled hole, in triangles. Move the
     torch with its input `torch.centre`. -->
<pullback version="1" model="heat_plate">
  <option timestep="5"/>
  <heat name="plate" integrator="midpoint" spacing="0.025" conductivity="50" capacity="3.8e6"
        thickness="0.004" temperature="293">
    <polygon points="0 0  0.6 0  0.6 0.3  0 0.3">
      <hole name="pipe" centre="0.45 0.15" radius="0.06"/>
    </polygon>
    <paint type="box" pos="0.27 0.15 0" size="0.1 0.04 0.01" conductivity="400" capacity="3.4e6"/>
    <fixed name="water" part="pipe" temperature="283"/>
    <convection name="air" faces="2" coefficient="10" ambient="293"/>
    <spot name="torch" power="300" centre="0.14 0.12 0" width="0.04" quadrature="gauss" points="3"/>
    <probe name="near" pos="0.15 0.2 0"/>
    <probe name="far" pos="0.56 0.04 0"/>
  </heat>
</pullback>
