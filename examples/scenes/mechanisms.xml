<!-- A workshop of small machines, in a thick and moving fluid. Each shows one way to tie bodies
     together or to drive them. -->
<mujoco model="mechanisms">
  <option timestep="0.002" integrator="implicitfast" cone="elliptic" impratio="3" density="40"
          viscosity="0.05" wind="0.6 -0.3 0.1"/>

  <default>
    <joint axis="0 1 0" damping="0.02"/>
    <geom type="capsule" size="0.02" contype="0" conaffinity="0"/>
    <equality solref="0.03 0.9" solimp="0.8 0.95 0.02"/>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="3 3 0.1"/>

    <!-- A four-bar linkage, closed by a connect. Its motor is stronger than its gearbox. -->
    <body name="crank" pos="0 0 0.5">
      <joint name="crank" actuatorfrcrange="-0.2 0.2"/>
      <geom fromto="0 0 0 0.03 0 0.1"/>
      <body name="coupler" pos="0.03 0 0.1">
        <joint name="coupler"/>
        <geom fromto="0 0 0 0.3 0 0.1"/>
      </body>
    </body>
    <body name="rocker" pos="0.3 0 0.5">
      <joint name="rocker" springdamper="0.3 0.7"/>
      <geom fromto="0 0 0 0.03 0 0.2"/>
    </body>

    <!-- Two gears, one of which winds a spring through a belt. -->
    <body name="pinion" pos="0 0.5 0.5">
      <joint name="pinion"/>
      <geom type="cylinder" size="0.05 0.02" zaxis="0 1 0"/>
    </body>
    <body name="wheel" pos="0.15 0.5 0.5">
      <joint name="wheel"/>
      <geom type="cylinder" size="0.1 0.02" zaxis="0 1 0"/>
    </body>
    <body name="rack" pos="0.4 0.5 0.5">
      <joint name="rack" type="slide" axis="1 0 0"/>
      <geom type="box" size="0.1 0.02 0.02"/>
    </body>

    <!-- A hoist: a weight pulls its rope tight, and a counterweight hangs on a pulley. -->
    <site name="beam_left" pos="0 1 1"/>
    <site name="beam_right" pos="0.3 1 1"/>
    <body name="weight" pos="0.02 1.01 0.6">
      <freejoint/>
      <geom type="box" size="0.05 0.04 0.03"/>
      <site name="hook" pos="0.01 0 0.03"/>
    </body>
    <body name="counterweight" pos="0.32 1 0.6">
      <joint name="guide" type="slide" axis="0 0 1"/>
      <geom type="sphere" size="0.04"/>
      <site name="eye" pos="0 0 0.04"/>
    </body>

    <!-- A tool that follows a mocap handle through a weld. -->
    <body name="handle" mocap="true" pos="0 1.5 0.6" euler="0 10 20"/>
    <body name="tool" pos="0.02 1.5 0.55">
      <freejoint/>
      <geom type="box" size="0.06 0.03 0.02"/>
    </body>

    <!-- An arm whose motors carry most of its weight, steered in the frame of a target. -->
    <site name="target" pos="0.25 2.1 0.7" euler="10 0 30"/>
    <body name="upper_arm" pos="0 2 0.6" gravcomp="0.8">
      <joint name="shoulder" type="ball" actuatorgravcomp="true"/>
      <geom fromto="0 0 0 0.15 0 0"/>
      <body name="forearm" pos="0.15 0 0" gravcomp="0.9">
        <joint name="elbow"/>
        <geom fromto="0 0 0 0.12 0 0.05"/>
        <site name="hand" pos="0.12 0 0.05" euler="0 -20 10"/>
      </body>
    </body>

    <!-- A ball that a thruster rolls over the floor. -->
    <body name="ball" pos="0 2.5 0.0495">
      <freejoint/>
      <geom name="ball" type="sphere" size="0.05"/>
      <site name="thruster" pos="0 0.01 0.02" euler="0 80 15"/>
    </body>
  </worldbody>

  <contact>
    <pair geom1="floor" geom2="ball" condim="6" friction="0.9 0.7 0.01 0.002 0.003"
          solreffriction="0.04 1.1"/>
  </contact>

  <tendon>
    <spatial name="rope" range="0 0.86" margin="0.003" solimplimit="0.8 0.95 0.05" damping="0.5"
             frictionloss="0.05">
      <site site="hook"/>
      <site site="beam_left"/>
      <site site="beam_right"/>
      <pulley divisor="2"/>
      <site site="beam_right"/>
      <site site="eye"/>
    </spatial>
    <spatial name="bungee" stiffness="40" springlength="0.2 0.3" damping="2">
      <site site="beam_right"/>
      <site site="eye"/>
    </spatial>
    <fixed name="belt" frictionloss="2" solimpfriction="0.5 0.9 0.01">
      <joint joint="wheel" coef="0.1"/>
    </fixed>
    <fixed name="travel" stiffness="30" springlength="0.01">
      <joint joint="rack" coef="1"/>
    </fixed>
  </tendon>

  <equality>
    <connect name="pin" body1="coupler" body2="rocker" anchor="0.3 0 0.1"/>
    <joint name="teeth" joint1="wheel" joint2="pinion" polycoef="0 -0.5 0.02"/>
    <tendon name="belt" tendon1="travel" tendon2="belt"/>
    <weld name="grip" body1="handle" body2="tool" anchor="0.03 0 0" torquescale="0.2"/>
  </equality>

  <actuator>
    <general name="crank" joint="crank" dyntype="filter" dynprm="0.05" biastype="affine"
             biasprm="0.6"/>
    <position name="pinion" joint="pinion" kp="1" timeconst="0.04"/>
    <intvelocity name="elbow" joint="elbow" kp="0.5" actrange="0.1 0.3"/>
    <motor name="shoulder" jointinparent="shoulder" gear="0 0 0.05"/>
    <position name="reach" site="hand" refsite="target" gear="0 1 0 0 0 0.1" kp="4"/>
    <general name="thruster" site="thruster" gear="0 0 1" biastype="affine" biasprm="2"
             forcerange="-0.5 0.5"/>
    <motor name="winch" tendon="rope" gear="-0.5" ctrlrange="0.1 1"/>
  </actuator>
</mujoco>
