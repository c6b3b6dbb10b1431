<pullback version="1" model="jelly with holes">
  <!-- Two bodies in the plane xz fall on the ground: a wedge of jelly with holes, which lands on a
       corner and tumbles, and a wheel of thin rubber, which spins away. -->
  <option timestep="0.002"/>

  <worldbody><geom name="ground" type="plane" size="0.6 0.2 0.1"/></worldbody>
  <coupling friction="0.6"/>

  <fem name="jelly" plane="xz" material="neohookean" bulk="8e4" shear="2.2e4" thickness="0.05"
       damping_beta="5e-4" spacing="0.016" pos="-0.16 0 0.17" euler="0 25 0" vel="0 0 -0.5"
       rgba="0.95 0.3 0.35 1">
    <polygon points="-0.12 -0.08  0.12 -0.08  0.12 0.02  0.05 0.09  -0.12 0.09">
      <hole radius="0.036" centre="-0.055 0.02"/>
      <hole points="0.02 -0.045  0.08 -0.045  0.08 0.005  0.05 0.035  0.02 0.035"/>
    </polygon>
  </fem>

  <fem name="wheel" plane="xz" assume="plane_stress" material="corotated" young="6e4" poisson="0.4"
       thickness="0.02" damping_beta="5e-4" spacing="0.016" pos="0.15 0 0.12" angvel="0 6 0"
       rgba="0.25 0.7 0.55 1">
    <circle radius="0.08"><hole radius="0.045"/></circle>
  </fem>
</pullback>
