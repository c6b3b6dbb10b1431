<pullback version="1" model="net">
  <!-- A net that hangs from its four corners sags onto a ball, under a weight. -->
  <option timestep="0.002"/>

  <spring name="net" stiffness="60" damping="0.02" total_mass="0.2" links="shear bend"
          damping_alpha="1" pos="0 0 0.3" rgba="0.95 0.6 0.2 1">
    <rectangle size="0.2 0.2" counts="8 8" cells="quadrilaterals"/>
    <paint part="shear" stiffness="15"/>
    <paint part="bend" stiffness="2"/>
    <pin name="corners" near="-1 -1 0  1 -1 0  -1 1 0  1 1 0"/>
    <load name="weight" near="0.1 0.1 0" force="0 0 -0.5"/>
  </spring>

  <tool name="ball" type="sphere" size="0.08" pos="-0.04 -0.03 0.18" friction="0.3"/>
</pullback>
