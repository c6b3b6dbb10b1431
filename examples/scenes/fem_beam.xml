<pullback version="1" model="implicit beam">
  <!-- A cantilever swings down under its weight and a sideways load at its tip, in steps that are
       far longer than an explicit solid could take. The third next to the wall is stiffer. -->
  <option timestep="0.01"/>

  <worldbody>
    <geom name="wall" type="box" size="0.05 0.3 0.3" pos="-0.05 0 1" contype="0" conaffinity="0"/>
  </worldbody>

  <fem name="beam" material="corotated" young="2e6" poisson="0.3" density="500" integrator="implicit"
       damping_alpha="0.3" damping_beta="0.002" pos="0.6 0 1" rgba="0.3 0.55 0.9 1">
    <shape type="box" size="0.6 0.08 0.07" counts="6 2 2"/>
    <paint type="box" size="0.2 0.1 0.1" pos="-0.4 0 0" young="4e6"/>
    <pin name="clamp" side="-x"/>
    <load name="tip" side="+x" force="0 -30 0"/>
  </fem>
</pullback>
