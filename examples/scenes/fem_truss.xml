<pullback version="1" model="bridge">
  <!-- A Warren truss of plastic rods takes a load at its middle, and rings. Lines share their
       joints, and each has its own section. One end is a hinge, and the other a roller. -->
  <option timestep="0.002"/>

  <truss name="bridge" plane="xz" young="5e8" density="1200" damping_alpha="2" damping_beta="1e-4"
         pos="0 0 1" rgba="0.3 0.6 0.5 1">
    <line name="deck" fromto="-3 0 0  3 0 0" counts="6" area="3e-4"/>
    <line name="top" fromto="-2.5 0 0.8  2.5 0 0.8" counts="5" area="4e-4"/>
    <line name="web" area="2e-4"
          points="-3 0 0  -2.5 0 0.8  -2 0 0  -1.5 0 0.8  -1 0 0  -0.5 0 0.8  0 0 0
                  0.5 0 0.8  1 0 0  1.5 0 0.8  2 0 0  2.5 0 0.8  3 0 0"/>
    <pin name="hinge" side="-x"/>
    <pin name="roller" side="+x" axes="z"/>
    <load name="cart" part="deck" near="0 0 0" force="0 0 -1500"/>
  </truss>
</pullback>
