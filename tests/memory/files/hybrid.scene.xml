<pullback version="1">
  <option timestep="0.001" substeps="1"/>
  <domain cell="0.02"/>
  <hybrid name="worm" young="1e3" joints="pitch" bone_length="0.04" sampling="regular">
    <shape type="capsule" size="0.015" fromto="-0.04 0 0.02 0.04 0 0.02"/>
  </hybrid>
  <sph spacing="0.02" stiffness="1e3"><emitter size="0.01" pos="0 0 0.05" speed="1" duration="0.02"/></sph>
</pullback>
