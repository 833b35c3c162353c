#include "normal.h"

#include <math.h>
#include <unistd.h>

#include "entente/base/file.h"
#include "entente/formats/gambit.h"

static const double STRETCHES[][2] = {{1, 0}, {1e-6, 0}, {1e8, 0}, {1, 1e6}, {0.37, -5}};

static double count_strategies(struct normal *self)
{
    double profiles = 1;
    for (int player = 0; player < self->tree->players.count; player++) {
        const int_list *sets = &self->tree->players.items[player].sets;
        double count = 1;
        for (int i = 0; i < sets->count; i++)
            count *= self->tree->sets.items[sets->items[i]].action_count;
        self->counts[player] = (int)fmin(count, 1e9);
        profiles *= count;
    }
    return profiles;
}

static struct tree *read_tree(const char *path)
{
    struct error error = {0};
    char *text = file_read(path, &error);
    struct tree *tree = memory_checked(gambit_read(text, path, &error));
    free(text);
    return tree;
}

/* The generator puts outcomes only on leaves. */
static void load_stretched(struct normal *self, const char *path)
{
    struct tree *twin = read_tree(path);
    for (int i = 0; i < twin->payoffs.count; i++)
        twin->payoffs.items[i] =
            (struct amount){.value = twin->payoffs.items[i].value * self->factor + self->shift};
    FILE *out = memory_checked(fopen(path, "w"));
    gambit_write_tree(out, twin);
    fclose(out);
    tree_release(twin);
    ask(&self->bench, "load %s as sample", path);
}

struct normal normal_new(uint64_t seed, const char *options, int most_profiles)
{
    const double *stretch = STRETCHES[seed % COUNT_OF(STRETCHES)];
    struct normal self = {.bench = bench_new(seed), .factor = stretch[0], .shift = stretch[1]};
    struct random *random = &self.bench.random;
    char *path = text_format("%s/sample.efg", self.bench.folder);
    do {
        tree_release(self.tree);
        ask(&self.bench,
            "generate tree depth=%d actions=%d signals=%d chance=0.2 payoffs=%d seed=%d %s as "
            "sample",
            random_between(random, 2, 6), random_between(random, 2, 3),
            random_between(random, 1, 2), random_chance(random, 0.4) ? 1 : 10,
            random_below(random, 1000000), options);
        ask(&self.bench, "export sample %s", path);
        self.tree = read_tree(path);
    } while (count_strategies(&self) > most_profiles || self.counts[0] < 2 || self.counts[1] < 2);
    load_stretched(&self, path);
    unlink(path);
    free(path);
    return self;
}

void normal_free(struct normal *self)
{
    tree_release(self->tree);
    bench_free(&self->bench);
}

int normal_choice(const struct normal *self, int strategy, int set)
{
    const struct tree_set *sets = self->tree->sets.items;
    for (int i = 0; i < sets[set].index; i++)
        strategy /= sets[self->tree->players.items[sets[set].player].sets.items[i]].action_count;
    return strategy % sets[set].action_count;
}

struct query {
    const int *strategies;
    int player, set, deviation;
};

static double walk(const struct normal *self, const struct query *query, int number, bool passed)
{
    const struct tree *tree = self->tree;
    const struct tree_node *node = &tree->nodes.items[number];
    if (node->set < 0)
        return passed && node->outcome >= 0
                   ? tree->payoffs.items[node->outcome * tree->players.count + query->player].value
                   : 0;
    const struct tree_set *set = &tree->sets.items[node->set];
    passed |= node->set == query->set;
    if (set->player != TREE_CHANCE) {
        const bool deviates = passed && set->player == query->player && query->deviation >= 0;
        const int choice = normal_choice(
            self, deviates ? query->deviation : query->strategies[set->player], node->set);
        return walk(self, query, tree_child(tree, number, choice), passed);
    }
    double sum = 0;
    for (int i = 0; i < set->action_count; i++)
        sum += tree->actions.items[set->first_action + i].chance.value *
               walk(self, query, tree_child(tree, number, i), passed);
    return sum;
}

double normal_payoff(const struct normal *self, const int *strategies, int player, int set,
                     int deviation)
{
    const double payoff =
        walk(self, &(struct query){strategies, player, set, deviation}, 0, set < 0);
    return round(payoff * 0x1p36) / 0x1p36;
}

bool normal_agrees(const struct normal *self, const char *field, double expected, int terms)
{
    const double found =
        (result_get_number(self->bench.result, field) - terms * self->shift) / self->factor;
    const bool agrees =
        result_has(self->bench.result, field) ? fabs(found - expected) < 1e-5 : isinf(expected);
    if (!agrees)
        printf("# %s is %.10g, not %.10g\n", field, found, expected);
    return agrees;
}
