"""Print the sag of a clamped strip of cloth over that of a plate, for docs/cloth.md."""

import pullback as pb

LATTICE = '<rectangle size="{half} 0.125" counts="{along} {across}" pos="{middle} 0 0"/>'
POLYGONS = """<polygon points="0 -0.125  1 -0.125  1 0.125  0 0.125" spacing="{cell}"/>
    <rectangle size="{clamp} 0.125" counts="1 {across}" pos="-{clamp} 0 0"/>"""


def sag(mesh: str, cells: int) -> float:
    cell = 1 / cells
    sizes = {"cell": cell, "half": (1 + cell) / 2, "middle": (1 - cell) / 2, "clamp": cell / 2}
    model = pb.loads(
        f"""<pullback version="1"><option gravity="0 0 -0.01"/>
          <cloth name="strip" integrator="static" young="1e6" bending_stiffness="2.5">
            {mesh.format(along=cells + 1, across=cells // 4, **sizes)}
            <pin type="box" size="1 1 1" pos="-0.999 0 0"/>
          </cloth>
        </pullback>"""
    )
    heights = pb.rollout(model, 1, observe=["strip.pos"])["strip.pos"][-1, :, 2]
    weight = model["strip.density"][0] * model["strip.thickness"][0] * 0.01
    return float(-heights[model["strip.rest"][:, 0] > 0.999].mean() / (weight / (8 * 2.5)))


if __name__ == "__main__":
    for name, mesh in (("`<rectangle>`", LATTICE), ("`<polygon>`", POLYGONS)):
        print("|", name, *(f"| {sag(mesh, cells):.3f}" for cells in (16, 32, 64)), "|")
