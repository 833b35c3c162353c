/* Büchi games by repeated attractors. Nodes from which we cannot force an accepting one are lost,
 * and so is whatever the others can force into those; that is repeated until no more is lost. */
#include "buchi_game.h"

#include "entente/base/adjacency.h"
#include "entente/base/components.h"
#include "entente/base/guard.h"
#include "entente/base/watchdog.h"
#include "view_graph.h"

struct solver {
    struct buchi_game *game;
    int node_count, choice_count;
    struct adjacency sources; /* by node: the choices that have it as a target */
    int *owners, *waiting;    /* by choice: its node, and its targets that are not yet attracted */
    int *open;                /* by node: its choices that are not lost */
    bool *attracted;
    int *queue;
};

static int compare_keys(const void *first, const void *second)
{
    const uint64_t keys[] = {*(const uint64_t *)first, *(const uint64_t *)second};
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

int sort_distinct(uint64_t *keys, int count)
{
    if (count < 2)
        return count;
    qsort(keys, count, sizeof(*keys), compare_keys);
    int kept = 1;
    for (int i = 1; i < count; i++)
        if (keys[i] != keys[kept - 1])
            keys[kept++] = keys[i];
    return kept;
}

int find_cycle_of_priority(int count, const int *first, int *targets, const int *priorities,
                           int priority)
{
    for (int at = 0; at < first[count]; at++)
        if (targets[at] >= 0 && priorities[targets[at]] > priority)
            targets[at] = -1;
    int *components = components_find(count, first, targets);
    int found = -1;
    for (int node = 0; found < 0 && node < count; node++)
        for (int at = first[node]; priorities[node] == priority && at < first[node + 1]; at++)
            if (targets[at] >= 0 && components[targets[at]] == components[node])
                found = node;
    free(components);
    return found;
}

void buchi_game_end_choice(struct buchi_game *self)
{
    LIST_PUSH(self->target_ends, self->targets.count);
}

void buchi_game_end_node(struct buchi_game *self, bool accepting)
{
    LIST_PUSH(self->choice_ends, self->target_ends.count);
    LIST_PUSH(self->accepting, accepting);
}

void buchi_game_clear(struct buchi_game *self)
{
    free(self->choice_ends.items);
    free(self->target_ends.items);
    free(self->targets.items);
    free(self->accepting.items);
    free(self->ranks);
    free(self->best);
    *self = (struct buchi_game){0};
}

/* Loses the first nodes of the queue, and all that the others can force into them. */
static void spread_losses(const struct solver *self, int count)
{
    for (int i = 0; i < count; i++) {
        const int node = self->queue[i];
        for (int at = self->sources.first[node]; at < self->sources.first[node + 1]; at++) {
            const int choice = self->sources.items[at];
            if (self->game->ranks[choice] == RANK_LOST)
                continue;
            self->game->ranks[choice] = RANK_LOST;
            if (--self->open[self->owners[choice]] == 0)
                self->queue[count++] = self->owners[choice];
        }
    }
}

/* Takes a choice whose targets are all attracted. Returns the new length of the queue. */
static int complete(const struct solver *self, int choice, int rank, int count)
{
    const int node = self->owners[choice];
    self->game->ranks[choice] = rank;
    if (self->game->best[node] < 0)
        self->game->best[node] = choice;
    if (!self->attracted[node])
        self->queue[count++] = node;
    self->attracted[node] = true;
    return count;
}

static void attract(const struct solver *self)
{
    const struct buchi_game *game = self->game;
    int count = 0;
    for (int node = 0; node < self->node_count; node++) {
        game->best[node] = -1;
        self->attracted[node] = self->open[node] > 0 && game->accepting.items[node];
        if (self->attracted[node])
            self->queue[count++] = node;
    }
    for (int choice = 0; choice < self->choice_count; choice++) {
        self->waiting[choice] =
            game->target_ends.items[choice] - buchi_game_first_target(game, choice);
        if (self->waiting[choice] == 0 && game->ranks[choice] != RANK_LOST)
            count = complete(self, choice, 0, count);
    }
    for (int i = 0; i < count; i++) {
        const int node = self->queue[i];
        const int rank = game->accepting.items[node] ? 1 : game->ranks[game->best[node]] + 1;
        for (int at = self->sources.first[node]; at < self->sources.first[node + 1]; at++) {
            const int choice = self->sources.items[at];
            if (game->ranks[choice] != RANK_LOST && --self->waiting[choice] == 0)
                count = complete(self, choice, rank, count);
        }
    }
}

/* Puts the nodes that are newly lost into the queue, and returns their number. */
static int lose_the_rest(const struct solver *self)
{
    const struct buchi_game *game = self->game;
    int count = 0;
    for (int node = 0; node < self->node_count; node++) {
        if (self->attracted[node] || self->open[node] == 0)
            continue;
        for (int i = buchi_game_first_choice(game, node); i < game->choice_ends.items[node]; i++)
            game->ranks[i] = RANK_LOST;
        self->open[node] = 0;
        self->queue[count++] = node;
    }
    return count;
}

static struct adjacency find_sources(const struct buchi_game *game)
{
    int *choices = memory_new(game->targets.count, sizeof(int));
    guard_hold(free, choices);
    for (int choice = 0, at = 0; choice < game->target_ends.count; choice++)
        while (at < game->target_ends.items[choice])
            choices[at++] = choice;
    const struct adjacency sources =
        adjacency_group(game->choice_ends.count, game->targets.items, choices, game->targets.count);
    guard_let_go(choices);
    free(choices);
    return sources;
}

bool buchi_game_solve(struct buchi_game *self)
{
    const int nodes = self->choice_ends.count;
    const int choices = self->target_ends.count;
    DISCARD(free, self->ranks);
    DISCARD(free, self->best);
    self->ranks = memory_new(choices, sizeof(int));
    self->best = memory_new(nodes, sizeof(int));
    struct solver solver = {.game = self,
                            .node_count = nodes,
                            .choice_count = choices,
                            .sources = find_sources(self),
                            .owners = memory_new(choices, sizeof(int)),
                            .waiting = memory_new(choices, sizeof(int)),
                            .open = memory_new(nodes, sizeof(int)),
                            .attracted = memory_new(nodes, sizeof(bool)),
                            .queue = memory_new(nodes, sizeof(int))};
    int lost = 0;
    for (int node = 0; node < nodes; node++) {
        for (int i = buchi_game_first_choice(self, node); i < self->choice_ends.items[node]; i++) {
            solver.owners[i] = node;
            solver.open[node]++;
        }
        if (solver.open[node] == 0)
            solver.queue[lost++] = node;
    }
    do {
        spread_losses(&solver, lost);
        attract(&solver);
        lost = lose_the_rest(&solver);
        watchdog_count((long)OBSERVED_EFFORT_PER_WORK * (nodes + self->targets.count));
    } while (lost > 0 && !watchdog_poll());
    adjacency_free(&solver.sources);
    void *const blocks[] = {solver.owners, solver.waiting, solver.open, solver.attracted,
                            solver.queue};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    return lost == 0;
}
