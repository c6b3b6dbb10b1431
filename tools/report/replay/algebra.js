// Vectors and quaternions (scalar first) as plain arrays, and matrices by columns.

const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const times = (factor, a) => [factor * a[0], factor * a[1], factor * a[2]];
const stretch = (a, b) => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const norm = (a) => Math.sqrt(dot(a, a));
const unit = (a) => times(1 / (norm(a) || 1), a);
const mean = (points) => times(1 / (points.length || 1), points.reduce(add, [0, 0, 0]));

function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

// The three axes of a quaternion of any length.
function axesOf([w, x, y, z]) {
  const s = 2 / (w * w + x * x + y * y + z * z);
  return [
    [1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)],
    [s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)],
    [s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)],
  ];
}

// Axes whose third is a unit vector, and whose first is level.
function axesAlong(z) {
  const x = Math.abs(z[2]) > 0.9999 ? unit(cross([0, 1, 0], z)) : unit(cross([0, 0, 1], z));
  return [x, cross(z, x), z];
}

function turn([x, y, z], v) {
  return [0, 1, 2].map((i) => x[i] * v[0] + y[i] * v[1] + z[i] * v[2]);
}

function direction(azimuth, elevation) {
  const level = Math.cos(elevation);
  return [level * Math.cos(azimuth), level * Math.sin(azimuth), Math.sin(elevation)];
}

// A pose is a position and three axes.
function toWorld({ position, axes }, point) {
  return add(position, turn(axes, point));
}

function toLocal({ position, axes }, point) {
  const offset = subtract(point, position);
  return axes.map((axis) => dot(axis, offset));
}

function boundsOf(points) {
  const low = [Infinity, Infinity, Infinity];
  const high = times(-1, low);
  for (const point of points)
    for (let i = 0; i < 3; i++) {
      low[i] = Math.min(low[i], point[i]);
      high[i] = Math.max(high[i], point[i]);
    }
  if (!points.length)
    return boundsOf([
      [-0.5, -0.5, 0],
      [0.5, 0.5, 1],
    ]);
  return { low, high, middle: mean([low, high]), sides: subtract(high, low) };
}

function cornersOf({ low, high }) {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((k) =>
    low.map((value, i) => ((k >> i) & 1 ? high[i] : value)),
  );
}

// The 4 by 4 matrix whose row k gives factors[k] * (a point's coordinate in the pose) + shifts[k].
// The last two rows both read z.
function projection({ position, axes }, factors, shifts) {
  const matrix = new Float32Array(16);
  factors.forEach((factor, row) => {
    const axis = axes[Math.min(row, 2)];
    for (let i = 0; i < 3; i++) matrix[4 * i + row] = factor * axis[i];
    matrix[12 + row] = shifts[row] - factor * dot(axis, position);
  });
  return matrix;
}
