<!-- Fifty shapes of every convex type fall into a bin. Soft friction lets a loaded contact creep,
     which elliptic cones with a high impratio keep slow. -->
<mujoco model="heap">
  <option timestep="0.004" cone="elliptic" impratio="100"/>
  <default>
    <geom friction="0.8 0.005 0.002"/>
    <default class="wall"><geom type="box"/></default>
    <default class="brick"><geom type="box" size="0.05 0.04 0.03"/></default>
    <default class="can"><geom type="cylinder" size="0.04 0.045" condim="6"/></default>
    <default class="pill"><geom type="capsule" size="0.03 0.035" condim="6"/></default>
    <default class="egg"><geom type="ellipsoid" size="0.06 0.045 0.03" condim="6"/></default>
    <default class="ball"><geom type="sphere" size="0.04" condim="6"/></default>
    <default class="rock"><geom type="mesh" mesh="rock"/></default>
    <default class="wedge"><geom type="mesh" mesh="wedge"/></default>
  </default>
  <asset>
    <mesh name="rock" scale="0.01 0.01 0.01"
          vertex="6 0 1  -5 1 0  1 5 -1  0 -5 1  1 1 4  -1 0 -4  3 -3 -3  -3 3 3  4 3 2  -4 -3 -2"/>
    <mesh name="wedge" scale="0.01 0.01 0.01"
          vertex="-4 -4 -2  4 -4 -2  4 4 -2  -4 4 -2  0 -4 3  0 4 3"/>
  </asset>
  <worldbody>
    <geom name="floor" type="plane" size="2 2 0.1"/>
    <geom class="wall" size="0.05 0.35 0.3" pos="0.3 0 0.3"/>
    <geom class="wall" size="0.05 0.35 0.3" pos="-0.3 0 0.3"/>
    <geom class="wall" size="0.35 0.05 0.3" pos="0 0.3 0.3"/>
    <geom class="wall" size="0.35 0.05 0.3" pos="0 -0.3 0.3"/>
    <body pos="-0.161 -0.140 0.08" euler="16 65 30"><freejoint/><geom class="brick"/></body>
    <body pos="-0.000 -0.152 0.08" euler="166 97 53"><freejoint/><geom class="pill"/></body>
    <body pos="0.138 -0.164 0.08" euler="99 110 155"><freejoint/><geom class="egg"/></body>
    <body pos="-0.142 -0.015 0.08" euler="114 68 58"><freejoint/><geom class="can"/></body>
    <body pos="0.003 -0.012 0.08" euler="81 7 5"><freejoint/><geom class="rock"/></body>
    <body pos="0.136 0.001 0.08" euler="97 175 55"><freejoint/><geom class="wedge"/></body>
    <body pos="-0.136 0.157 0.08" euler="135 56 112"><freejoint/><geom class="ball"/></body>
    <body pos="0.013 0.152 0.08" euler="88 59 173"><freejoint/><geom class="brick"/></body>
    <body pos="0.142 0.149 0.08" euler="74 5 106"><freejoint/><geom class="pill"/></body>
    <body pos="-0.140 -0.148 0.22" euler="164 25 47"><freejoint/><geom class="egg"/></body>
    <body pos="0.004 -0.143 0.22" euler="75 30 85"><freejoint/><geom class="can"/></body>
    <body pos="0.162 -0.136 0.22" euler="128 108 129"><freejoint/><geom class="rock"/></body>
    <body pos="-0.140 0.005 0.22" euler="77 72 150"><freejoint/><geom class="wedge"/></body>
    <body pos="0.014 -0.000 0.22" euler="129 100 150"><freejoint/><geom class="ball"/></body>
    <body pos="0.161 -0.001 0.22" euler="103 106 170"><freejoint/><geom class="brick"/></body>
    <body pos="-0.160 0.151 0.22" euler="179 172 95"><freejoint/><geom class="pill"/></body>
    <body pos="-0.012 0.155 0.22" euler="27 41 133"><freejoint/><geom class="egg"/></body>
    <body pos="0.160 0.146 0.22" euler="7 120 11"><freejoint/><geom class="can"/></body>
    <body pos="-0.156 -0.140 0.36" euler="157 151 148"><freejoint/><geom class="rock"/></body>
    <body pos="-0.003 -0.160 0.36" euler="128 58 3"><freejoint/><geom class="wedge"/></body>
    <body pos="0.158 -0.149 0.36" euler="140 59 103"><freejoint/><geom class="ball"/></body>
    <body pos="-0.150 0.014 0.36" euler="147 90 117"><freejoint/><geom class="brick"/></body>
    <body pos="0.012 0.005 0.36" euler="155 1 98"><freejoint/><geom class="pill"/></body>
    <body pos="0.159 0.010 0.36" euler="131 33 132"><freejoint/><geom class="egg"/></body>
    <body pos="-0.142 0.141 0.36" euler="14 123 93"><freejoint/><geom class="can"/></body>
    <body pos="0.002 0.141 0.36" euler="129 105 124"><freejoint/><geom class="rock"/></body>
    <body pos="0.159 0.147 0.36" euler="0 137 138"><freejoint/><geom class="wedge"/></body>
    <body pos="-0.146 -0.147 0.50" euler="117 153 7"><freejoint/><geom class="ball"/></body>
    <body pos="0.009 -0.146 0.50" euler="140 149 46"><freejoint/><geom class="brick"/></body>
    <body pos="0.161 -0.141 0.50" euler="65 8 172"><freejoint/><geom class="pill"/></body>
    <body pos="-0.163 0.011 0.50" euler="115 3 71"><freejoint/><geom class="egg"/></body>
    <body pos="-0.008 -0.012 0.50" euler="159 47 88"><freejoint/><geom class="can"/></body>
    <body pos="0.144 -0.010 0.50" euler="65 135 43"><freejoint/><geom class="rock"/></body>
    <body pos="-0.145 0.154 0.50" euler="75 116 179"><freejoint/><geom class="wedge"/></body>
    <body pos="-0.005 0.149 0.50" euler="6 79 98"><freejoint/><geom class="ball"/></body>
    <body pos="0.145 0.159 0.50" euler="66 27 64"><freejoint/><geom class="brick"/></body>
    <body pos="-0.138 -0.150 0.64" euler="53 155 110"><freejoint/><geom class="pill"/></body>
    <body pos="0.010 -0.164 0.64" euler="4 101 37"><freejoint/><geom class="egg"/></body>
    <body pos="0.136 -0.136 0.64" euler="114 129 173"><freejoint/><geom class="can"/></body>
    <body pos="-0.152 0.010 0.64" euler="161 177 132"><freejoint/><geom class="rock"/></body>
    <body pos="-0.001 0.001 0.64" euler="7 101 172"><freejoint/><geom class="wedge"/></body>
    <body pos="0.152 -0.005 0.64" euler="161 109 15"><freejoint/><geom class="ball"/></body>
    <body pos="-0.143 0.139 0.64" euler="54 12 78"><freejoint/><geom class="brick"/></body>
    <body pos="-0.013 0.137 0.64" euler="76 40 106"><freejoint/><geom class="pill"/></body>
    <body pos="0.152 0.139 0.64" euler="143 9 151"><freejoint/><geom class="egg"/></body>
    <body pos="-0.140 -0.136 0.78" euler="145 117 43"><freejoint/><geom class="can"/></body>
    <body pos="0.010 -0.139 0.78" euler="159 130 9"><freejoint/><geom class="rock"/></body>
    <body pos="0.146 -0.155 0.78" euler="52 146 172"><freejoint/><geom class="wedge"/></body>
    <body pos="-0.138 0.003 0.78" euler="126 26 170"><freejoint/><geom class="ball"/></body>
    <body pos="-0.003 0.000 0.78" euler="4 83 156"><freejoint/><geom class="brick"/></body>
  </worldbody>
</mujoco>
