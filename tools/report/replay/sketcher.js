// Paints shots where there is no WebGL: each prop as its flat outline, from the back to the front.

const MOST_OUTLINE_POINTS = 400;
const GRID_REACH = 14; // [cells]

// The convex hull of points in a plane, by Andrew's monotone chain.
function outline(points) {
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const half = (ordered) => {
    const chain = [];
    const bends = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
    for (const point of ordered) {
      while (chain.length > 1 && !bends(chain.at(-2), chain.at(-1), point)) chain.pop();
      chain.push(point);
    }
    return chain;
  };
  return [...half(points), ...half([...points].reverse())];
}

function outlinePoints(geometry) {
  const all = () =>
    Array.from({ length: geometry.positions.length / 3 }, (_, i) =>
      geometry.positions.subarray(3 * i, 3 * i + 3),
    );
  return (geometry.few ??= someOf(all(), MOST_OUTLINE_POINTS));
}

function cssColor([red, green, blue], opacity) {
  return `rgb(${255 * red} ${255 * green} ${255 * blue} / ${opacity})`;
}

class Sketcher {
  isLost = false;

  constructor() {
    this.canvas = element("canvas");
    this.pen = this.canvas.getContext("2d");
  }

  release() {}

  clear() {
    this.pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
  }

  #trace(points) {
    this.pen.beginPath();
    for (const [x, y] of points) this.pen.lineTo(x, y);
  }

  #drawGround(ground, { cell, colors }, project) {
    const [x, y] = ground.middle.map((length) => -(length % cell));
    const steps = Array.from({ length: 2 * GRID_REACH + 1 }, (_, k) => (k - GRID_REACH) * cell);
    this.pen.strokeStyle = cssColor(colors.path, 0.2);
    for (const across of steps)
      for (const isTurned of [false, true]) {
        const line = steps.map((along) =>
          isTurned ? [x + across, y + along, 0] : [x + along, y + across, 0],
        );
        this.#trace(project(line.map((point) => toWorld(ground, point))));
        this.pen.stroke();
      }
  }

  paint(shot, { left, top, width, height }) {
    const { pen } = this;
    const { eye, colors } = shot;
    const focus = height / (2 * HALF_FIELD);
    const project = (points) =>
      points
        .map((point) => toLocal(eye, point))
        .filter(([, , z]) => z < -eye.distance / 25)
        .map(([x, y, z]) => [
          left + width / 2 - (focus * x) / z,
          top + height / 2 + (focus * y) / z,
        ]);
    pen.save();
    pen.beginPath();
    pen.rect(left, top, width, height);
    pen.clip();
    pen.fillStyle = cssColor(colors.sky, 1);
    pen.fill();
    for (const placed of shot.solids) if (placed.isGround) this.#drawGround(placed, shot, project);
    const depth = (placed) =>
      placed.prop.shape === "hfield" ? -Infinity : toLocal(eye, placed.position)[2];
    const props = [...shot.solids, ...shot.glasses].filter(({ prop }) => prop.shape !== "plane");
    for (const placed of [...shot.ghosts, ...props.sort((a, b) => depth(a) - depth(b))]) {
      const { color } = placed;
      const points = outlinePoints(placed.prop.geometry).map((point) =>
        toWorld(placed, stretch(point, placed.scale)),
      );
      this.#trace(outline(project(points)));
      pen.fillStyle = cssColor(color, color[3]);
      pen.strokeStyle = cssColor(times(0.6, color), color[3]);
      pen.fill();
      pen.stroke();
    }
    pen.fillStyle = cssColor(colors.path, 0.8);
    for (const [x, y] of project(shot.path)) pen.fillRect(x - 1, y - 1, 2, 2);
    pen.restore();
  }
}
