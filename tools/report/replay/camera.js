// A camera that orbits a target, which stands still or follows a subject.

const HALF_FIELD = Math.tan(0.27); // of the vertical field of view
const FRAME_MARGIN = 1.16;

class Camera {
  constructor(motions, first) {
    this.motions = motions;
    this.first = first;
    this.reset();
  }

  reset() {
    this.azimuth = this.first.azimuth;
    this.elevation = this.first.elevation;
    this.zoom = 1;
    this.shift = [0, 0, 0];
  }

  // Keeps the points that must be seen, as offsets from the target.
  aim(follows, root) {
    const main = this.motions.at(-1);
    const { seen, bounds } = this.first;
    const fixed = () => bounds.middle;
    this.targets = new Map(
      this.motions.map((motion) => [motion, follows ? follower(motion, root) : fixed]),
    );
    const samples = follows
      ? subjectSamples(main, root)
      : [{ points: seen.length ? seen : cornersOf(bounds) }];
    this.offsets = samples.flatMap(({ time, points }) => {
      const target = this.targets.get(main)(time);
      return points.map((point) => subtract(point, target));
    });
    this.margin = FRAME_MARGIN * (follows ? 1.15 : 1);
    this.shift = [0, 0, 0];
    this.zoom = 1;
    this.fitted = null;
  }

  // The least distance [m] from which the first view holds all those points.
  #fit(aspect) {
    if (this.fitted?.aspect === aspect) return this.fitted.distance;
    const [right, up, back] = axesAlong(direction(this.first.azimuth, this.first.elevation));
    const distance = this.offsets.reduce((most, offset) => {
      const reach = Math.max(Math.abs(dot(offset, right)) / aspect, Math.abs(dot(offset, up)));
      return Math.max(most, dot(offset, back) + (this.margin * reach) / HALF_FIELD);
    }, 1e-5);
    this.fitted = { aspect, distance };
    return distance;
  }

  // The eye's pose, whose third axis points back from the target.
  look(motion, time, aspect) {
    const target = add(this.targets.get(motion)(time), this.shift);
    const axes = axesAlong(direction(this.azimuth, this.elevation));
    const distance = this.#fit(aspect) * this.zoom;
    return { target, axes, distance, aspect, position: add(target, times(distance, axes[2])) };
  }

  // These take a pointer's way in heights of the view.
  orbit(across, down) {
    this.azimuth -= 3 * across;
    this.elevation = clamp(this.elevation + 3 * down, -1.55, 1.55);
  }

  pan(across, down) {
    const axes = axesAlong(direction(this.azimuth, this.elevation));
    const height = 2 * HALF_FIELD * (this.fitted?.distance ?? 1) * this.zoom;
    this.shift = add(this.shift, turn(axes, [-across * height, down * height, 0]));
  }

  dolly(factor) {
    this.zoom = clamp(this.zoom * factor, 0.01, 100);
  }
}

// Dragging orbits. With Shift, another button or two fingers it pans. The wheel zooms once the
// view has the focus, so that it does not catch a reader who scrolls by.
function steer(view, camera, changed) {
  const pointers = new Map();
  const spread = () => {
    const [a, b] = pointers.values();
    return b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1 : 1;
  };
  function pointerdown(event) {
    pointers.set(event.pointerId, event);
    view.setPointerCapture(event.pointerId);
    view.focus({ preventScroll: true });
  }
  function pointermove(event) {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const earlierSpread = spread();
    pointers.set(event.pointerId, event);
    const way = ["clientX", "clientY"].map(
      (key) => (event[key] - before[key]) / view.clientHeight / pointers.size,
    );
    if (pointers.size > 1 || event.shiftKey || event.buttons > 1) camera.pan(...way);
    else camera.orbit(...way);
    camera.dolly(earlierSpread / spread());
    changed();
  }
  function wheel(event) {
    if (document.activeElement !== view && !event.ctrlKey) return;
    event.preventDefault();
    camera.dolly(Math.exp(clamp(event.deltaY * (event.deltaMode ? 0.05 : 0.002), -0.5, 0.5)));
    changed();
  }
  const pointerup = ({ pointerId }) => pointers.delete(pointerId);
  const contextmenu = (event) => event.preventDefault();
  fill(view, { pointerdown, pointermove, pointerup, pointercancel: pointerup, contextmenu }, []);
  view.addEventListener("wheel", wheel, { passive: false });
}
