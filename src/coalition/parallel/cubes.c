/* Cube and conquer, with iterative deepening on the wages. A cube that is searched to its own
 * optimum can cost far more than the whole search, so the cubes advance together, level by level:
 * each is searched only for wages below a common target.
 *
 * The work that a cube took at one level foretells the next, so the large ones are split first. A
 * worker that finds nothing left begins the next level, or else halves a cube in use.
 *
 * Invariant: the cubes partition the space, or the shard, so the least of their bounds holds. */
#include "cubes.h"

#include <assert.h>

enum {
    CUBES_PER_WORKER = 8,
    OVERRUN = 4,     /* grains of work, from which a cube in use is worth halving */
    LEAST_GRAIN = 8, /* a grain is at least this part of the work that is done alone */
    LARGEST_SCORED = 40,
};

static struct cube *add_cube(struct cubes *self)
{
    LIST_RESERVE(self->all, self->all.count + 1);
    struct cube *cube = memory_new(1, sizeof(*cube));
    LIST_PUSH(self->all, cube);
    return cube;
}

void cubes_clear(struct cubes *self)
{
    for (int i = 0; i < self->all.count; i++) {
        free(self->all.items[i]->literals.items);
        free(self->all.items[i]);
    }
    free(self->all.items);
    *self = (struct cubes){0};
}

void cubes_deal(struct cubes *self, int hands)
{
    cubes_clear(self);
    self->are_hands = true;
    for (int i = 0; i < hands; i++)
        add_cube(self)->target = HITTING_INFINITY;
}

/* The cheapest open agents that have a wage, and among equals the first. Machines must agree on
 * them, so nothing that a search has learnt may count. */
static int_list shard_agents(const struct seek *seek)
{
    int wanted = 0;
    while (1 << wanted < seek->options.shard_count)
        wanted++;
    struct set *open = terms_open_agents(seek->terms);
    int_list agents = {0};
    while (agents.count < wanted) {
        int cheapest = -1;
        SET_EACH(agent, open)
            if (seek->wages[agent] > 0 &&
                (cheapest < 0 || seek->wages[agent] < seek->wages[cheapest]))
                cheapest = agent;
        if (cheapest < 0)
            break;
        set_remove(open, cheapest);
        LIST_PUSH(agents, cheapest);
    }
    free(open);
    return agents;
}

/* The leaves of a balanced tree. Agents that are chosen blindly are poor to branch on, so a shard
 * is one cube and no more. It is empty if there are too few agents for it. */
static void add_shard(struct cubes *self, const struct seek *seek)
{
    const int_list agents = shard_agents(seek);
    struct cube cube = {0};
    int shard = seek->options.shard;
    for (int count = seek->options.shard_count; count > 1 && cube.literals.count < agents.count;) {
        const int half = count / 2;
        const bool is_in = shard < half;
        LIST_PUSH(cube.literals, (struct cube_literal){.agent = agents.items[cube.literals.count],
                                                       .is_in = is_in});
        shard -= is_in ? 0 : half;
        count = is_in ? half : count - half;
    }
    free(agents.items);
    if (shard == 0)
        *add_cube(self) = cube;
    else
        free(cube.literals.items);
}

static int64_t mean_wage(const struct seek *seek)
{
    int64_t total = 0;
    for (int agent = 0; agent < seek->agent_count; agent++)
        total += seek->wages[agent];
    return total > seek->agent_count ? total / seek->agent_count : 1;
}

void cubes_init(struct cubes *self, const struct seek *seek, long work)
{
    if (seek->options.shard_count > 1)
        add_shard(self, seek);
    else
        add_cube(self);
    for (int i = 0; i < self->all.count; i++) {
        self->all.items[i]->bound = seek->wage_bound;
        self->all.items[i]->work = work / self->all.count;
    }
    const int64_t most = mean_wage(seek);
    self->stride = seek->last_rise < 1 ? 1 : seek->last_rise < most ? seek->last_rise : most;
}

int64_t cubes_bound(const struct cubes *self)
{
    int64_t least = HITTING_INFINITY;
    for (int i = 0; i < self->all.count; i++)
        if (self->all.items[i]->bound < least)
            least = self->all.items[i]->bound;
    return least;
}

bool cube_is_done(const struct cube *cube, const struct seek *seek)
{
    return cube->bound >= cube->target || cube->bound >= seek_ceiling(seek);
}

void cube_step(struct cube *cube, struct seek *seek, const struct seeker *seeker, void *state)
{
    seek->cube = cube;
    seeker->step(seek, state);
    seek->cube = NULL;
}

/* Adds to each open agent's Jeroslow-Wang score over the cores that are yet to be hit, and returns
 * how many open members those have. It is -1 if a core has forced its last one in, which puts the
 * scores out of date. */
static long score_agents(const set_list *cores, struct set *in, struct set *open, double *scores)
{
    struct set *members = set_new(open->size);
    long total = 0;
    bool is_stable = true;
    for (int i = 0; i < cores->count; i++) {
        if (set_meets(cores->items[i], in))
            continue;
        set_assign(members, cores->items[i]);
        set_intersect(members, open);
        const int size = set_count(members);
        total += size;
        if (size == 1) {
            set_unite(in, members);
            set_subtract(open, members);
            is_stable = false;
        }
        SET_EACH(agent, members)
            scores[agent] +=
                1 / (double)(INT64_C(1) << (size < LARGEST_SCORED ? size : LARGEST_SCORED));
    }
    free(members);
    return is_stable ? total : -1;
}

/* The agent that a search for hitting sets would branch on, so that splitting adds few nodes to
 * that; or -1. */
static int choose_agent(const struct cube *cube, const struct seek *seek)
{
    struct set *in = set_copy(seek->terms->demanded);
    struct set *open = terms_open_agents(seek->terms);
    for (int i = 0; i < cube->literals.count; i++) {
        set_remove(open, cube->literals.items[i].agent);
        if (cube->literals.items[i].is_in)
            set_add(in, cube->literals.items[i].agent);
    }
    SET_EACH(agent, open) {
        if (seek->wages[agent] == 0) {
            set_remove(open, agent);
            set_add(in, agent);
        }
    }
    double *scores = memory_new(seek->agent_count, sizeof(double));
    long members = 0;
    while ((members = score_agents(&seek->knowledge->cores, in, open, scores)) < 0)
        SET_EACH(agent, open)
            scores[agent] = 0;
    const bool by_wage = hitting_is_sparse(members, set_count(open));
    int best = -1;
    SET_EACH(agent, open) {
        scores[agent] /= by_wage ? (double)seek->wages[agent] : 1;
        if (scores[agent] > (best < 0 ? 0 : scores[best]))
            best = agent;
    }
    free(scores);
    free(open);
    free(in);
    return best;
}

/* The cube keeps those with some agent. Returns a new one for those without it, or NULL. */
static struct cube *split(struct cubes *self, struct cube *cube, const struct seek *seek)
{
    const int agent = choose_agent(cube, seek);
    cube->work /= 2; /* even if it cannot be split, so that it is not tried again at once */
    if (agent < 0)
        return NULL;
    struct cube *other = add_cube(self);
    *other = (struct cube){.bound = cube->bound, .work = cube->work};
    for (int i = 0; i < cube->literals.count; i++)
        LIST_PUSH(other->literals, cube->literals.items[i]);
    LIST_PUSH(other->literals, (struct cube_literal){.agent = agent, .is_in = false});
    LIST_PUSH(cube->literals, (struct cube_literal){.agent = agent, .is_in = true});
    return other;
}

/* A search for hitting sets tries an agent in before out, and comes upon winners sooner so. */
static bool comes_before(const struct cube *cube, const struct cube *other)
{
    for (int i = 0; i < cube->literals.count && i < other->literals.count; i++)
        if (cube->literals.items[i].is_in != other->literals.items[i].is_in)
            return cube->literals.items[i].is_in;
    return false;
}

/* The first of the cubes that are not taken and are open below a target, or NULL. */
static struct cube *first_free(const struct cubes *self, const struct seek *seek, int64_t target)
{
    const int64_t ceiling = seek_ceiling(seek);
    struct cube *found = NULL;
    for (int i = 0; i < self->all.count; i++) {
        struct cube *cube = self->all.items[i];
        if (!cube->is_taken && cube->bound < target && cube->bound < ceiling &&
            (!found || comes_before(cube, found)))
            found = cube;
    }
    return found;
}

/* The one that has taken most work, or NULL. */
static struct cube *longest_in_use(const struct cubes *self, const struct seek *seek)
{
    struct cube *found = NULL;
    for (int i = 0; i < self->all.count; i++) {
        struct cube *cube = self->all.items[i];
        if (cube->is_taken && !cube_is_done(cube, seek) && (!found || cube->work > found->work))
            found = cube;
    }
    return found;
}

/* Begins the next level, if that gives something to do and no cube would be two behind. Each level
 * should be two to four times as hard as the last, and differ from it by at most a wage. */
static void open_level(struct cubes *self, const struct seek *seek)
{
    const int64_t least = cubes_bound(self);
    const int64_t from = least > self->target ? least : self->target;
    if (least < self->last_target || !first_free(self, seek, from + 1))
        return;
    long work = 0;
    for (int i = 0; i < self->all.count; i++)
        work += self->all.items[i]->bound < seek_ceiling(seek) ? self->all.items[i]->work : 0;
    if (++self->levels > 2 && work > 4 * self->level_work)
        self->stride = (self->stride + 1) / 2;
    else if (self->levels > 2 && work < 2 * self->level_work && 2 * self->stride <= mean_wage(seek))
        self->stride *= 2;
    self->level_work = work;
    self->last_target = self->target;
    self->target = from + self->stride;
}

/* The most work that a cube should have taken at the last level. */
static long grain(const struct cubes *self, const struct seek *seek, int workers)
{
    const long share = self->level_work / CUBES_PER_WORKER / workers;
    const long least = seek->options.solo_work / LEAST_GRAIN;
    return share > least ? share : least;
}

struct cube *cubes_take(struct cubes *self, const struct seek *seek, int worker, int workers)
{
    if (self->are_hands) {
        struct cube *hand = self->all.items[worker];
        hand->is_taken = !cube_is_done(hand, seek);
        return hand->is_taken ? hand : NULL;
    }
    if (!first_free(self, seek, self->target))
        open_level(self, seek);
    struct cube *cube = first_free(self, seek, self->last_target);
    if (!cube)
        cube = first_free(self, seek, self->target);
    while (cube && workers > 1 && cube->work > grain(self, seek, workers) &&
           split(self, cube, seek))
        continue;
    struct cube *in_use = cube ? NULL : longest_in_use(self, seek);
    if (in_use && in_use->work > OVERRUN * grain(self, seek, workers))
        cube = split(self, in_use, seek);
    if (!cube)
        return NULL;
    cube->target = cube->bound < self->last_target ? self->last_target : self->target;
    assert(!cube_is_done(cube, seek));
    cube->is_taken = true;
    cube->work = 0;
    return cube;
}

/* A literal is twice its agent, and one more if that is in. */
json_t *cube_save(const struct cube *cube)
{
    json_t *literals = json_array();
    for (int i = 0; i < cube->literals.count; i++) {
        const struct cube_literal literal = cube->literals.items[i];
        json_array_append_new(literals, json_integer(2L * literal.agent + literal.is_in));
    }
    return json_pack("{sosIsI}", "literals", literals, "bound", (json_int_t)cube->bound, "work",
                     (json_int_t)cube->work);
}

bool cube_restore(struct cube *cube, const struct seek *seek, const json_t *saved)
{
    const json_t *literals = json_object_get(saved, "literals");
    cube->literals.count = 0;
    for (size_t i = 0; i < json_array_size(literals); i++) {
        const long literal = result_index(json_array_get(literals, i));
        if (literal < 0 || literal / 2 >= seek->agent_count)
            return false;
        LIST_PUSH(cube->literals,
                  (struct cube_literal){.agent = (int)(literal / 2), .is_in = literal % 2});
    }
    cube->bound = json_integer_value(json_object_get(saved, "bound"));
    cube->work = result_get_index(saved, "work");
    return json_is_array(literals) && cube->work >= 0 && cube->bound >= 0 &&
           cube->bound <= HITTING_INFINITY;
}

json_t *cubes_save(const struct cubes *self)
{
    json_t *all = json_array();
    for (int i = 0; i < self->all.count; i++)
        json_array_append_new(all, cube_save(self->all.items[i]));
    return json_pack("{sosI}", "all", all, "stride", (json_int_t)self->stride);
}

bool cubes_restore(struct cubes *self, const struct seek *seek, const json_t *saved)
{
    const json_t *all = json_object_get(saved, "all");
    for (size_t i = 0; i < json_array_size(all); i++)
        if (!cube_restore(add_cube(self), seek, json_array_get(all, i)))
            return false;
    self->stride = json_integer_value(json_object_get(saved, "stride"));
    /* There may be more shards than cubes. */
    return (self->all.count > 0 || seek->options.shard_count > 1) && self->stride >= 1 &&
           self->stride <= mean_wage(seek);
}
