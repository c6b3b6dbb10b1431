<pullback version="1" model="pins">
  <!-- A slab of rubber is clamped at one end, and its middle slides on a support that lifts it, only
       along z. Soft pins draw its free corners to targets, one up and one down, which twists it.
       Each pin's offset is an input, so a rollout can move them all. -->
  <option timestep="0.005"/>

  <fem name="slab" material="neohookean" young="3e5" poisson="0.35" density="400" damping_alpha="2"
       damping_beta="0.001" pos="0 0 0.8" rgba="0.55 0.4 0.85 1">
    <shape type="box" size="0.8 0.3 0.08" counts="8 4 1"/>
    <pin name="clamp" side="-x"/>
    <pin name="support" side="-z" type="box" size="0.01 0.01 1" pos="-0.2 0 0" axes="z"
         offset="0 0 0.03"/>
    <pin name="hands" near="0.8 -0.3 0.08  0.8 0.3 0.08" stiffness="1200"
         offset="0 0.1 -0.2  0 -0.1 0.5"/>
  </fem>
</pullback>
