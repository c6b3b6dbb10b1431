// The box that holds particles: faint walls, which are seen only from within, and their edges.

const WALL_OPACITY = 0.07;
const EDGE_INK = 0.35; // how far its colour is from the sky's
const EDGE_RADIUS = 0.0007; // as a share of the eye's distance
const FLOOR = 4; // among the walls, which are at low and high x, y and z

function readDomain(record) {
  const [low, high, closed] = ["low", "high", "closed"].map((key) => [...unpack(record[key])]);
  return { ...boundsOf([low, high]), closed };
}

// A wall's axes are the world's in turn, so that the third points into the box.
function wallOf({ middle, sides }, wall, color) {
  const [across, inward] = [wall >> 1, wall % 2 ? -1 : 1];
  const order = [1, 2, 3].map((k) => (across + k) % 3);
  const axes = order.map((axis, k) => [0, 1, 2].map((i) => (i === axis) * (k ? inward : 1)));
  return {
    prop: { shape: "plane", geometry: once("square", square) },
    position: add(middle, times(-sides[across] / 2, axes[2])),
    axes,
    scale: [sides[order[0]] / 2, sides[order[1]] / 2, 1],
    color: [...color, WALL_OPACITY],
  };
}

// An edge is drawn where one of its two walls is.
function edgesOf(domain, isDrawn, radius, color) {
  const corners = cornersOf(domain);
  return corners.flatMap((start, corner) =>
    [0, 1, 2].flatMap((along) => {
      const walls = [1, 2].map((k) => (along + k) % 3).map((i) => 2 * i + ((corner >> i) & 1));
      if ((corner >> along) & 1 || !walls.some(isDrawn)) return [];
      const end = corners[corner + (1 << along)];
      return {
        prop: { shape: "cylinder", geometry: once("cylinder", cylinder), isEdge: true },
        position: mean([start, end]),
        axes: axesAlong(unit(subtract(end, start))),
        scale: [radius, radius, domain.sides[along] / 2],
        color: [...color, 1],
      };
    }),
  );
}

function placeDomain(domain, eye, { path: color, sky }) {
  const walls = domain.closed.map((_, wall) => wallOf(domain, wall, color));
  const isDrawn = (wall) => domain.closed[wall] && toLocal(walls[wall], eye.position)[2] > 0;
  const ink = add(sky, times(EDGE_INK, subtract(color, sky)));
  return [
    ...walls.filter((_, wall) => wall !== FLOOR && isDrawn(wall)),
    ...edgesOf(domain, isDrawn, EDGE_RADIUS * eye.distance, ink),
  ];
}
