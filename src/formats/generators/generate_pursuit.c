/* The pursuit-evasion game of Appendix A of the machines paper, on an endless grid, with the
 * evader's goal at 0,0. Both move at once, and each sees in which direction the other is, if that
 * is near enough. */
#include <math.h>

#include "tree_builder.h"

enum { EVADER = 0, PURSUER = 1, FARTHEST = 1000 };

static const struct option_spec options[] = {
    {.name = "evader",
     .type = OPTION_TEXT,
     .fallback = "2,1",
     .help = "where the evader starts; x grows to the right, y up"},
    {.name = "pursuer",
     .type = OPTION_TEXT,
     .fallback = "1,-1",
     .help = "where the pursuer starts"},
    {.name = "sight",
     .type = OPTION_INTEGER,
     .fallback = "1",
     .help = "each sees the other within so many steps",
     .most = 1e6},
    {.name = "rounds",
     .type = OPTION_INTEGER,
     .fallback = "3",
     .help = "number of rounds",
     .least = 1,
     .most = 6},
    {0},
};

enum direction { LEFT, RIGHT, UP, DOWN, UNSEEN };

static const char *const DIRECTIONS[] = {
    [LEFT] = "left", [RIGHT] = "right", [UP] = "up", [DOWN] = "down", [UNSEEN] = NULL};

struct point {
    int x, y;
};

struct pursuit {
    struct tree_builder builder;
    int sight;
};

/* A player's place, and the set and move that led there. */
struct runner {
    struct point at;
    int set, move;
};

static bool same(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

static struct point moved(struct point from, int direction)
{
    return (struct point){from.x - (direction == LEFT) + (direction == RIGHT),
                          from.y + (direction == UP) - (direction == DOWN)};
}

/* The axis of the greater distance, and left or right on a diagonal. */
static int bearing(struct point from, struct point to, int sight)
{
    const int across = abs(to.x - from.x);
    const int along = abs(to.y - from.y);
    if (across + along > sight)
        return UNSEEN;
    if (across >= along)
        return to.x > from.x ? RIGHT : LEFT;
    return to.y < from.y ? DOWN : UP;
}

static int set_of(struct pursuit *game, int player, const struct runner *runners)
{
    const struct runner *self = &runners[player];
    const int seen = bearing(self->at, runners[1 - player].at, game->sight);
    const int key[] = {self->set, self->move, seen};
    int set = tree_builder_find(&game->builder, player, key, sizeof(key));
    if (set >= 0)
        return set;
    const struct tree *tree = game->builder.tree;
    const char *signal = seen == UNSEEN ? "unseen" : DIRECTIONS[seen];
    char *label = self->set < 0
                      ? text_format("(%s)", signal)
                      : text_format("%s %s(%s)", tree_text(tree, tree->sets.items[self->set].label),
                                    DIRECTIONS[self->move], signal);
    set = tree_builder_set(&game->builder, player, key, sizeof(key), label, signal, DIRECTIONS);
    free(label);
    return set;
}

static void add_rounds(struct pursuit *game, int rounds, const struct runner *runners, bool crossed)
{
    const bool caught = crossed || same(runners[EVADER].at, runners[PURSUER].at);
    const bool home = same(runners[EVADER].at, (struct point){0, 0});
    if (caught || home || rounds == 0) {
        const double payoff = caught ? -1 : home ? 2 : 1;
        tree_builder_leaf(&game->builder, (double[]){payoff, -payoff});
        return;
    }
    const int sets[] = {set_of(game, EVADER, runners), set_of(game, PURSUER, runners)};
    tree_add_node(game->builder.tree, sets[EVADER], -1, 0);
    for (int flight = 0; DIRECTIONS[flight]; flight++) {
        tree_add_node(game->builder.tree, sets[PURSUER], -1, 0);
        for (int chase = 0; DIRECTIONS[chase]; chase++) {
            const struct runner next[] = {
                {moved(runners[EVADER].at, flight), sets[EVADER], flight},
                {moved(runners[PURSUER].at, chase), sets[PURSUER], chase}};
            add_rounds(game, rounds - 1, next,
                       same(next[EVADER].at, runners[PURSUER].at) &&
                           same(next[PURSUER].at, runners[EVADER].at));
        }
    }
}

static bool read_start(const json_t *values, const char *name, struct runner *runner,
                       struct error *error)
{
    double at[2] = {0};
    if (tree_builder_numbers(values, name, at, 2, error) != 2 || at[0] != floor(at[0]) ||
        at[1] != floor(at[1]) || fmax(fabs(at[0]), fabs(at[1])) > FARTHEST)
        return error_set(error, "%s= takes two whole numbers from -%d to %d, as in %s=2,1", name,
                         FARTHEST, FARTHEST, name);
    *runner = (struct runner){.at = {(int)at[0], (int)at[1]}, .set = -1};
    return true;
}

static struct tree *build(const json_t *values, struct random *random, struct error *error)
{
    (void)random;
    struct runner runners[2] = {0};
    if (!read_start(values, "evader", &runners[EVADER], error) ||
        !read_start(values, "pursuer", &runners[PURSUER], error))
        return NULL;
    const int rounds = (int)result_get_number(values, "rounds");
    struct pursuit game = {
        .builder = tree_builder_new("Pursuit-evasion", (const char *[]){"Evader", "Pursuer", NULL}),
        .sight = (int)result_get_number(values, "sight")};
    const bool fits = tree_may_have(game.builder.tree, pow(16, rounds) * 4 / 3, error);
    if (fits)
        add_rounds(&game, rounds, runners, false);
    return tree_builder_end(&game.builder, fits);
}

const struct generator generator_pursuit = {.name = "pursuit",
                                            .summary =
                                                "an evader tries to get past a pursuer on a grid",
                                            .options = options,
                                            .build = build};
