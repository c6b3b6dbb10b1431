<pullback version="1" model="grasp">
  <!-- Point contact under SAP. Two fingers, which an equality ties together, close on a soft block,
       and the hand lifts it off the table until it meets its joint's limit. The fingers are thinner
       than the block's elements, and cannot pass between their vertices. -->
  <option timestep="0.005" coupler="sap"/>
  <sap surface_stiffness="3e6" dissipation_time="0.02" sigma="0.01"/>

  <worldbody>
    <geom name="table" type="plane" size="0.2 0.2 0.01" rgba="0.6 0.45 0.3 1"/>
    <body name="hand" pos="0 0 0.065" gravcomp="1">
      <joint name="lift" type="slide" axis="0 0 1" range="0 0.04" damping="15"/>
      <geom name="palm" type="box" size="0.035 0.012 0.005" contype="0" conaffinity="0"
            rgba="0.4 0.45 0.5 1"/>
      <body name="left" pos="-0.025 0.003 0">
        <joint name="left" type="slide" axis="1 0 0" damping="5"/>
        <geom name="left" type="capsule" size="0.005" fromto="0 0 0 0 0 -0.052" rgba="0.3 0.5 0.8 1"/>
      </body>
      <body name="right" pos="0.025 0.004 0">
        <joint name="right" type="slide" axis="-1 0 0" damping="5"/>
        <geom name="right" type="capsule" size="0.005" fromto="0 0 0 0 0 -0.052" rgba="0.3 0.5 0.8 1"/>
      </body>
    </body>
  </worldbody>

  <equality>
    <joint name="gear" joint1="left" joint2="right" solimp="0.999 0.999 0.001"/>
  </equality>

  <actuator>
    <motor name="grip" joint="left"/>
    <motor name="lift" joint="lift"/>
  </actuator>
  <set entries="ctrl" value="1.2 2"/>

  <fem name="block" material="corotated" integrator="implicit" young="3e4" poisson="0.3"
       damping_beta="0.005" rgba="0.93 0.8 0.55 1">
    <shape type="box" size="0.02 0.02 0.02" pos="0 0 0.02" counts="2 2 2"/>
  </fem>

  <coupling friction="0.65"/>
</pullback>
