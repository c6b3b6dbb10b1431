<pullback version="1" model="gripper">
  <!-- Two hinged fingers, which an equality ties together, close on a block of jelly while their
       palm rises. Friction alone lifts the block, and the motors feel its weight. -->
  <option timestep="0.01" integrator="implicitfast" coupler="ipc"/>
  <ipc distance="0.002" stiction_speed="0.002"/>

  <default>
    <geom rgba="0.4 0.45 0.55 1"/>
    <default class="finger">
      <joint damping="0.02" frictionloss="0.002" range="-10 25"/>
      <geom type="box" size="0.004 0.035 0.045" pos="0 0 -0.045" mass="0.02"/>
    </default>
  </default>

  <worldbody>
    <geom name="table" type="plane" size="0.3 0.2 0.1" rgba="0.8 0.8 0.8 1"/>
    <body name="palm" pos="0 0 0.1">
      <joint name="lift" type="slide" damping="60"/>
      <geom name="palm" type="capsule" fromto="-0.031 0 0 0.031 0 0" size="0.008" mass="0.1"/>
      <body name="left" pos="-0.031 0 0" childclass="finger">
        <joint name="left" axis="0 -1 0"/>
        <geom name="left"/>
      </body>
      <body name="right" pos="0.031 0 0" childclass="finger">
        <joint name="right" axis="0 1 0"/>
        <geom name="right"/>
      </body>
    </body>
  </worldbody>
  <coupling friction="0.9"/>
  <coupling geom="palm" enabled="false"/>

  <equality><joint joint1="left" joint2="right" solimp="0.999 0.999 0.001"/></equality>
  <actuator>
    <position name="lift" joint="lift" kp="40"/>
    <motor name="grip" joint="left" gear="0.3"/>
  </actuator>
  <set entries="ctrl" value="0.15 1"/>

  <fem name="jelly" material="neohookean" young="2e4" poisson="0.35" integrator="implicit"
       damping_alpha="0.5" damping_beta="0.002" pos="0.001 0.002 0.0268" euler="0 0 2" rgba="0.95 0.3 0.35 1">
    <shape type="box" size="0.022 0.022 0.025" counts="2 1 2"/>
  </fem>
</pullback>
