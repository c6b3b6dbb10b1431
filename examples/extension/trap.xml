<pullback version="1" model="trap">
  <!-- A charged bead circles in a Penning trap. -->
  <option timestep="0.002" gravity="0 0 0"/>

  <worldbody>
    <body name="bead" pos="0.1 0 0.05"><freejoint/><geom size="0.01"/></body>
  </worldbody>

  <force name="trap" type="penning" axial="4" cyclotron="0 0 10"/>
</pullback>
