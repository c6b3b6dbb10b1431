<pullback version="1">
  <option integrator="implicitfast" cone="elliptic" density="1"/>
  <default><default class="rough"><geom friction="1.2" condim="6"/></default></default>
  <asset>
    <hfield name="hills" file="hills.png" size="1 1 0.01 0.1"/>
    <mesh name="corner" file="corner.obj" scale="0.1 0.1 0.1"/>
    <model name="swing" file="swing.scene.xml"/>
  </asset>
  <worldbody>
    <geom name="ground" type="hfield" hfield="hills"/>
    <body name="trunk" childclass="rough">
      <freejoint/>
      <geom name="trunk" type="mesh" mesh="corner"/>
      <site name="eye" pos="0 0 0.2" zaxis="0 0 -1"/>
      <body name="leg" pos="0.2 0 0.04" gravcomp="1">
        <joint name="hip" range="1 2" frictionloss="0.1"/>
        <geom name="leg" type="cylinder" size="0.05 0.05"/>
        <site name="knee"/>
      </body>
    </body>
    <body name="hand" mocap="true" pos="0.2 0 0.13"><geom type="box" size="0.05 0.05 0.05"/></body>
    <frame pos="0 0 1"><replicate count="2" offset="0 1 0"><attach model="swing" prefix="a"/></replicate></frame>
  </worldbody>
  <contact><pair geom1="trunk" geom2="leg"/><exclude body1="trunk" body2="hand"/></contact>
  <tendon><spatial name="cable" stiffness="1"><site site="eye"/><site site="knee"/></spatial></tendon>
  <equality><weld body1="leg" body2="hand"/></equality>
  <actuator><general tendon="cable" dyntype="filter"/></actuator>
  <sensor>
    <force site="knee"/><touch site="knee"/><rangefinder site="eye"/><subtreeangmom body="trunk"/>
    <distance geom1="trunk" geom2="leg" cutoff="1"/><contact geom1="ground" data="force"/>
  </sensor>
  <force name="gusts" type="turbulence" length="1" strength="1"/>
  <ghost name="goal" file="swing.scene.xml"/>
  <set entries="qvel[hip]" value="1"/>
</pullback>
