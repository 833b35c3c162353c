/* Whether a machine's transition graph is planar, by the left-right criterion of de Fraysseix and
 * Rosenstiehl. A depth-first search leaves a tree and back edges. The graph is planar if and only
 * if each back edge can be put on the left or the right of the tree so that, wherever two edges
 * leave a vertex, those that return through one to above the other's lowest return are on one side,
 * and those of the other on the other side. These are equations on parities, which union-find
 * solves. Machines are small, so all pairs of edges are compared. */
#include <assert.h>
#include <limits.h>

#include "entente/machine/moore.h"

/* The least graph that is not planar has five vertices. */
enum { ALWAYS_PLANAR = 4 };

struct back_edge {
    int height;   /* of the vertex that it returns to */
    int parent;   /* in the union-find forest */
    bool flipped; /* it is on the other side than its parent */
};

/* An edge as the search directs it, with the range of the back edges that it is or leads to. */
struct branch {
    int first, end;
    int lowpoint; /* the least of their heights */
};

struct embedding {
    int count;
    bool *adjacent; /* by pair of vertices */
    int *heights;   /* from 1 at a root; 0 before the search comes */
    LIST(struct back_edge) back_edges;
    LIST(struct branch) branches; /* of the vertices on the search's path */
};

static int find_root(const struct embedding *self, int edge, bool *side)
{
    for (; self->back_edges.items[edge].parent != edge; edge = self->back_edges.items[edge].parent)
        *side ^= self->back_edges.items[edge].flipped;
    return edge;
}

/* Fails if the two are known to be the other way. */
static bool relate(struct embedding *self, int first, int second, bool opposite)
{
    bool flipped = opposite;
    const int first_root = find_root(self, first, &flipped);
    const int second_root = find_root(self, second, &flipped);
    if (first_root == second_root)
        return !flipped;
    self->back_edges.items[second_root].parent = first_root;
    self->back_edges.items[second_root].flipped = flipped;
    return true;
}

/* The constraints of two branches that leave a vertex of this height. */
static bool separate(struct embedding *self, const struct branch fork[2], int height)
{
    int anchor = -1;
    int anchor_side = 0;
    for (int side = 0; side < 2; side++) {
        for (int edge = fork[side].first; edge < fork[side].end; edge++) {
            const int target = self->back_edges.items[edge].height;
            if (target >= height || target <= fork[1 - side].lowpoint)
                continue;
            if (anchor < 0) {
                anchor = edge;
                anchor_side = side;
            }
            if (!relate(self, anchor, edge, side != anchor_side))
                return false;
        }
    }
    return true;
}

static bool explore(struct embedding *self, int vertex, int height)
{
    const int first_branch = self->branches.count;
    self->heights[vertex] = height;
    for (int next = 0; next < self->count; next++) {
        /* What is left are new vertices, and ancestors beyond the parent. */
        if (!self->adjacent[vertex * self->count + next] ||
            (self->heights[next] && self->heights[next] >= height - 1))
            continue;
        struct branch branch = {.first = self->back_edges.count, .lowpoint = INT_MAX};
        if (self->heights[next])
            LIST_PUSH(self->back_edges,
                      (struct back_edge){.height = self->heights[next], .parent = branch.first});
        else if (!explore(self, next, height + 1))
            return false;
        branch.end = self->back_edges.count;
        for (int edge = branch.first; edge < branch.end; edge++)
            if (self->back_edges.items[edge].height < branch.lowpoint)
                branch.lowpoint = self->back_edges.items[edge].height;
        for (int i = first_branch; i < self->branches.count; i++)
            if (!separate(self, (struct branch[]){self->branches.items[i], branch}, height))
                return false;
        LIST_PUSH(self->branches, branch);
    }
    self->branches.count = first_branch;
    return true;
}

bool moore_is_planar(const struct moore *moore)
{
    const int count = moore->states.count;
    if (count <= ALWAYS_PLANAR)
        return true;
    assert(count <= INT_MAX / count);
    struct embedding self = {.count = count,
                             .adjacent = memory_new((size_t)count * count, sizeof(bool)),
                             .heights = memory_new(count, sizeof(int))};
    for (int state = 0; state < count; state++) {
        MOORE_EDGES(edge, moore, state) {
            const int next = moore->edges.items[edge].next;
            self.adjacent[state * count + next] = self.adjacent[next * count + state] = true;
        }
    }
    bool planar = true;
    for (int root = 0; planar && root < count; root++)
        if (!self.heights[root])
            planar = explore(&self, root, 1);
    free(self.adjacent);
    free(self.heights);
    free(self.back_edges.items);
    free(self.branches.items);
    return planar;
}
