// The triangles of each kind of prop. A geometry has positions, normals and bounds, and may have
// indices and colours.

const SEGMENTS = 36; // around a round shape
const CREASE = Math.cos(0.6); // faces that meet at a greater angle [rad] keep a sharp edge

// Turns a profile of [radius, z, the normal's radial part, its z] about z, from the bottom up.
function lathe(profile) {
  const [positions, normals, indices] = [[], [], []];
  profile.forEach(([radius, z, outward, up], ring) => {
    for (let k = 0; k < SEGMENTS; k++) {
      const [x, y] = direction((2 * Math.PI * k) / SEGMENTS, 0);
      positions.push(radius * x, radius * y, z);
      normals.push(outward * x, outward * y, up);
      const [a, b] = [k, (k + 1) % SEGMENTS].map((index) => ring * SEGMENTS + index);
      if (ring) indices.push(a - SEGMENTS, b - SEGMENTS, b, a - SEGMENTS, b, a);
    }
  });
  const top = profile.at(-1)[1];
  return {
    positions: new Float32Array(positions),
    normals: new Float32Array(normals),
    indices: new Uint32Array(indices),
    bounds: boundsOf([
      [-1, -1, -top],
      [1, 1, top],
    ]),
  };
}

function capsule(halfLength) {
  const rings = SEGMENTS / 4;
  const cap = (side) =>
    Array.from({ length: rings + 1 }, (_, k) => {
      const [outward, , up] = direction(0, ((k - (side < 0 ? rings : 0)) * Math.PI) / (2 * rings));
      return [outward, up + side * halfLength, outward, up];
    });
  return lathe([...cap(-1), ...cap(1)]);
}

function cylinder() {
  const bottom = [
    [0, -1, 0, -1],
    [1, -1, 0, -1],
    [1, -1, 1, 0],
  ];
  return lathe([...bottom, [1, 1, 1, 0], [1, 1, 0, 1], [0, 1, 0, 1]]);
}

// Each corner gets the mean normal of the faces at its point that lie nearly as its own does.
function polyhedron(points, triangles) {
  const faces = [];
  const around = points.map(() => []);
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => points[triangles[at + k]]);
    const area = cross(subtract(b, a), subtract(c, a));
    const face = { area, normal: unit(area) };
    faces.push(face);
    for (let k = 0; k < 3; k++) around[triangles[at + k]].push(face);
  }
  const positions = new Float32Array(3 * triangles.length);
  const normals = new Float32Array(3 * triangles.length);
  triangles.forEach((point, corner) => {
    const own = faces[Math.floor(corner / 3)];
    let sum = own.area;
    if (around[point].length < 64)
      for (const face of around[point])
        if (face !== own && dot(face.normal, own.normal) > CREASE) sum = add(sum, face.area);
    positions.set(points[point], 3 * corner);
    normals.set(unit(sum), 3 * corner);
  });
  return { positions, normals, bounds: boundsOf(points) };
}

function quadrilateral(a, b, c, d) {
  return [a, b, c, a, c, d];
}

function box() {
  const faces = [
    [0, 2, 3, 1],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 4, 6, 2],
    [1, 3, 7, 5],
  ];
  const corners = cornersOf({ low: [-1, -1, -1], high: [1, 1, 1] });
  return polyhedron(
    corners,
    faces.flatMap((face) => quadrilateral(...face)),
  );
}

function square() {
  return polyhedron(
    [
      [-1, -1, 0],
      [1, -1, 0],
      [1, 1, 0],
      [-1, 1, 0],
    ],
    quadrilateral(0, 1, 2, 3),
  );
}

// A height field in metres, with walls down to its base.
function terrain({ elevations, columns, depth, size }) {
  const heights = unpack(elevations);
  const rows = heights.length / columns;
  const points = Array.from(heights, (height, node) =>
    stretch(size, [
      (2 * (node % columns)) / (columns - 1) - 1,
      (2 * Math.floor(node / columns)) / (rows - 1) - 1,
      height,
    ]),
  );
  const triangles = [];
  for (let node = 0; node < heights.length - columns; node++)
    if ((node + 1) % columns)
      triangles.push(...quadrilateral(node, node + 1, node + columns + 1, node + columns));
  let node = 0;
  for (const [step, count] of [
    [1, columns],
    [columns, rows],
    [-1, columns],
    [-columns, rows],
  ])
    for (let k = 1; k < count; k++, node += step) {
      const [a, b] = [points[node], points[node + step]];
      const end = points.push([a[0], a[1], -depth], [b[0], b[1], -depth], b, a);
      triangles.push(...quadrilateral(end - 4, end - 3, end - 2, end - 1));
    }
  return polyhedron(points, triangles);
}

function surface(record) {
  const [box, packed] = [unpack(record.box), unpack(record.points)];
  const points = Array.from({ length: packed.length / 3 }, (_, i) =>
    [0, 1, 2].map((axis) => box[axis] + (box[3 + axis] * packed[3 * i + axis]) / 65535),
  );
  const geometry = polyhedron(points, unpack(record.triangles));
  if (!record.colorRuns) return geometry;
  const runs = unpack(record.colorRuns);
  geometry.colors = new Uint8Array((geometry.positions.length / 3) * 4);
  for (let run = 0, corner = 0; run < runs.length; run += 2) {
    const color = [16, 8, 0, 24].map((shift) => (runs[run + 1] >>> shift) & 255);
    for (; corner < 3 * runs[run]; corner++) geometry.colors.set(color, 4 * corner);
  }
  return geometry;
}

const geometries = new Map();

function once(key, make) {
  if (!geometries.has(key)) geometries.set(key, make());
  return geometries.get(key);
}

// The geometry of a prop, and the scale along its axes.
function shapeOf(prop) {
  const [a, b, c] = prop.size;
  const ratio = a > 0 ? Number((b / a).toPrecision(3)) : 0;
  const shapes = {
    sphere: () => [once("capsule 0", () => capsule(0)), [a, a, a]],
    ellipsoid: () => [once("capsule 0", () => capsule(0)), [a, b, c]],
    capsule: () => [once(`capsule ${ratio}`, () => capsule(ratio)), [a, a, a]],
    cylinder: () => [once("cylinder", cylinder), [a, a, b]],
    box: () => [once("box", box), [a, b, c]],
    plane: () => [once("square", square), [a, b, 1]],
    hfield: () => [terrain(prop), [1, 1, 1]],
    mesh: () => [once(prop.surface, () => surface(stock.surface[prop.surface])), [a, b, c]],
  };
  const [geometry, scale] = shapes[prop.shape]();
  return { geometry, scale };
}
