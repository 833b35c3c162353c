/* The interpreter of the programs that genetic programming breeds (section 2). Every value is a
 * vector, with x to the right and y downward; a terminal is the vector from the agent to a tile, a
 * hole or another agent, and the result is rounded to a move. */
#include "entente/sim/program.h"

#include <math.h>
#include <string.h>

/* It stays in one register, where a struct would go through memory. */
typedef double vector __attribute__((vector_size(16)));

enum { X, Y };

int gene_arity(int symbol)
{
    static const int arities[] = {2, 2, 1, 1, 1, 1, 2, 4, 4};
    return symbol < GENE_TILE ? arities[symbol] : 0;
}

static double dot(vector first, vector second)
{
    const vector product = first * second;
    return product[X] + product[Y];
}

/* The functions of one argument only turn and scale, so a chain of them is folded into the node
 * below. */
struct node {
    vector scale, turn; /* of the value, and of the value with its parts swapped */
    int symbol, size;
};

/* Returns the number of nodes. A difference becomes a sum, by a `sign` of -1. */
static int compile(struct node *node, const struct gene *gene, double sign)
{
    vector factor = {sign, 0};
    for (; gene_arity(gene->symbol) == 1; gene++)
        factor = gene->symbol == GENE_ROTATE ? (vector){-factor[Y], factor[X]}
                                             : factor * (gene->symbol == GENE_DOUBLE ? 2
                                                         : gene->symbol == GENE_HALF ? 0.5
                                                                                     : -1);
    int size = 1;
    for (const struct gene *part = gene + 1; part < gene + gene->size; part += part->size)
        size += compile(node + size, part, gene->symbol == GENE_SUBTRACT && size > 1 ? -1 : 1);
    *node = (struct node){{factor[X], factor[X]}, {-factor[Y], factor[Y]}, gene->symbol, size};
    return size;
}

static vector apply(const struct node *node, const vector *senses);

static inline vector evaluate(const struct node *node, const vector *senses)
{
    const vector value = node->size == 1 ? senses[node->symbol - GENE_TILE] : apply(node, senses);
    return value * node->scale + (vector){value[Y], value[X]} * node->turn;
}

static vector apply(const struct node *node, const vector *senses)
{
    const struct node *next = node + 1 + node[1].size;
    const vector first = evaluate(node + 1, senses);
    const vector second = evaluate(next, senses);
    if (node->symbol <= GENE_SUBTRACT)
        return first + second;
    if (node->symbol == GENE_DOT)
        return (vector){dot(first, second), 0};
    const bool holds = node->symbol == GENE_IF_DOT ? dot(first, second) > 0
                                                   : dot(first, first) >= dot(second, second);
    next += next->size;
    return evaluate(holds ? next : next + next->size, senses);
}

static vector vector_to(int from, int to)
{
    if (to == NOWHERE)
        return (vector){0};
    return (vector){cell_column(to) - cell_column(from), cell_row(to) - cell_row(from)};
}

/* Of things that are as near, the first counts as nearer. What is not there is the zero vector. */
static void sense(vector *senses, const struct board *board, const struct placement *placement,
                  int agent)
{
    const int at = placement->agents[agent];
    vector *others = &senses[GENE_AGENT - GENE_TILE];
    int nearest = NOWHERE;
    for (int tile = 0; tile < board->tile_count; tile++) {
        const int cell = placement->tiles[tile];
        if (cell &&
            (!nearest || cell_square_distance(at, cell) < cell_square_distance(at, nearest)))
            nearest = cell;
    }
    for (int other = board->agent_count - 1; other < GENE_SYMBOLS - GENE_AGENT; other++)
        others[other] = (vector){0};
    senses[0] = vector_to(at, nearest);
    senses[GENE_HOLE - GENE_TILE] = vector_to(at, board->nearest_hole[at]);
    for (int other = 0, count = 0; other < board->agent_count; other++) {
        if (other == agent)
            continue;
        const vector way = vector_to(at, placement->agents[other]);
        int place = count++;
        for (; place > 0 && dot(way, way) < dot(others[place - 1], others[place - 1]); place--)
            others[place] = others[place - 1];
        others[place] = way;
    }
}

/* A vector that is not longer than 1, or has overflowed into no number, means to stay. */
static enum way decide(const struct node *root, const struct board *board,
                       const struct placement *placement, int agent)
{
    vector senses[GENE_SYMBOLS - GENE_TILE];
    sense(senses, board, placement, agent);
    const vector way = evaluate(root, senses);
    if (!(dot(way, way) > 1))
        return WAY_STAY;
    if (fabs(way[X]) >= fabs(way[Y]))
        return way[X] > 0 ? WAY_RIGHT : WAY_LEFT;
    return way[Y] > 0 ? WAY_DOWN : WAY_UP;
}

enum way program_decide(const struct program *self, const struct board *board,
                        const struct placement *placement, int agent)
{
    struct node nodes[PROGRAM_MAX_SIZE];
    compile(nodes, self->genes, 1);
    return decide(nodes, board, placement, agent);
}

/* Programs have no memory, so a placement that comes again begins a cycle, whose whole rounds are
 * skipped. Brent's method finds it; most programs come to a halt within a few steps. */
double programs_try(const struct program *const *team, const struct board *board, int limit)
{
    struct placement placement = board->start;
    struct placement landmark = placement;
    int left = board->tile_count;
    int idle = 0;
    int step = 0;
    struct node nodes[BOARD_MAX_AGENTS][PROGRAM_MAX_SIZE];
    for (int agent = 0; agent < board->agent_count; agent++)
        if (agent == 0 || team[agent] != team[0])
            compile(nodes[agent], team[agent]->genes, 1);
    for (int marked = 0; step < limit && left > 0 && idle < board->agent_count;) {
        step++;
        for (int agent = 0; agent < board->agent_count && left > 0 && idle < board->agent_count;
             agent++) {
            const enum effect effect = board_move(
                board, &placement, agent,
                decide(nodes[team[agent] == team[0] ? 0 : agent], board, &placement, agent));
            left -= effect == EFFECT_DROP;
            idle = effect == EFFECT_NONE ? idle + 1 : 0;
        }
        if (memcmp(&placement, &landmark, sizeof(placement)) == 0) {
            /* The period is the steps since the landmark. */
            step = limit - (limit - step) % (step - marked);
            marked = step;
        } else if (step > marked + marked / 4 + 1) {
            landmark = placement;
            marked = step;
        }
    }
    return board_fitness(board, &placement, step, limit);
}
