"""pullback's substep, written in Warp, with all adjoints by its tape. Its CPU device is serial."""

from typing import Any

import warp as wp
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
    STATES,
    SUBSTEP,
    SUBSTEPS,
    YIELD,
    Arrays,
    Case,
    moduli_gradient,
)
from worker import given_case, serve

case = given_case(Case)
real = wp.float64 if case.precision == "double" else wp.float32
Vector, Node = wp.types.vector(3, real), wp.types.vector(4, real)  # momentum, mass
Matrix = wp.types.matrix((3, 3), real)
Vectors, Nodes, Matrices = wp.array[Vector], wp.array[Node], wp.array[Matrix]

wp.set_device("cpu")
wp.set_module_options({"fast_math": True, "optimization_level": 3})

PLASTIC, TEXTBOOK, CELLS = case.is_plastic, case.textbook, case.cells
SIDE = CELLS + 1 + 2 * MARGIN
VOLUME = SPACING**3
H, MASS = real(SUBSTEP), real(DENSITY * VOLUME)
ZERO, HALF, ONE, TWO = map(real, (0, 0.5, 1, 2))


@wp.func
def neohookean_stress(deformation: Matrix, moduli: Vector) -> Matrix:
    pressure = moduli[1] * wp.log(wp.max(wp.determinant(deformation), real(LEAST_VOLUME)))
    stretch = deformation @ wp.transpose(deformation)
    return moduli[0] * stretch + wp.diag(Vector(pressure - moduli[0]))


@wp.func
def von_mises(u: Matrix, sigma: Vector, v: Matrix, moduli: Vector) -> tuple[Matrix, Matrix]:
    """The deformation after the return to the yield surface, and its stress."""
    floored = wp.max(sigma, Vector(real(LEAST_STRETCH)))
    strain = Vector(wp.log(floored[0]), wp.log(floored[1]), wp.log(floored[2]))
    volume = strain[0] + strain[1] + strain[2]
    shear = strain - Vector(volume * real(wp.static(1 / 3)))
    excess = wp.length(shear) - real(wp.static((1 / 6) ** 0.5)) * moduli[2] / moduli[0]
    kept = strain - wp.max(excess, ZERO) * wp.normalize(shear)
    stretches = Vector(wp.exp(kept[0]), wp.exp(kept[1]), wp.exp(kept[2]))
    stresses = TWO * moduli[0] * kept + Vector(moduli[1] * volume)
    return u @ wp.diag(stretches) @ wp.transpose(v), u @ wp.diag(stresses) @ wp.transpose(u)


@wp.func
def spline(f: real) -> Vector:
    low, middle, high = real(1.5) - f, f - ONE, f - HALF
    return Vector(HALF * low * low, real(0.75) - middle * middle, HALF * high * high)


@wp.func
def locate(position: Vector) -> tuple[int, Vector]:
    """The first node, and the offset from it in cells."""
    scaled = position * real(wp.static(1 / CELL))
    shift = real(wp.static(MARGIN - 0.5))
    i, j, k = int(scaled[0] + shift), int(scaled[1] + shift), int(scaled[2] + shift)
    base = Vector(real(i - MARGIN), real(j - MARGIN), real(k - MARGIN))
    return (i * SIDE + j) * SIDE + k, scaled - base


@wp.kernel
def to_grid(
    pos: Vectors,
    vel: Vectors,
    c: Matrices,
    deformations: Matrices,
    moduli: Vectors,
    next_deformations: Matrices,
    gathered: Nodes,
) -> None:
    p = wp.tid()
    trial = deformations[p] + H * c[p] @ deformations[p]
    if wp.static(PLASTIC):
        u, sigma, v = wp.svd3(trial)  # within a function, the adjoint would run it once more
        deformation, stress = von_mises(u, sigma, v, moduli[0])
    else:
        deformation, stress = trial, neohookean_stress(trial, moduli[0])
    next_deformations[p] = deformation

    first, f = locate(pos[p])
    wx, wy, wz = spline(f[0]), spline(f[1]), spline(f[2])
    a = MASS * real(CELL) * c[p] - real(wp.static(4 * SUBSTEP * VOLUME / CELL)) * stress
    momentum = MASS * vel[p]
    if wp.static(TEXTBOOK):
        for i in range(3):
            for j in range(3):
                for k in range(3):
                    m = momentum + a @ (Vector(real(i), real(j), real(k)) - f)
                    share = wx[i] * wy[j] * wz[k] * Node(m[0], m[1], m[2], MASS)
                    wp.atomic_add(gathered, first + (i * SIDE + j) * SIDE + k, share)
    else:
        m = momentum - a @ f
        at_first = Node(m[0], m[1], m[2], MASS)
        along_x = Node(a[0, 0], a[1, 0], a[2, 0], ZERO)
        along_y = Node(a[0, 1], a[1, 1], a[2, 1], ZERO)
        along_z = Node(a[0, 2], a[1, 2], a[2, 2], ZERO)
        for i in range(3):
            in_plane = at_first + real(i) * along_x
            for j in range(3):
                in_line, weight = in_plane + real(j) * along_y, wx[i] * wy[j]
                for k in range(3):
                    share = weight * wz[k] * (in_line + real(k) * along_z)
                    wp.atomic_add(gathered, first + (i * SIDE + j) * SIDE + k, share)


@wp.func
def slip(v: real, index: int) -> real:
    leaves = (index <= MARGIN and v < ZERO) or (index >= MARGIN + CELLS and v > ZERO)
    return wp.where(leaves, ZERO, v)


@wp.kernel
def on_grid(gathered: Nodes, node_vel: Vectors) -> None:
    n = wp.tid()
    node = gathered[n]
    if node[3] > ZERO:
        v = Vector(node[0], node[1], node[2]) / node[3]
        node_vel[n] = Vector(
            slip(v[0], n // (SIDE * SIDE)),
            slip(v[1], n // SIDE % SIDE),
            slip(v[2] - H * real(GRAVITY), n % SIDE),
        )


@wp.kernel
def to_particles(
    pos: Vectors, node_vel: Vectors, next_pos: Vectors, vel: Vectors, c: Matrices
) -> None:
    p = wp.tid()
    first, f = locate(pos[p])
    wx, wy, wz = spline(f[0]), spline(f[1]), spline(f[2])
    v, along_x, along_y, along_z = Vector(), Vector(), Vector(), Vector()
    for i in range(3):
        for j in range(3):
            n = first + (i * SIDE + j) * SIDE
            middle, last = wz[1] * node_vel[n + 1], wz[2] * node_vel[n + 2]
            weight = wx[i] * wy[j]
            line = weight * (wz[0] * node_vel[n] + middle + last)
            v += line
            along_x += real(i) * line
            along_y += real(j) * line
            along_z += weight * (middle + TWO * last)
    moment = wp.matrix_from_cols(along_x, along_y, along_z)
    vel[p] = v
    c[p] = real(wp.static(4 / CELL)) * (moment - wp.outer(v, f))
    next_pos[p] = pos[p] + H * v


@wp.kernel
def to_particles_textbook(
    pos: Vectors, node_vel: Vectors, next_pos: Vectors, vel: Vectors, c: Matrices
) -> None:
    p = wp.tid()
    first, f = locate(pos[p])
    wx, wy, wz = spline(f[0]), spline(f[1]), spline(f[2])
    v, moment = Vector(), Matrix()
    for i in range(3):
        for j in range(3):
            for k in range(3):
                share = wx[i] * wy[j] * wz[k] * node_vel[first + (i * SIDE + j) * SIDE + k]
                v += share
                moment += wp.outer(share, Vector(real(i), real(j), real(k)) - f)
    vel[p] = v
    c[p] = real(wp.static(4 / CELL)) * moment
    next_pos[p] = pos[p] + H * v


def new_state() -> dict[str, Any]:
    kinds = zip(STATES, (Vector, Vector, Matrix, Matrix), strict=True)
    return {name: wp.zeros(case.count, kind, requires_grad=True) for name, kind in kinds}


class Engine:
    """A rollout without a gradient stays in the first state and grid."""

    def __init__(self) -> None:
        self.states = [new_state() for _ in range(SUBSTEPS + 1)]
        self.grids = [
            [wp.zeros(SIDE**3, kind, requires_grad=True) for kind in (Node, Vector)]
            for _ in range(SUBSTEPS)
        ]
        self.moduli = wp.array([(MU, LAMBDA, YIELD)], Vector, requires_grad=True)
        kinds = {name: array.dtype for name, array in self.states[0].items()}
        self.start = {name: wp.array(value, kinds[name]) for name, value in case.start().items()}
        self.weights = {name: wp.array(value, Vector) for name, value in case.weights().items()}

    def version(self) -> str:
        return f"Warp {wp.__version__}"

    def begin(self) -> None:
        for name, value in self.start.items():
            wp.copy(self.states[0][name], value)

    def substep(self, t: int, after: int) -> None:
        now, then, (gathered, node_vel) = self.states[t], self.states[after], self.grids[t]
        gathered.zero_()
        wp.launch(to_grid, case.count, [*now.values(), self.moduli], [then["F"], gathered])
        wp.launch(on_grid, SIDE**3, [gathered], [node_vel])
        moved = [then["pos"], then["vel"], then["C"]]
        gather = to_particles_textbook if TEXTBOOK else to_particles
        wp.launch(gather, case.count, [now["pos"], node_vel], moved)

    def forward(self) -> Arrays:
        self.begin()
        for _ in range(SUBSTEPS):
            self.substep(0, 0)
        return {name: self.states[0][name].numpy() for name in OBSERVED}

    def gradient(self) -> Arrays:
        self.begin()
        with wp.Tape() as tape:
            for t in range(SUBSTEPS):
                self.substep(t, t + 1)
        # The backward pass leaves zeros in the gradients of all that a kernel overwrites.
        for array in (*self.states[0].values(), self.moduli, *(grid[0] for grid in self.grids)):
            array.grad.zero_()
        tape.backward(grads={self.states[-1][name]: self.weights[name] for name in OBSERVED})
        gradients = {name: array.grad.numpy() for name, array in self.states[0].items()}
        return gradients | moduli_gradient(case, *self.moduli.grad.numpy()[0])


if __name__ == "__main__":
    serve(Engine())
