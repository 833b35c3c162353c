/* The finders for trees that need no general method: backward induction where one player decides
 * alone, and the linear program where two have a constant sum. Each has one candidate. */
#include "entente/tree/equilibrium.h"
#include "entente/tree/profile.h"
#include "nash_search.h"

struct easy_finder {
    struct finder finder;
    const struct tree *tree;
    struct run *program; /* NULL for an induction */
    bool has_answered;
};

static struct finder *new_finder(const struct finder_type *type, const struct tree *tree,
                                 struct run *program)
{
    struct easy_finder *self = memory_new(1, sizeof(*self));
    *self = (struct easy_finder){
        .finder = {.type = type, .profile = profile_new(tree)}, .tree = tree, .program = program};
    return &self->finder;
}

static void free_finder(struct finder *finder)
{
    run_free(((struct easy_finder *)finder)->program);
    free(finder->profile);
    free(finder);
}

static struct finder *new_induction(const struct tree *tree, double gap, uint64_t seed)
{
    (void)gap, (void)seed;
    return new_finder(&finder_induction, tree, NULL);
}

static enum finder_news step_induction(struct finder *finder, struct run *run)
{
    (void)run;
    struct easy_finder *self = (struct easy_finder *)finder;
    if (self->has_answered)
        return FINDER_GAVE_UP;
    for (int player = 0; player < self->tree->players.count; player++)
        profile_respond(self->tree, finder->profile, player, (struct tie_break){.friend = -1});
    self->has_answered = true;
    return FINDER_HAS_CANDIDATE;
}

const struct finder_type finder_induction = {
    .name = "induction", .new = new_induction, .step = step_induction, .free = free_finder};

static struct finder *new_lp(const struct tree *tree, double gap, uint64_t seed)
{
    (void)gap, (void)seed;
    /* A run keeps a reference, which changes nothing else of a tree. */
    const union {
        const struct tree *given;
        struct tree *shared;
    } reference = {.given = tree};
    const struct nash_options options = {.method = NASH_LP, .gap = -1};
    return new_finder(&finder_lp, tree, nash_begin(reference.shared, &options));
}

static enum finder_news step_lp(struct finder *finder, struct run *run)
{
    (void)run;
    struct easy_finder *self = (struct easy_finder *)finder;
    if (self->has_answered)
        return FINDER_GAVE_UP;
    if (!self->program->type->step(self->program))
        return FINDER_BUSY;
    json_t *result = json_object();
    run_report(self->program, result);
    profile_read_all(self->tree, finder->profile, json_object_get(result, "strategy"));
    json_decref(result);
    self->has_answered = true;
    return FINDER_HAS_CANDIDATE;
}

const struct finder_type finder_lp = {
    .name = "lp", .new = new_lp, .step = step_lp, .free = free_finder};
