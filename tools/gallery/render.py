"""Draw the contact sheets of the README and docs/gallery.md from the replays of `pullback run`.

    python tools/gallery/render.py [SHEET...]

It needs Chromium. The command is $PULLBACK_COMMAND, or the `pullback` on PATH.
"""

import base64
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "python"))

from browser import Browser  # noqa: E402

COLUMNS = 4
WIDTH, HEIGHT = 240, 180  # [pixels] of one picture, which is drawn at twice that
GAP = 4

# Each scene, and the time [s] at which it is shown.
# fmt: off
SHEETS: dict[str, dict[str, float]] = {
    "banner": {"quadruped": 0.2, "mpm_jelly": 0.3, "sph_dam": 0.25, "fem_beam": 0.2},
    "rigid": {
        "quadruped": 0.2, "humanoid": 0.1, "hopper": 0.1, "arm": 0.1,
        "heap": 1.5, "terrain": 1, "pick": 0.1, "sensor_rays": 0.3,
    },
    "particles": {
        "mpm_jelly": 0.3, "mpm_snow": 0.2, "mpm_sand": 0.3, "mpm_cut": 0.5,
        "mpm_muscle": 0.3, "mpm_pour": 0.5, "sph_dam": 0.25, "sph_pour": 0.4,
        "pbd_liquid": 0.3, "pbd_grains": 0.8, "smoke_plume": 3, "smoke_tunnel": 2,
    },
    "meshes": {
        "fem_beam": 0.2, "fem_bracket": 0.1, "fem_muscle": 0.3, "fem_cloth": 0.4,
        "fem_truss": 0.1, "fem_pins": 0.4, "spring_net": 0.5, "spring_tensegrity": 0.3,
        "pbd_flag": 1, "pbd_drape": 0.4, "heat_plate": 300, "heat_channel": 200,
    },
    "coupled": {
        "coupled_rigid_mpm": 0.4, "coupled_rigid_sph": 0.4, "coupled_rigid_pbd": 0.5,
        "coupled_attachment": 0.4, "coupled_mpm_pbd": 0.3, "coupled_fem_mpm": 0.3,
        "coupled_three": 0.3, "hybrid_starfish": 0.4, "sap_grasp": 0.6, "ipc_gripper": 0.6,
        "ipc_drape": 0.6, "ipc_roller": 0.8,
    },
}
# fmt: on

SHOW_THE_END_ALONE = """(async () => {
    let slider; // a page unpacks its data after it has loaded
    while (!(slider = document.querySelector('[aria-label="Time"]')))
        await new Promise(requestAnimationFrame);
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input"));
    [...document.querySelectorAll("button")].find((e) => e.textContent === "Path")?.click();
    for (const note of document.querySelectorAll(".stage > :not(canvas)")) note.remove();
    const stage = document.querySelector(".stage");
    Object.assign(stage.style, {position: "fixed", inset: 0, height: "100vh", zIndex: 9});
})()"""

STYLE = f"""
body {{ margin: 0; display: grid; grid: auto-flow {HEIGHT}px / repeat({COLUMNS}, {WIDTH}px);
       gap: {GAP}px; font: 13px sans-serif }}
div {{ background-size: cover }}
span {{ display: inline-block; padding: 2px 6px; background: white }}
"""


def capture(browser: Browser, **settings: object) -> str:
    """The window, in base 64."""
    return str(browser.send("Page.captureScreenshot", **settings)["data"])


def draw_scene(browser: Browser, scene: str, seconds: float, folder: Path) -> str:
    page = folder / "replay.html"
    command = [os.environ.get("PULLBACK_COMMAND", "pullback"), "run"]
    command += [f"{ROOT}/examples/scenes/{scene}.xml", f"--duration={seconds}", f"--report={page}"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    browser.open(page, 2 * WIDTH, 2 * HEIGHT)
    browser.run(SHOW_THE_END_ALONE)
    browser.settle()
    return capture(browser)


def draw_sheet(browser: Browser, scenes: dict[str, float], folder: Path) -> bytes:
    cells = []
    for scene, seconds in scenes.items():
        picture = f"url(data:image/png;base64,{draw_scene(browser, scene, seconds, folder)})"
        cells.append(f'<div style="background-image: {picture}"><span>{scene}</span></div>')
    page = folder / "sheet.html"
    page.write_text(f"<!doctype html><style>{STYLE}</style>{''.join(cells)}", encoding="utf-8")
    rows = -(-len(scenes) // COLUMNS)
    browser.open(page, COLUMNS * (WIDTH + GAP) - GAP, rows * (HEIGHT + GAP) - GAP)
    return base64.b64decode(capture(browser, format="jpeg", quality=88))


def main(names: list[str]) -> int:
    if not set(names) <= set(SHEETS):
        print(__doc__, "The sheets are:", *SHEETS, file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as place:
        browser = Browser(Path(place, "profile"))
        try:
            for name in names or SHEETS:
                picture = draw_sheet(browser, SHEETS[name], Path(place))
                (ROOT / "docs" / "gallery" / f"{name}.jpg").write_bytes(picture)
        finally:
            browser.close()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
