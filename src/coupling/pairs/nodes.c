#include "src/coupling/pairs/nodes.h"

#include "src/coupling/pairs/members.h"
#include "src/mpm/nodes.h"

enum { SITE_NODES = 27 };

typedef struct {
    const meeting *met;
    pairs_frame *frame;
    int *node_numbers; // of the grid's points, or 0
    int **tiles;       // for each block of particles, the numbers of its nodes or -1; or NULL
} site_binding;

// `free` has a one for each axis along which it can move.
static int node_enter(const site_binding *binding, matter kind, int point, vec3 free)
{
    pairs_frame *frame = binding->frame;
    const int node = frame->problem.node_count++;
    frame->nodes[node] = (pair_node){binding->met->of[kind].set, point};
    frame->problem.mobilities[node] = free;
    return node;
}

// The reads are scattered. In a loop of their own, they wait for memory together.
static void read_nodes(const coupled_points *sets, const pairs_frame *frame)
{
    vec3 *velocities = frame->velocities, *mobilities = frame->problem.mobilities;
    for (int i = 1, count = frame->problem.node_count; i < count; i++) {
        const pair_node node = frame->nodes[i];
        const point_set *points = sets[node.set].points;
        velocities[i] = ((const vec3 *)points->results)[node.point];
        if (wide_any(mobilities[i] > 0)) mobilities[i] *= 1 / points->masses[node.point];
    }
}

static int grid_point_enter(const site_binding *binding, int point)
{
    int *number = &binding->node_numbers[point];
    if (!*number) *number = node_enter(binding, MATTER_MPM, point, vec3_make(1, 1, 1));
    return *number;
}

// Enters the nodes that a particle's stencil has and the tile still lacks.
static void tile_fill(const site_binding *binding, const mpm_frame *mpm, int block, four_ints first,
                      uint32_t lacking)
{
    const int *corners = mpm->bins.blocks[block].node_blocks;
    int *tile = binding->tiles[block];
    EACH_BIT (n, lacking) {
        const unsigned x = first[0] + n % 3, y = first[1] + n / 3 % 3, z = first[2] + n / 9;
        const node_block *own =
            &mpm->grid
                 .blocks[corners[x / BLOCK_SIDE + 2 * (y / BLOCK_SIDE) + 4 * (z / BLOCK_SIDE)]];
        const uint64_t bit =
            1ULL << (x % BLOCK_SIDE +
                     BLOCK_SIDE * (y % BLOCK_SIDE + BLOCK_SIDE * (z % BLOCK_SIDE)));
        const int point = own->first_point + __builtin_popcountll(own->filled & (bit - 1));
        tile[x + TILE_ROW * y + TILE_PLANE * z] =
            own->filled & ~own->pinned & bit ? grid_point_enter(binding, point) : 0;
    }
}

static int stencil_place(int n)
{
    return n % 3 + TILE_ROW * (n / 3 % 3) + TILE_PLANE * (n / 9);
}

static bool bind_material_point(const site_binding *binding, const pair_site *site,
                                pair_term *terms)
{
    const partner *solver = &binding->met->of[MATTER_MPM];
    const lattice *grid = &((const mpm_system *)solver->instance)->model->grid;
    const mpm_frame *mpm = solver->frame;
    int *tile = binding->tiles[site->block];
    if (!tile) {
        tile = ARENA_ARRAY(binding->met->own.context->scratch, int, TILE_NODES);
        if (!tile) return false;
        binding->tiles[site->block] = memset(tile, 0xff, sizeof *tile * TILE_NODES);
    }
    const four_ints first = lattice_first_node(grid, site->position) & (BLOCK_SIDE - 1);
    const int *nodes = tile + tile_place(first);
    uint32_t lacking = 0;
    UNROLLED
    for (int n = 0; n < SITE_NODES; n++) lacking |= (uint32_t)(nodes[stencil_place(n)] < 0) << n;
    tile_fill(binding, mpm, site->block, first, lacking);
    const site_splines s = site_splines_of(grid, site->position);
    UNROLLED
    for (int n = 0; n < SITE_NODES; n++) {
        terms[n].weight = s.weights[n % 3][0] * (s.weights[n / 3 % 3][1] * s.weights[n / 9][2]);
        terms[n].index = nodes[stencil_place(n)];
    }
    const int cut_number = mpm->cuts.of_slot ? mpm->cuts.of_slot[site->point] : -1;
    if (cut_number >= 0)
        EACH_BIT (n, mpm->cuts.items[cut_number].beyond)
            terms[n].index = grid_point_enter(binding, first_private_point(mpm) + cut_number);
    return true;
}

static vec3 free_axes(const pair_site *site)
{
    const vertex_body *body = site->body->vertices;
    const unsigned held = !body ? 0 : body->is_static ? ALL_AXES : body->held[site->number];
    return vec3_make(!(held & 1), !(held & 2), !(held & 4));
}

bool sites_bind(const meeting *met, arena *memory, pairs_frame *frame)
{
    arena *scratch = met->own.context->scratch;
    term_rows *rows = &frame->problem.sites;
    size_t material = 0;
    for (int s = 0; s < rows->count; s++) material += frame->sites[s].body->matter == MATTER_MPM;
    const mpm_frame *mpm = material ? met->of[MATTER_MPM].frame : NULL;
    const size_t others = (size_t)rows->count - material, reached = SITE_NODES * material;
    const size_t points = mpm ? (size_t)mpm->points.count : 0;
    const size_t most = 1 + others + (reached + material < points ? reached + material : points);
    if (others + reached > INT32_MAX) return false;
    const site_binding binding = {met, frame, ARENA_ZEROED(scratch, int, points),
                                  ARENA_ZEROED(scratch, int *, mpm ? mpm->bins.block_count : 0)};
    rows->starts = ARENA_ARRAY(memory, int, rows->count + 1);
    rows->terms = ARENA_ARRAY(memory, pair_term, others + reached);
    frame->nodes = ARENA_ARRAY(scratch, pair_node, most);
    frame->velocities = ARENA_ARRAY(scratch, vec3, most);
    frame->problem.mobilities = ARENA_ARRAY(scratch, vec3, most);
    if (!binding.tiles || memory->failed || scratch->failed) return false;
    frame->nodes[0] = (pair_node){0};
    frame->velocities[0] = frame->problem.mobilities[0] = VEC3_ZERO;
    frame->problem.node_count = 1;
    rows->starts[0] = 0;
    for (int s = 0; s < rows->count; s++) {
        const pair_site *site = &frame->sites[s];
        const matter kind = site->body->matter;
        pair_term *terms = rows->terms + rows->starts[s];
        rows->starts[s + 1] = rows->starts[s] + (kind == MATTER_MPM ? SITE_NODES : 1);
        if (kind != MATTER_MPM)
            *terms = (pair_term){1, node_enter(&binding, kind, site->point, free_axes(site))};
        else if (!bind_material_point(&binding, site, terms))
            return false;
    }
    read_nodes(met->coupled->sets, frame);
    return true;
}
