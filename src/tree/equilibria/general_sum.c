/* The run behind `nash` on a tree with any payoffs. It is one search on the whole tree, or one for
 * each subgame. Either way, the answer is then judged on the whole tree. */
#include <math.h>

#include "entente/base/guard.h"
#include "entente/tree/exact_profile.h"
#include "entente/tree/profile.h"
#include "nash_search.h"
#include "payoff_scale.h"
#include "subgames.h"

enum { MOST_NODES_TO_GUESS = 200000, MOST_SEQUENCES_TO_PIVOT = 150, MOVES_SHOWN = 4 };

/* Regret matching need not converge here, so by itself it has a ration, and a wider gap. */
static const long WORK_FOR_CFR = 3000000000, WORK_FOR_FRACTIONS = 30000000;
static const double USUAL_GAP = 1e-3;

static const char NONE_FOUND[] =
    "no equilibrium was found, though every game has one; another seed= or method= may do better";

struct general_sum {
    struct run run;
    struct tree *tree;
    struct general_sum_options options;
    struct tolerance tolerance;
    bool has_begun;

    struct subgames *subgames; /* NULL unless it is to be subgame perfect */
    struct tree *subgame;      /* that is being searched */
    struct nash_search *search;
    long iterations; /* of the searches that have ended */
    json_t *answer;  /* NULL until the end */
};

static json_t *describe_payoffs(const struct tree *tree, const double *payoffs, bool tidily)
{
    json_t *by_player = json_object();
    for (int player = 0; player < tree->players.count; player++) {
        const struct payoff_scale scale =
            tidily ? payoff_scale_of(tree, player) : (struct payoff_scale){.unit = 1};
        result_put_number(by_player, names_at(&tree->agents, player),
                          payoff_scale_tidy(&scale, payoffs[player]));
    }
    return by_player;
}

static void put_payoffs(const struct tree *tree, const double *profile, json_t *result)
{
    double payoffs[TREE_MAX_PLAYERS];
    profile_payoffs(tree, profile, payoffs);
    result_put(result, "payoffs", describe_payoffs(tree, payoffs, true));
}

static void put_profile(const struct general_sum *self, const double *profile, json_t *result)
{
    const struct tree *tree = self->tree;
    double gap = 0;
    result_put_flag(result, "confirmed", tolerance_admits(&self->tolerance, tree, profile, &gap));
    result_put_number(result, "gap", gap);
    put_payoffs(tree, profile, result);
    if (tree->constant_sum) {
        const char *first = names_at(&tree->agents, 0);
        result_put_text(result, "player", first);
        json_object_set(result, "value",
                        json_object_get(json_object_get(result, "payoffs"), first));
    }
    result_put(result, "strategy",
               (self->subgames ? profile_describe_whole : profile_describe_all)(tree, profile));
}

/* Takes over the fractions, which may be NULL. Returns whether they are an equilibrium. */
static bool put_exact(const struct tree *tree, mpq_t *fractions, json_t *result)
{
    json_t *exact =
        fractions ? exact_profile_confirm(tree, fractions, json_object_get(result, "strategy"))
                  : NULL;
    exact_profile_free(tree, fractions);
    if (exact)
        result_put(result, "exact", exact);
    return exact != NULL;
}

static bool put_guess(const struct tree *tree, const double *profile, json_t *result)
{
    return tree->nodes.count <= MOST_NODES_TO_GUESS &&
           put_exact(tree, exact_profile_guess(tree, profile), result);
}

/* The finder may be NULL. */
static bool conclude(struct general_sum *self, double *profile, struct finder *finder)
{
    const struct tree *tree = self->tree;
    mpq_t *fractions = finder && finder->type->make_exact ? finder->type->make_exact(finder) : NULL;
    for (int action = 0; fractions && action < tree->actions.count; action++)
        if (tree->sets.items[tree->actions.items[action].set].player != TREE_CHANCE)
            profile[action] = mpq_get_d(fractions[action]);
    json_t *answer = json_pack("{ss}", "method", finder ? finder->type->name : "subgames");
    put_profile(self, profile, answer);
    if (!put_exact(tree, fractions, answer) && result_get_flag(answer, "confirmed"))
        put_guess(tree, profile, answer);
    self->answer = answer;
    const double gap = result_get_number(answer, "gap");
    run_say(&self->run, "profile", json_pack("{so}", "gap", result_number(gap)),
            "checked on the tree, the players could gain %.3g in all by leaving this profile", gap);
    return true;
}

static bool give_up(struct general_sum *self)
{
    self->answer = json_pack("{ss}", "failure", NONE_FOUND);
    return true;
}

static bool is_approximate(const struct general_sum *self)
{
    return self->options.method == FINDING_CFR && !self->subgames;
}

static bool has_had_enough(const struct general_sum *self)
{
    const struct finder *finder = self->search->latest;
    if (self->options.most_iterations > 0)
        return self->iterations + self->search->iterations >= self->options.most_iterations;
    return self->options.method == FINDING_CFR && finder && finder->work > WORK_FOR_CFR;
}

static bool step_whole(struct general_sum *self)
{
    const enum finder_news news = nash_search_step(self->search, &self->run);
    struct finder *finder = self->search->latest;
    if (news == FINDER_BUSY && !has_had_enough(self))
        return false;
    if (news == FINDER_HAS_CANDIDATE || (finder && is_approximate(self)))
        return conclude(self, finder->profile, finder);
    return give_up(self);
}

static void write_place(FILE *out, const struct tree *tree, int node)
{
    int moves[MOVES_SHOWN];
    int count = 0;
    for (; node > 0 && count < MOVES_SHOWN; node = tree->nodes.items[node].parent)
        moves[count++] = tree->nodes.items[node].branch;
    fputs(count == 0 ? "from the start" : node > 0 ? "after ..., " : "after ", out);
    while (count-- > 0)
        fprintf(out, "%s%s", tree_action_name(tree, moves[count]), count > 0 ? ", " : "");
}

/* `how` is a new text. */
static void close_subgame(struct general_sum *self, char *how)
{
    const struct tree *tree = self->tree;
    const int root = subgames_root(self->subgames);
    const double *payoffs = subgames_close(self->subgames);
    if (self->run.trace_limit > 0) {
        json_t *fields =
            json_pack("{siso}", "node", root, "payoffs", describe_payoffs(tree, payoffs, false));
        struct text_builder builder;
        FILE *out = text_begin(&builder);
        write_place(out, tree, root);
        fprintf(out, ", %s, which pays", how);
        for (int player = 0; player < tree->players.count; player++)
            fprintf(out, "%s %.6g", player > 0 ? "," : "", payoffs[player]);
        result_put_built(fields, "text", &builder);
        run_tell(&self->run, "subgame", fields);
    }
    free(how);
}

static char *describe_choice(const struct general_sum *self)
{
    const struct tree *tree = self->tree;
    const struct tree_set *set =
        &tree->sets.items[tree->nodes.items[subgames_root(self->subgames)].set];
    if (set->player == TREE_CHANCE)
        return text_copy("chance moves");
    int action = set->first_action;
    while (self->subgames->profile[action] == 0)
        action++;
    return text_format("%s chooses %s", names_at(&tree->agents, set->player),
                       tree_action_name(tree, action));
}

/* The errors of nested subgames add up, so each has a part of the tolerance. */
static void begin_subgame(struct general_sum *self)
{
    enum { PARTS = 10 };
    DISCARD(tree_release, self->subgame);
    self->subgame = subgames_extract(self->subgames);
    struct tolerance tolerance = {.sum = self->tolerance.sum / PARTS};
    for (int i = 0; i < self->subgames->players.count; i++)
        tolerance.each[i] = self->tolerance.each[self->subgames->players.items[i]] / PARTS;
    const bool suits = self->options.method != FINDING_LEMKE || self->subgame->players.count == 2;
    self->search = nash_search_new(self->subgame, suits ? self->options.method : FINDING_AUTO,
                                   &tolerance, self->options.seed);
}

static bool step_subgames(struct general_sum *self)
{
    if (self->subgames->left == 0) {
        conclude(self, self->subgames->profile, NULL);
        if (result_get_flag(self->answer, "confirmed"))
            return true;
        DISCARD(json_decref, self->answer);
        return give_up(self);
    }
    if (!self->search && subgames_choose(self->subgames)) {
        close_subgame(self, describe_choice(self));
        return false;
    }
    if (!self->search)
        begin_subgame(self);
    const enum finder_news news = nash_search_step(self->search, &self->run);
    if (news != FINDER_HAS_CANDIDATE)
        return (news == FINDER_GAVE_UP || has_had_enough(self)) && give_up(self);
    subgames_adopt(self->subgames, self->subgame, self->search->latest->profile);
    self->iterations += self->search->iterations;
    DISCARD(nash_search_free, self->search);
    close_subgame(
        self, text_format("a subgame of %d nodes is in equilibrium", self->subgame->nodes.count));
    return false;
}

static void begin(struct general_sum *self)
{
    const struct tree *tree = self->tree;
    self->tolerance = tolerance_of(tree);
    self->tolerance.sum = fmax(self->options.gap, 0);
    if (self->options.is_subgame_perfect)
        self->subgames = subgames_new(tree);
    for (int i = 0; is_approximate(self) && self->options.gap < 0 && i < tree->players.count; i++)
        self->tolerance.sum += USUAL_GAP * payoff_scale_of(tree, i).unit / tree->players.count;
    if (!self->subgames)
        self->search =
            nash_search_new(tree, self->options.method, &self->tolerance, self->options.seed);
    self->has_begun = true;
}

static bool step(struct run *run)
{
    struct general_sum *self = (struct general_sum *)run;
    if (!self->has_begun)
        begin(self);
    return self->subgames ? step_subgames(self) : step_whole(self);
}

/* Only regret matching has something to show before its end. */
static void report(const struct run *run, json_t *result)
{
    const struct general_sum *self = (const struct general_sum *)run;
    const struct finder *finder = self->search ? self->search->latest : NULL;
    result_put_text(result, "method", finder ? finder->type->name : NULL);
    result_put_number(result, "iterations",
                      (double)(self->iterations + (self->search ? self->search->iterations : 0)));
    if (self->subgames)
        result_put_number(result, "subgames", self->subgames->roots.count);
    if (self->answer)
        json_object_update(result, self->answer);
    else if (finder && is_approximate(self))
        put_profile(self, finder->profile, result);
}

static void set_scene(const struct run *run, json_t *scene)
{
    const struct general_sum *self = (const struct general_sum *)run;
    const enum finding_method method = self->options.method;
    if (!self->options.is_subgame_perfect && method != FINDING_LEMKE &&
        (method != FINDING_AUTO || self->tree->players.count > 2))
        result_put_text(scene, "shows", "gap");
}

static void free_run(struct run *run)
{
    struct general_sum *self = (struct general_sum *)run;
    nash_search_free(self->search);
    subgames_free(self->subgames);
    tree_release(self->subgame);
    tree_release(self->tree);
    json_decref(self->answer);
    free(self);
}

struct run *general_sum_begin(struct tree *tree, const struct general_sum_options *options)
{
    static const char *const kinds[] = {FINDER_EVENTS, "subgame", "profile", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report,
                                         .free = free_run,
                                         .set_scene = set_scene};
    struct general_sum *self = memory_new(1, sizeof(*self));
    *self = (struct general_sum){.run.type = &type, .tree = tree_keep(tree), .options = *options};
    return &self->run;
}

/* Fractions with long denominators cannot be guessed, but a short path of pivots ends in some. */
static void pivot_for_fractions(struct tree *tree, json_t *result)
{
    struct run *run = general_sum_begin(
        tree, &(struct general_sum_options){.method = FINDING_LEMKE, .gap = -1, .seed = 1});
    const struct general_sum *self = (const struct general_sum *)run;
    while (
        !watchdog_poll() && !step(run) &&
        !(self->search && self->search->latest && self->search->latest->work > WORK_FOR_FRACTIONS))
        continue;
    static const char *const fields[] = {"strategy", "gap", "exact"};
    for (int i = 0; result_has(self->answer, "exact") && i < COUNT_OF(fields); i++)
        json_object_set(result, fields[i], json_object_get(self->answer, fields[i]));
    run_free(run);
}

void constant_sum_complete(struct tree *tree, bool is_solved, json_t *result)
{
    double *profile = profile_new(tree);
    profile_read_all(tree, profile, json_object_get(result, "strategy"));
    put_payoffs(tree, profile, result);
    const int sequences = tree->players.items[0].treeplex.sequence_count +
                          tree->players.items[1].treeplex.sequence_count;
    if (is_solved && !put_guess(tree, profile, result) && sequences <= MOST_SEQUENCES_TO_PIVOT)
        pivot_for_fractions(tree, result);
    free(profile);
}
