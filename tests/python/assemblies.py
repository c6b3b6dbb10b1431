"""Scenes that are put together with <replicate> and <attach>, and the models that they attach."""

MODELS = {
    "finger.xml": """
        <mujoco model="finger">
          <compiler angle="radian" eulerseq="zyx" boundmass="0.2"/>
          <default>
            <geom type="capsule" size="0.01 0.03" friction="0.4" contype="0"/>
            <default class="knuckle">
              <joint axis="0 1 0" range="-1 1" damping="0.1" armature="0.01"/>
            </default>
          </default>
          <worldbody>
            <site name="mount"/>
            <frame name="palm" pos="0 0 0.2" childclass="knuckle">
              <body name="base" pos="0.1 0 0" euler="0.1 0.2 0.3">
                <joint name="base"/><geom name="base"/>
                <body name="tip" pos="0 0 0.08">
                  <joint name="tip"/><geom name="tip"/><site name="nail" pos="0.01 0 0.03"/>
                </body>
              </body>
            </frame>
          </worldbody>
          <contact><pair geom1="base" geom2="tip"/><exclude body1="base" body2="tip"/></contact>
          <tendon>
            <fixed name="curl"><joint joint="base" coef="1"/><joint joint="tip" coef="2"/></fixed>
            <spatial name="band" stiffness="3"><site site="mount"/><site site="nail"/></spatial>
          </tendon>
          <equality><joint name="link" joint1="tip" joint2="base"/></equality>
          <actuator><position name="curl" tendon="curl" timeconst="0.1"/></actuator>
          <sensor><framepos objtype="site" objname="nail"/><actuatorpos actuator="curl"/></sensor>
          <keyframe><key name="bent" qpos="0.3 0.4" qvel="1 2" act="0.5"/></keyframe>
        </mujoco>""",
    "hand.xml": """
        <mujoco model="hand">
          <asset><model file="finger.xml"/></asset>
          <default><geom density="500"/></default>
          <worldbody>
            <body name="wrist">
              <joint name="wrist"/><geom size="0.04"/>
              <attach model="finger" body="base" prefix="thumb/"/>
              <frame euler="0 0 90"><attach model="finger" body="base" prefix="index/"/></frame>
            </body>
          </worldbody>
          <actuator><motor name="wrist" joint="wrist"/></actuator>
        </mujoco>""",
}

HOST = """
    <asset><model name="digit" file="finger.xml"/><model file="hand.xml"/></asset>
    <default><geom friction="2"/><default class="stiff"><joint stiffness="5"/></default></default>
    <worldbody>
      <body name="first" pos="0 -1 0"><joint name="first"/><geom name="first" size="0.1"/></body>
      <frame pos="0 0 1" euler="0 30 0" childclass="stiff">{}</frame>
      <body name="last" pos="0 2 0"><joint name="last"/><geom size="0.1"/></body>
    </worldbody>
    <actuator><motor name="first" joint="first"/></actuator>
"""

ASSEMBLIES = {
    "an attached body": HOST.format('<attach model="digit" body="base" prefix="a"/>'),
    "an attached frame": HOST.format('<attach model="digit" frame="palm" prefix="a"/>'),
    "an attached world": HOST.format('<attach model="digit" prefix="a"/>'),
    "a world as a body": HOST.format('<attach model="digit" body="world" prefix="a"/>'),
    "nested attachments": HOST.format('<attach model="hand" body="wrist" prefix="left/"/>'),
    "replicated attachments": HOST.format(
        """<replicate count="3" euler="0 0 120" sep="-">
          <frame pos="0.3 0 0"><attach model="digit" body="base" prefix="a"/></frame>
        </replicate>"""
    ),
    "nested replicates": HOST.format(
        """<replicate count="2" offset="0.5 0 0" sep="-">
          <replicate count="10" offset="0 0.1 0" euler="5 10 15">
            <body name="bead"><joint name="bead"/><geom name="bead" size="0.02"/></body>
          </replicate>
          <site name="peg"/>
        </replicate>"""
    )
    + """
        <contact><pair geom1="bead" geom2="first"/></contact>
        <tendon>
          <fixed name="cord"><joint joint="bead" coef="1"/><joint joint="first" coef="1"/></fixed>
        </tendon>
        <equality><joint name="hold" joint1="bead"/></equality>
        <actuator><motor name="pull" tendon="cord"/><motor name="last" joint="last"/></actuator>
        <sensor><framepos objtype="site" objname="peg"/></sensor>""",
}
