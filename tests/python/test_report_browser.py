"""Reports in headless Chromium."""

import json

import numpy as np
import pytest
from browser import CHROMIUM, Browser
from command import CARTPOLE, pullback, write_scene
from dishes import GOAL, JET, ROLLER, dish, drop, lump, room
from pages import ODD_NAMES, RECORDS, odd_scene, pack

import pullback as pb

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

# The canvas as 64 by 48 pixels.
PIXELS = """{
    const small = new OffscreenCanvas(64, 48).getContext("2d", {willReadFrequently: true});
    small.drawImage(document.querySelector("canvas"), 0, 0, 64, 48);
    [...small.getImageData(0, 0, 64, 48).data];
}"""
NO_WEBGL = """<script>{
    const own = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "2d" ? own.call(this, kind) : null;
    };
}</script>"""
SMALL = {"width": 360, "height": 300}


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def browser(chromium):
    """Fails the test if its last page complained, or asked for anything but itself."""
    yield chromium
    assert chromium.complaints == []
    assert len([url for url in chromium.requests if not url.startswith(("data:", "about:"))]) == 1


@pytest.fixture(scope="module")
def swings():
    model = pb.load(CARTPOLE)
    starts = [0, 0.2], [0.3, 2]
    return pb.replay(model, *(pb.rollout(model, steps=150, values={"qpos": q}) for q in starts))


def picture(browser):
    return np.reshape(browser.run(PIXELS), (48, 64, 4))[..., :3]


def open_unpacked(browser, folder, replay, head=""):
    (folder / "page.html").write_text(replay.html.replace("<body>", "<body>" + head))
    browser.open(folder / "page.html", **SMALL)
    while not browser.each("canvas") and not browser.complaints:
        browser.settle()  # bulk data is unpacked after the page has loaded


def count_of(browser, channel):
    """The pixels that are mostly red, green or blue."""
    pixels = picture(browser)
    return np.count_nonzero(pixels[..., channel] - np.delete(pixels, channel, 2).max(2) > 60)


def differ(first, second):
    return np.count_nonzero(np.abs(first - second).max(axis=2) > 12) > 8


def blue_columns(pixels):
    """Where the cart is."""
    return np.nonzero(pixels[..., 2] - pixels[..., 0] > 60)[1]


def test_every_control_changes_the_picture(browser, swings, tmp_path):
    swings.save(tmp_path / "page.html")
    browser.open(tmp_path / "page.html", **SMALL)
    assert "WebGL" not in browser.each(".hint")[0]
    first = last = picture(browser)
    assert len(blue_columns(first)) > 2
    for action in (
        lambda: browser.enter("Time", 0.6),
        lambda: browser.press("before"),
        lambda: browser.press("after"),
        lambda: browser.press("Side by side"),
        lambda: browser.press("Overlay"),
        lambda: browser.drag(".stage", (0.5, 0.5), (0.7, 0.6)),
        lambda: browser.drag(".stage", (0.5, 0.5), (0.6, 0.5), modifiers=8),  # Shift
        lambda: browser.send(
            "Input.dispatchMouseEvent", type="mouseWheel", x=99, y=99, deltaX=0, deltaY=-200
        ),
        lambda: browser.enter("Camera", "Follow"),
    ):
        action()
        browser.settle()
        last, before = picture(browser), last
        assert differ(last, before), action.__code__.co_firstlineno
    browser.enter("Camera", "Fixed camera")
    browser.press("Reset the view")
    browser.enter("Time", 0)
    assert not differ(picture(browser), first)

    browser.press("Play")
    while browser.each("input", "e.valueAsNumber")[0] < 0.3:
        browser.settle()
    browser.press("Pause")
    paused = browser.each("input", "e.valueAsNumber")
    assert differ(picture(browser), first)
    browser.settle()
    assert browser.each("input", "e.valueAsNumber") == paused


def test_without_webgl_there_are_outlines(browser, swings, tmp_path):
    (tmp_path / "page.html").write_text(swings.html.replace("<body>", "<body>" + NO_WEBGL))
    browser.open(tmp_path / "page.html", **SMALL, dark=True)
    first = picture(browser)
    assert "no WebGL" in browser.each(".hint")[0] and len(blue_columns(first)) > 2
    assert np.median(first) < 60
    browser.enter("Time", 0.6)
    assert differ(picture(browser), first)


@pytest.mark.parametrize("head", ["", NO_WEBGL], ids=["webgl", "outlines"])
def test_particles_are_drawn_once_they_are_out(browser, tmp_path, head):
    model = pb.loads(dish(lump(attributes='young="5e3" rgba="0 1 0 1"'), JET, ROLLER, GOAL))
    out = pb.rollout(model, 16, every=4)
    open_unpacked(browser, tmp_path, pb.replay(model, out), head)

    def green_count(pixels):
        return np.count_nonzero(pixels[..., 1] - pixels[..., 0] > 80)

    first = picture(browser)
    assert green_count(first) > 10 and len(blue_columns(first)) == 0
    count = len(model["dough.pos"]) + len(model["jet.pos"])
    assert browser.each(".hint")[0].rstrip(".").endswith(f"; {count} particles")
    browser.enter("Time", 0.06)
    assert len(blue_columns(picture(browser))) > 10
    if head:
        return
    decoded = browser.run("[...stock.cloud[0].parts[2].levels]")
    np.testing.assert_allclose(np.corrcoef(decoded, out["dough.pos"][..., 2].ravel()), 1, 1e-5)
    browser.enter("Colours", "Speed")
    shaded = picture(browser)
    assert green_count(shaded) < 10 and "m/s" in browser.each(".key")[0]
    browser.press("Targets")
    assert differ(picture(browser), shaded)


@pytest.mark.parametrize("head", ["", NO_WEBGL], ids=["webgl", "outlines"])
def test_a_planar_mesh_is_faced_and_coloured(browser, tmp_path, head):
    model = pb.loads("""<pullback version="1"><fem name="bar" plane="yz" rgba="0 1 0 1">
        <rectangle size="0.1 0.05" counts="8 4"/><pin side="-y"/></fem></pullback>""")
    rows = model["bar.rest"] * [[[1, 1, 1]], [[1, 1.01, 1]]]
    open_unpacked(browser, tmp_path, pb.replay(model, {"bar.pos": rows}, times=[0, 1]), head)

    def share(channel):
        pixels = picture(browser)
        return np.mean(pixels[..., channel] - pixels[..., channel - 1] > 60)

    assert share(2) > 0.25 and browser.each(".key")[0].endswith(" kPa")
    browser.enter("Time", 1)
    assert share(0) > 0.25
    if head:
        return
    browser.enter("Colours", "Body colours")
    true_size = picture(browser)
    assert share(1) > 0.25 and browser.each(".key") == []
    browser.enter("Displacements", "Magnified \u00d730")
    assert differ(picture(browser), true_size)


def test_replays_in_a_notebook_keep_apart(browser, swings, tmp_path):
    probe = """<script>onerror = (error) => parent.postMessage(error, "*");
        const waiting = setInterval(() => {
            const canvas = document.querySelector("canvas");
            if (!canvas) return;
            clearInterval(waiting);
            parent.postMessage([origin, canvas.toDataURL().length > 5000], "*");
        }, 20);</script>"""
    cell = swings._repr_html_().replace("<body>", "<body>" + probe.replace('"', "&quot;"))
    listener = """<script>const told = [];
        const both = new Promise((done) =>
            onmessage = ({data}) => told.push(data) > 1 && done(told));
        </script><style>iframe { height: 220px !important }</style>"""
    (tmp_path / "page.html").write_text(f"<!DOCTYPE html>{listener}{cell}{cell}")
    browser.open(tmp_path / "page.html", 500, 480)
    assert browser.run("both") == [["null", True]] * 2
    assert browser.run("typeof buildPage") == "undefined"


def test_plots_and_the_replay_share_their_time_and_names_stay_text(browser, tmp_path):
    pullback("run", write_scene(tmp_path, odd_scene()), "--report", tmp_path / "page.html")
    browser.open(tmp_path / "page.html", 360, 600)
    assert browser.run("document.title") == browser.each("h1")[0] == "</title></script>"
    assert browser.each(".plot h3", "e.firstChild.data") == ODD_NAMES * 2
    assert browser.each("[aria-label=Camera] option")[2:] == [f"Follow {n}" for n in ODD_NAMES]
    assert browser.run("[document.scripts.length, document.images.length]") == [2, 0]
    assert browser.run("document.documentElement.scrollWidth") == 360

    cursors = browser.each(".cursor", "e.style.transform")
    browser.drag("section:last-of-type .area", (0.6, 0.2), (0.6, 0.2))
    assert 0.4 < browser.each("input", "e.valueAsNumber")[0] < 0.7
    assert not set(cursors) & set(browser.each(".cursor", "e.style.transform"))
    assert browser.each(".docked canvas", "e.width > 0") == [True]
    browser.press("Close")
    lines = browser.each(".area > svg .series", "e.getAttribute('d')")
    browser.drag(".area", (0.4, 0.5), (0.7, 0.5))
    zoomed = browser.each(".area > svg .series", "e.getAttribute('d')")
    assert [a != b for a, b in zip(lines, zoomed, strict=True)] == [True] * 7 + [False] * 7


def odd_records():
    """Items with every mix of numbers that are hard to draw."""
    numbers = [np.nan, np.inf, -np.inf, 0, -1, 5e-324, 1.7e308, -1.7e308, 1, 1 + 2e-16]
    yield {"kind": "page", "job": "test", "version": "0"}
    yield {"kind": "table", "headings": ["value"]}
    yield {"kind": "estimates"}
    yield {"kind": "matrix", "labels": list("abc"), "entries": pack(numbers[:9]), "count": 3}
    for a in numbers:
        yield {"kind": "cell", "value": a}
        yield {"kind": "figure", "value": a}
        yield from ({"kind": "estimate", "value": a, "error": abs(b), "start": b} for b in numbers)
    finite = [number for number in numbers if not np.isinf(number)]
    pairs = [(a, b) for i, a in enumerate(finite) for b in finite[i:]]
    for index, pair in enumerate([(), *pairs]):
        x = sorted(number for number in pair if not np.isnan(number))
        yield {"kind": "trace", "x": pack(x), "y": pack(pair[: len(x)])}
        for is_log in {False, all(number > 0 for number in pair)}:
            yield {"kind": "plot", "xIsLog": is_log, "yIsLog": is_log}
            yield {"kind": "series", "trace": index, "style": "marked"}


def test_no_number_breaks_a_page(browser, swings, tmp_path):
    present = ({k: v for k, v in record.items() if v == v} for record in odd_records())
    lines = "".join(json.dumps(record).replace("Infinity", "1e999") + "\n" for record in present)
    (tmp_path / "page.html").write_text(RECORDS.sub(lambda _: lines, swings.html))
    browser.open(tmp_path / "page.html", **SMALL)
    browser.run("document.querySelector('.more').click()")
    browser.press("value")
    in_ascii = r"e.textContent.replaceAll('\u2212', '-').replace('\u2013', 'none')"
    figures = browser.each(".figure .value", in_ascii)
    assert figures[:6] == ["none", "∞", "-∞", "0", "-1", "4.941e-324"]
    assert browser.each(".table:not(.estimates) td", in_ascii)[:3] == ["-∞", "-1.7e308", "-1"]
    assert min(browser.each(".area > svg", "e.children.length")) > 2
    shown = browser.each("main", "e.innerHTML")[0]
    assert not [word for word in ("NaN", "Infinity", "undefined") if word in shown]


def test_rows_that_are_not_finite_are_left_out_with_a_note(browser, tmp_path):
    model = pb.load(CARTPOLE)
    rows = np.array([[0, 0], [np.nan, 0], [0.1, 1], [0, np.inf], [1e30, 0]])
    lost = np.full((2, 2), np.nan)
    pb.replay(model, {"qpos": lost}, {"qpos": rows}).save(tmp_path / "page.html")
    browser.open(tmp_path / "page.html", 360, 420)
    assert ["are left out" in note for note in browser.each(".note")] == [True, True]
    assert len(blue_columns(picture(browser))) > 2


def job_words(job, folder):
    scene = write_scene(folder, odd_scene())
    if job == "gradcheck":
        return scene, "--steps", 10
    if job == "identify":
        logs = [folder / f"{name}.csv" for name in ("<b>", "b")]
        for log in logs:
            pullback("run", scene, "--steps", 30, "--set", "gravity=0,0,-8", "--output", log)
        return scene, "--data", *logs, "--fit", "dof_damping", "gravity[z]"
    (folder / "task.xml").write_text("""<task version="1"><scene file="scene.xml"/>
        <horizon steps="30"/><variable entries="ctrl"/><cost name="&lt;/script>" entries="qpos"/>
        <search iterations="5"/></task>""")
    return (folder / "task.xml",)


@pytest.mark.parametrize("job", ["gradcheck", "identify", "optimize"])
def test_each_job_writes_a_report_that_draws(browser, tmp_path, job):
    pullback(job, *job_words(job, tmp_path), "--report", tmp_path / "page.html")
    browser.open(tmp_path / "page.html", 360, 400)
    for _ in range(2):  # before and after another choice, where there is one
        browser.run("document.querySelector('.stage').scrollIntoView()")
        browser.settle()
        assert len(blue_columns(picture(browser))) > 2
        assert len(browser.each(".area > svg .series")) > 3 and len(browser.each("td")) > 2
        browser.run("document.querySelector('.choices button:last-child')?.click()")
    assert browser.run("[document.scripts.length, document.images.length]") == [2, 0]
    assert browser.run("document.documentElement.scrollWidth") == 360


def test_a_moving_cup_does_not_hide_its_liquid(browser, tmp_path):
    walls = "".join(
        f'<tool name="wall{x}{y}" type="box" size="{0.06 - abs(x) * 0.055} {0.06 - abs(y) * 0.055}'
        f' 0.1" pos="{0.06 * x} {0.06 * y} 0.1"/>'
        for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))
    )
    model = pb.loads(dish(drop("sph", more='rgba="0 1 0 1"'), walls))
    names = [name for name in model.fields if name.endswith(".pos")]
    rows = {name: np.stack([model[name], model[name] + [0.05, 0, 0]]) for name in names}
    open_unpacked(browser, tmp_path, pb.replay(model, rows, times=[0, 1]))
    assert count_of(browser, 1) > 40
    surface = picture(browser)
    browser.enter("Time", 0.4)
    assert not differ(picture(browser), surface)
    browser.press("Surfaces")
    assert differ(picture(browser), surface) and count_of(browser, 1) > 40
    browser.press("See through")
    assert count_of(browser, 1) < 5


@pytest.mark.parametrize("head", ["", NO_WEBGL], ids=["webgl", "outlines"])
def test_smoke_hides_a_solid_and_is_hidden_by_it(browser, tmp_path, head):
    wall = '<tool name="wall" type="box" size="0.6 0.02 0.4" pos="0.6 0.5 0.4"/>'
    model = pb.loads(room(more=wall))
    near = np.zeros((1, 12, 10, 8))
    near[:, 5:8, 3, 3:5] = 1
    rows = {"red.concentration": near, "green.concentration": near[:, :, ::-1]}
    open_unpacked(browser, tmp_path, pb.replay(model, rows), head)
    assert count_of(browser, 0) > 10 and count_of(browser, 1) == 0
    [height] = browser.each(".stage", "e.clientHeight / e.clientWidth")
    browser.drag(".stage", (0.05, 0.5), (0.05 + height * np.pi / 3, 0.5))  # half a turn
    assert count_of(browser, 1) > 10 and count_of(browser, 0) == 0
