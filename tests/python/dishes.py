"""Small scenes of particles, for the tests of replays, VTK series, the command and Python."""


def dish(*parts, cell=0.02, option='timestep="0.004"'):
    domain = f'<domain cell="{cell}" lower="-0.2 -0.2 0" upper="0.2 0.2 0.3"/>'
    return f'<pullback version="1"><option {option}/>{domain}{"".join(parts)}</pullback>'


def lump(name="dough", x=0, attributes='material="plastic" young="5e3" yield="200"', size=0.036):
    shape = f'<shape type="sphere" size="{size}" pos="{x} 0 0.04"/>'
    return f'<mpm name="{name}" vel="0 0 -0.5" {attributes}>{shape}</mpm>'


def slab(spacing, material='material="liquid" bulk="1e3"'):
    """0.2 by 0.2 by 0.1 m, and quick to sample."""
    shape = '<shape type="box" size="0.1 0.1 0.05" pos="0 0 0.06"/>'
    kind = f'{material} sampling="regular"'
    return f'<mpm name="water" {kind} spacing="{spacing}">{shape}</mpm>'


SNOW = lump("snow", 0.1, 'material="snow" young="5e3" rgba="1 0 0 1"')
MUSCLE = """<mpm name="arm" material="muscle" young="5e3">
  <shape type="box" size="0.02 0.02 0.02" pos="-0.1 0 0.03" group="left"/>
  <shape type="box" size="0.02 0.02 0.02" pos="-0.1 0.05 0.03"/>
</mpm>"""
JET = """<mpm name="jet" material="liquid" bulk="1e3">
  <emitter size="0.025" pos="0 0.1 0.2" direction="0 0 -1" speed="2" start="0.01" duration="0.06"/>
</mpm>"""
ROLLER = '<tool name="roller" type="capsule" size="0.02 0.05" pos="0 -0.1 0.2" euler="0 90 0"/>'
GOAL = """<target name="goal" matter="dough">
  <shape type="cylinder" size="0.06 0.01" pos="0 0 0.01"/>
</target>"""


def drop(kind, name="water", x=0, more=""):
    """A cube of 8 cm, of one solver's liquid."""
    own = {"sph": "", "pbd": 'material="liquid"', "mpm": 'material="liquid" sampling="regular"'}
    shape = f'<shape type="box" size="0.04 0.04 0.04" pos="{x} 0 0.06"/>'
    return f'<{kind} name="{name}" {own[kind]} spacing="0.01" {more}>{shape}</{kind}>'


def room(cells="12 10 8", more=""):
    """Smoke of 1.2 by 1 by 0.8 m, with a red and a green dye."""
    box = f'<smoke name="air" lower="0 0 0" upper="1.2 1 0.8" cells="{cells}">'
    dyes = '<dye name="red" rgba="1 0 0 1"/><dye name="green" rgba="0 1 0 1"/>'
    place = 'pos="0.3 0.5 0.2" direction="1 0 0" radius="0.15"'
    jet = f'<jet name="stack" dye="red" {place} emission="5" strength="5"/>'
    option = '<option timestep="0.02"/>'
    return f'<pullback version="1">{option}{box}{dyes}{jet}</smoke>{more}</pullback>'
