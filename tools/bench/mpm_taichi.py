"""pullback's substep, written in Taichi. Its autodiff gives every adjoint but that of the SVD."""

import numpy as np
import taichi as ti
from mpm_case import (
    CELL,
    DENSITY,
    GRAVITY,
    LAMBDA,
    LEAST_STRETCH,
    LEAST_VOLUME,
    MARGIN,
    MU,
    OBSERVED,
    SPACING,
    SUBSTEP,
    SUBSTEPS,
    YIELD,
    Arrays,
    Case,
    moduli_gradient,
)
from worker import given_case, serve

case = given_case(Case)
real, dtype = (ti.f64, np.float64) if case.precision == "double" else (ti.f32, np.float32)
ti.init(arch=ti.cpu, default_fp=real, cpu_max_num_threads=case.threads)

COUNT, THREADS, PLASTIC = case.count, case.threads, case.is_plastic
SIDE = case.cells + 1 + 2 * MARGIN
VOLUME = SPACING**3
MASS = DENSITY * VOLUME
LEAST_TURNS = 512  # of a loop, that Taichi gives to a thread

Vector, Matrix = ti.types.vector(3, real), ti.types.matrix(3, 3, real)

# The first index is the substep. A rollout without a gradient stays in the first row.
pos, vel = (Vector.field(shape=(SUBSTEPS + 1, COUNT), needs_grad=True) for _ in range(2))
C, F = (Matrix.field(shape=(SUBSTEPS + 1, COUNT), needs_grad=True) for _ in range(2))
gathered = ti.Vector.field(4, real, (SUBSTEPS + THREADS - 1, SIDE**3), needs_grad=True)  # p, m
node_vel = Vector.field(shape=(SUBSTEPS, SIDE**3), needs_grad=True)
moduli = Vector.field(shape=(), needs_grad=True)  # mu, lambda, yield
left, right = (Matrix.field(shape=(SUBSTEPS + 1, COUNT), needs_grad=True) for _ in range(2))
stretches = Vector.field(shape=(SUBSTEPS + 1, COUNT), needs_grad=True)


@ti.func
def trial(t, p):
    return F[t, p] + SUBSTEP * C[t, p] @ F[t, p]


@ti.func
def neohookean_stress(deformation):
    pressure = moduli[None][1] * ti.log(ti.max(deformation.determinant(), LEAST_VOLUME))
    mu = moduli[None][0]
    return mu * deformation @ deformation.transpose() + (pressure - mu) * ti.Matrix.identity(
        real, 3
    )


@ti.func
def scale_columns(matrix, factors):
    return ti.Matrix([[matrix[i, j] * factors[j] for j in range(3)] for i in range(3)])


@ti.func
def von_mises(u, sigma, v):
    """The deformation after the return to the yield surface, and its stress."""
    mu = moduli[None][0]
    strain = ti.log(ti.max(sigma, LEAST_STRETCH))
    volume = strain.sum()
    shear = strain - volume / 3
    size = shear.norm(1e-30)
    kept = strain - ti.max(size - (2 / 3) ** 0.5 * moduli[None][2] / (2 * mu), 0.0) / size * shear
    stress = scale_columns(u, 2 * mu * kept + moduli[None][1] * volume) @ u.transpose()
    return scale_columns(u, ti.exp(kept)) @ v.transpose(), stress


@ti.func
def stencil(position):
    """The first node, the offset from it in cells, and the weights of each node (row) and axis."""
    scaled = position * (1 / CELL)
    base = ti.cast(scaled + (MARGIN - 0.5), ti.i32)
    f = scaled - (base - MARGIN)
    weights = ti.Matrix.rows([0.5 * (1.5 - f) ** 2, 0.75 - (f - 1) ** 2, 0.5 * (f - 0.5) ** 2])
    return (base[0] * SIDE + base[1]) * SIDE + base[2], f, weights


@ti.func
def scatter(t, p, stress, grid, atomic: ti.template()):
    first, f, w = stencil(pos[t, p])
    a = MASS * CELL * C[t, p] - 4 * SUBSTEP * VOLUME / CELL * stress
    momentum = MASS * vel[t, p] - a @ f
    slopes = [ti.Vector([a[0, axis], a[1, axis], a[2, axis], 0]) for axis in range(3)]
    in_plane = ti.Vector([momentum.x, momentum.y, momentum.z, MASS])
    for i, j in ti.static(ti.ndrange(3, 3)):
        in_line, weight = in_plane + i * slopes[0] + j * slopes[1], w[i, 0] * w[j, 1]
        for k in ti.static(range(3)):
            n, share = first + ((i * SIDE + j) * SIDE + k), weight * w[k, 2]
            if ti.static(atomic):
                gathered[grid, n] += share * (in_line + k * slopes[2])
            else:
                gathered[grid, n] = gathered[grid, n] + share * (in_line + k * slopes[2])


@ti.func
def scatter_textbook(t, p, stress):
    first, f, w = stencil(pos[t, p])
    affine, momentum = MASS * C[t, p] - 4 * SUBSTEP * VOLUME / CELL**2 * stress, MASS * vel[t, p]
    for i, j, k in ti.static(ti.ndrange(3, 3, 3)):
        m = momentum + affine @ ((ti.Vector([i, j, k]) - f) * CELL)
        share = w[i, 0] * w[j, 1] * w[k, 2] * ti.Vector([m.x, m.y, m.z, MASS])
        gathered[t, first + ((i * SIDE + j) * SIDE + k)] += share


@ti.func
def deform(t, p, in_place: ti.template()):
    """Writes the next deformation, and gives the stress."""
    deformation, stress = Matrix(0), Matrix(0)
    if ti.static(not PLASTIC):
        deformation = trial(t, p)
        stress = neohookean_stress(deformation)
    elif ti.static(in_place):
        u, s, v = ti.svd(trial(t, p))
        deformation, stress = von_mises(u, Vector(s[0, 0], s[1, 1], s[2, 2]), v)
    else:
        deformation, stress = von_mises(left[t, p], stretches[t, p], right[t, p])
    F[t if in_place else t + 1, p] = deformation
    return stress


@ti.kernel
def to_grid_atomically(t: ti.i32, in_place: ti.template()):
    for p in range(COUNT):
        if ti.static(case.textbook):
            scatter_textbook(t, p, deform(t, p, in_place))
        else:
            scatter(t, p, deform(t, p, in_place), t, True)


@ti.kernel
def to_grid_by_threads(t: ti.i32, in_place: ti.template()):
    """The same sums without atomics: each further thread has a grid of its own."""
    for turn in range(THREADS * LEAST_TURNS):
        if turn % LEAST_TURNS:
            continue
        thread = turn // LEAST_TURNS
        grid = t if thread == 0 else SUBSTEPS + thread - 1
        for p in range(COUNT * thread // THREADS, COUNT * (thread + 1) // THREADS):
            scatter(t, p, deform(t, p, in_place), grid, False)
    for grid in ti.static(range(SUBSTEPS, SUBSTEPS + THREADS - 1)):
        for n in range(SIDE**3):
            if gathered[grid, n].w > 0:
                gathered[t, n] = gathered[t, n] + gathered[grid, n]
                gathered[grid, n] = 0


@ti.kernel
def on_grid(t: ti.i32, in_place: ti.template()):
    for n in range(SIDE**3):
        if gathered[t, n].w > 0:
            v = gathered[t, n].xyz / gathered[t, n].w - ti.Vector([0, 0, SUBSTEP * GRAVITY])
            index = ti.Vector([n // SIDE**2, n // SIDE % SIDE, n % SIDE]) - MARGIN
            leaves = ((index <= 0) & (v < 0)) | ((index >= case.cells) & (v > 0))
            node_vel[t, n] = ti.select(leaves, 0.0, v)
            if ti.static(in_place):
                gathered[t, n] = 0


@ti.kernel
def to_particles(t: ti.i32, after: ti.i32):
    for p in range(COUNT):
        first, f, w = stencil(pos[t, p])
        v, along_x, along_y, along_z = Vector(0), Vector(0), Vector(0), Vector(0)
        for i, j in ti.static(ti.ndrange(3, 3)):
            n, weight = first + (i * SIDE + j) * SIDE, w[i, 0] * w[j, 1]
            middle, last = w[1, 2] * node_vel[t, n + 1], w[2, 2] * node_vel[t, n + 2]
            line = weight * (w[0, 2] * node_vel[t, n] + middle + last)
            v += line
            along_x += i * line
            along_y += j * line
            along_z += weight * (middle + 2 * last)
        vel[after, p] = v
        C[after, p] = 4 / CELL * (ti.Matrix.cols([along_x, along_y, along_z]) - v.outer_product(f))
        pos[after, p] = pos[t, p] + SUBSTEP * v


@ti.kernel
def to_particles_textbook(t: ti.i32, after: ti.i32):
    for p in range(COUNT):
        first, f, w = stencil(pos[t, p])
        v, moment = Vector(0), Matrix(0)
        for i, j, k in ti.static(ti.ndrange(3, 3, 3)):
            share = w[i, 0] * w[j, 1] * w[k, 2] * node_vel[t, first + ((i * SIDE + j) * SIDE + k)]
            v += share
            moment += share.outer_product(ti.Vector([i, j, k]) - f)
        vel[after, p], C[after, p], pos[after, p] = v, 4 / CELL * moment, pos[t, p] + SUBSTEP * v


@ti.kernel
def decompose(t: ti.i32):
    for p in range(COUNT):
        u, s, v = ti.svd(trial(t, p))
        left[t, p], stretches[t, p], right[t, p] = u, Vector(s[0, 0], s[1, 1], s[2, 2]), v


@ti.kernel
def decompose_adjoint(t: ti.i32):
    """The usual formula, for singular values that differ. Taichi's SVD has no derivative."""
    for p in range(COUNT):
        u, s, v = left[t, p], stretches[t, p], right[t, p]
        a, b = u.transpose() @ left.grad[t, p], v.transpose() @ right.grad[t, p]
        inner = Matrix(0)
        for i, j in ti.static(ti.ndrange(3, 3)):
            if ti.static(i == j):
                inner[i, i] = stretches.grad[t, p][i]
            elif s[i] != s[j]:
                turn = (a[i, j] - a[j, i]) * s[j] + (b[i, j] - b[j, i]) * s[i]
                inner[i, j] = turn / ((s[j] - s[i]) * (s[j] + s[i]))
        trial_bar = u @ inner @ v.transpose()
        F.grad[t, p] = trial_bar + SUBSTEP * C[t, p].transpose() @ trial_bar
        C.grad[t, p] = C.grad[t, p] + SUBSTEP * trial_bar @ F[t, p].transpose()


@ti.kernel
def clear_grid(t: ti.i32):
    """Only the nodes that have mass, which is quicker than a fill."""
    for n in range(SIDE**3):
        if gathered[t, n].w > 0:
            gathered[t, n] = 0
            gathered.grad[t, n] = 0
            node_vel.grad[t, n] = 0


@ti.kernel
def clear_particle_gradients(t: ti.i32):
    for p in range(COUNT):
        pos.grad[t, p], vel.grad[t, p], C.grad[t, p], F.grad[t, p] = 0, 0, 0, 0
        if ti.static(PLASTIC):
            left.grad[t, p], stretches.grad[t, p], right.grad[t, p] = 0, 0, 0


@ti.kernel
def write_row(field: ti.template(), t: ti.i32, values: ti.types.ndarray()):
    for p in range(COUNT):
        for entry in ti.static(ti.grouped(ti.ndrange(*field[t, p].get_shape()))):
            field[t, p][entry] = values[p, entry]


@ti.kernel
def read_row(field: ti.template(), t: ti.i32, values: ti.types.ndarray()):
    for p in range(COUNT):
        for entry in ti.static(ti.grouped(ti.ndrange(*field[t, p].get_shape()))):
            values[p, entry] = field[t, p][entry]


STATES = {"pos": pos, "vel": vel, "C": C, "F": F}
to_grid = to_grid_atomically if case.textbook else to_grid_by_threads
gather = to_particles_textbook if case.textbook else to_particles


class Engine:
    def __init__(self) -> None:
        self.start = {name: value.astype(dtype) for name, value in case.start().items()}
        self.weights = {name: value.astype(dtype) for name, value in case.weights().items()}
        self.last = {name: np.empty_like(self.start[name]) for name in OBSERVED}
        self.gradients = {name: np.empty_like(value) for name, value in self.start.items()}
        moduli[None] = MU, LAMBDA, YIELD

    def version(self) -> str:
        return "Taichi " + ".".join(map(str, ti.__version__))

    def begin(self) -> None:
        for name, value in self.start.items():
            write_row(STATES[name], 0, value)

    def observe(self, t: int) -> Arrays:
        for name, value in self.last.items():
            read_row(STATES[name], t, value)
        return self.last

    def forward(self) -> Arrays:
        self.begin()
        for _ in range(SUBSTEPS):
            to_grid(0, True)
            on_grid(0, True)
            gather(0, 0)
        return self.observe(0)

    def gradient(self) -> Arrays:
        self.begin()
        for t in range(SUBSTEPS):
            if PLASTIC:
                decompose(t)
            to_grid(t, False)
            on_grid(t, False)
            gather(t, t + 1)
        self.observe(SUBSTEPS)

        moduli.grad[None] = 0, 0, 0
        clear_particle_gradients(SUBSTEPS)
        for name, weights in self.weights.items():
            write_row(STATES[name].grad, SUBSTEPS, weights)
        for t in reversed(range(SUBSTEPS)):
            clear_particle_gradients(t)
            gather.grad(t, t + 1)
            on_grid.grad(t, False)
            to_grid_atomically.grad(t, False)
            if PLASTIC:
                decompose_adjoint(t)
            clear_grid(t)
        for name, value in self.gradients.items():
            read_row(STATES[name].grad, 0, value)
        return self.gradients | moduli_gradient(case, *moduli.grad[None])


if __name__ == "__main__":
    serve(Engine())
