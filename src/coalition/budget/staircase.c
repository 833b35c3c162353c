/* Interdiction by covering decomposition. A fix beats a level if it hits every attack that costs no
 * more, so the cheapest such fix is an implicit hitting set, whose cores the attacker supplies. The
 * attack that this fix leaves is the next level, and all the cores so far stay good for it. So the
 * whole staircase is proven from its cheap end.
 *
 * A local search meanwhile tries to beat the highest level so far with all of the budget, to have
 * a good fix ready when the user stops waiting. */
#include "staircase.h"

#include <string.h>

#include "entente/base/exact.h"
#include "entente/base/guard.h"
#include "entente/coalition/budget.h"

enum {
    HEAD_START = 1000000, /* work that the exact search does alone */
    EXACT_SHARE = 4,      /* its work for each unit of the local search's */
};

void point_clear(struct point *point)
{
    free(point->fix);
    attack_clear(&point->attack);
    *point = (struct point){0};
}

static bool is_allowed(const struct staircase *self, const struct set *fix)
{
    return terms_extra(self->prices, fix, fix) < HITTING_INFINITY;
}

static void begin_trial(struct staircase *self, const struct set *fix, int64_t to_beat,
                        enum source source)
{
    self->trial =
        (struct point){.fix = set_copy(fix), .price = terms_wages(self->prices, fix), .tried = -1};
    self->to_beat = to_beat;
    self->source = source;
    self->attacker->ops->begin(self->attacker, self->trial.fix, to_beat);
}

/* How many points of the front cost at most a price. */
static int count_within(const struct staircase *self, int64_t price)
{
    int count = 0;
    while (count < self->front.count && self->front.items[count].price <= price)
        count++;
    return count;
}

/* That of the last among the first so many points. */
static int64_t level_of(const struct staircase *self, int count)
{
    return count > 0 ? self->front.items[count - 1].attack.total : LOWEST_LEVEL;
}

/* Moves the trial into the front, in place of the points that it is as good as, unless one of them
 * is as good as it. Of two that are equal, a part of a fix is better than the whole. */
static void offer_trial(struct staircase *self)
{
    struct point *trial = &self->trial;
    const int within = count_within(self, trial->price);
    if (trial->attack.total < level_of(self, within))
        return;
    if (trial->attack.total == level_of(self, within)) {
        const struct point *rival = &self->front.items[within - 1];
        if (rival->price < trial->price || !set_within(trial->fix, rival->fix) ||
            set_equal(trial->fix, rival->fix))
            return;
        trial->tried = rival->tried;
    }
    LIST_RESERVE(self->front, self->front.count + 1);
    struct point *points = self->front.items;
    const int first = count_within(self, trial->price - 1);
    int end = first;
    for (; end < self->front.count && points[end].attack.total <= trial->attack.total; end++)
        point_clear(&points[end]);
    memmove(points + first + 1, points + end, (self->front.count - end) * sizeof(*points));
    self->front.count += first + 1 - end;
    points[first] = *trial;
    *trial = (struct point){0};
    if (self->source != SOURCE_NOTHING)
        staircase_emit(self, "improvement", &points[first]);
}

static void keep_baseline(struct staircase *self)
{
    const struct attack *attack = &self->trial.attack;
    self->baseline.attack.total = attack->total;
    self->baseline.attack.agents = attack->agents ? set_copy(attack->agents) : NULL;
    self->baseline.attack.moves = attack->moves ? set_copy(attack->moves) : NULL;
    self->baseline.fix = set_copy(self->trial.fix);
}

/* In a long search, a fix that fails is tried again with all of its attack added. The next attack
 * then shares nothing with the last, and so adds its own price to the bound. Returns a new set, or
 * NULL. */
static struct set *widen_trial(const struct staircase *self)
{
    const struct attack *attack = &self->trial.attack;
    const bool is_exact = self->source == SOURCE_EXACT || self->source == SOURCE_WIDER;
    if (!is_exact || self->exact_work <= HEAD_START || attack->total > self->to_beat ||
        set_is_empty(attack->core))
        return NULL;
    struct set *wider = set_copy(self->trial.fix);
    set_unite(wider, attack->core);
    return wider;
}

static void await_attack(struct staircase *self)
{
    struct attack *attack = &self->trial.attack;
    const long before = self->attacker->work;
    const bool is_over = self->attacker->ops->step(self->attacker, attack);
    *(self->source == SOURCE_GUESS ? &self->local_work : &self->exact_work) +=
        self->attacker->work - before;
    if (!is_over)
        return;
    self->trials++;
    if (attack->core) {
        set_subtract(attack->core, self->prices->barred);
        staircase_add_cut(self, attack->total, attack->condition, attack->core);
    }
    if (self->source == SOURCE_NOTHING)
        keep_baseline(self);
    staircase_emit(self, "attack", &self->trial);
    struct set *wider = widen_trial(self);
    if (attack->total > self->to_beat && self->trial.price < self->ceiling &&
        is_allowed(self, self->trial.fix))
        offer_trial(self);
    point_clear(&self->trial);
    if (wider)
        begin_trial(self, wider, self->to_beat, SOURCE_WIDER);
    free(wider);
}

/* A hitting set may have members that are free and not needed. Returns whether it tries a point of
 * the front without one. */
static bool try_fewer(struct staircase *self)
{
    for (int i = 0; i < self->front.count; i++) {
        struct point *point = &self->front.items[i];
        for (int member = 0; (member = set_next(point->fix, point->tried + 1)) >= 0;) {
            point->tried = member;
            if (self->prices->wages[member] > 0)
                continue;
            struct set *fewer = set_copy(point->fix);
            set_remove(fewer, member);
            if (is_allowed(self, fewer))
                begin_trial(self, fewer, point->attack.total - 1, SOURCE_FEWER);
            free(fewer);
            if (self->trial.fix)
                return true;
        }
    }
    return false;
}

static void give_to_exact(struct staircase *self, const struct cut *cut)
{
    hitting_search_add(self->exact, cut->core, cut->condition);
}

/* It cannot follow a condition, so it hits an attack even where it need not. */
static void give_to_local(struct staircase *self, const struct cut *cut)
{
    const bool is_conditional = !set_is_empty(cut->condition);
    if (set_is_empty(cut->core))
        self->is_local_stuck |= !is_conditional;
    else if (!is_conditional || cut->level > LOWEST_LEVEL)
        local_search_add(self->local, cut->core);
}

static void give_cuts(struct staircase *self, struct progress_of_cuts *given, int64_t level,
                      void (*give)(struct staircase *self, const struct cut *cut))
{
    for (int i = level > given->level ? 0 : given->count; i < self->cuts.count; i++) {
        const struct cut *cut = &self->cuts.items[i];
        if (cut->level <= level && (i >= given->count || cut->level > given->level))
            give(self, cut);
    }
    *given = (struct progress_of_cuts){.count = self->cuts.count, .level = level};
}

/* The last point within the old bound is now proven, unless it was before. */
static void raise_lower(struct staircase *self, int64_t bound)
{
    if (bound <= self->lower)
        return;
    const int within = count_within(self, self->lower);
    const bool is_news = within > 0 && self->front.items[within - 1].price == self->lower;
    self->lower = bound;
    if (level_of(self, within) < HITTING_INFINITY)
        staircase_emit_bound(self, level_of(self, within));
    if (is_news)
        staircase_emit(self, "step", &self->front.items[within - 1]);
}

/* A higher level only adds cuts, so the search goes on from one step of the curve to the next,
 * unless it has pruned what is now in question. */
static void update_exact(struct staircase *self, int64_t level, int64_t next)
{
    if (self->exact && next > self->exact_ceiling)
        DISCARD(hitting_search_free, self->exact);
    if (!self->exact) {
        self->exact = hitting_search_new(self->prices->agent_count, self->prices->wages);
        self->exact_ceiling = self->ceiling;
        self->exact_cuts = (struct progress_of_cuts){0};
    }
    give_cuts(self, &self->exact_cuts, level, give_to_exact);
}

/* Looks for a fix that beats the last point within the bound, and is cheaper than the next. */
static void step_exact(struct staircase *self)
{
    const int within = count_within(self, self->lower);
    const int64_t level = level_of(self, within);
    const int64_t next =
        within < self->front.count ? self->front.items[within].price : self->ceiling;
    if (level >= HITTING_INFINITY) {
        raise_lower(self, self->ceiling);
        return;
    }
    update_exact(self, level, next);
    const struct set *fix = NULL;
    if (hitting_search_bound(self->exact) < next)
        fix = hitting_search_step(self->exact, self->exact_ceiling, &self->exact_work);
    const int64_t bound = hitting_search_bound(self->exact);
    raise_lower(self, bound < next ? bound : next);
    if (!fix || bound >= next)
        return;
    if (terms_wages(self->prices, fix) >= next)
        self->exact_ceiling = next;
    else if (is_allowed(self, fix))
        begin_trial(self, fix, level, SOURCE_EXACT);
    else
        staircase_cut_disallowed(self, fix);
}

static void step_local(struct staircase *self)
{
    const int64_t level = level_of(self, self->front.count);
    give_cuts(self, &self->local_cuts, level, give_to_local);
    self->is_local_stuck |= level >= HITTING_INFINITY;
    if (self->is_local_stuck)
        return;
    const struct set *fix = local_search_step(self->local, self->ceiling, &self->local_work);
    if (fix && is_allowed(self, fix))
        begin_trial(self, fix, level, SOURCE_GUESS);
}

static bool step(struct run *run)
{
    struct staircase *self = (struct staircase *)run;
    if (!terms_allow_search(self->prices) || !terms_allow_search(self->attacker->terms))
        return false;
    if (self->trial.fix) {
        await_attack(self);
    } else if (!self->baseline.fix) {
        struct set *nothing = set_new(self->prices->agent_count);
        begin_trial(self, nothing, LOWEST_LEVEL, SOURCE_NOTHING);
        free(nothing);
    } else if (try_fewer(self)) {
        /* That has had this step. */
    } else if (!self->is_local_stuck &&
               self->exact_work > HEAD_START + EXACT_SHARE * self->local_work) {
        step_local(self);
    } else {
        step_exact(self);
    }
    return self->lower >= self->ceiling;
}

static void free_staircase(struct run *run)
{
    struct staircase *self = (struct staircase *)run;
    self->attacker->ops->free(self->attacker);
    if (self->exact)
        hitting_search_free(self->exact);
    local_search_free(self->local);
    terms_release(self->prices);
    point_clear(&self->baseline);
    point_clear(&self->trial);
    for (int i = 0; i < self->front.count; i++)
        point_clear(&self->front.items[i]);
    for (int i = 0; i < self->cuts.count; i++) {
        free(self->cuts.items[i].condition);
        free(self->cuts.items[i].core);
    }
    free(self->front.items);
    free(self->cuts.items);
    free(self);
}

/* Prices are whole grains, so to round the budget down changes no comparison. */
static int64_t ceiling_of(const struct terms *prices, double budget)
{
    mpq_t exact;
    mpq_init(exact);
    exact_of_double(exact, budget);
    const int64_t units = terms_units(prices, exact);
    mpq_clear(exact);
    return (units < HITTING_INFINITY ? units : HITTING_INFINITY / 4) / prices->grain + 1;
}

/* Takes over the attacker. The vote is NULL unless the problem is one. */
static struct run *start(struct attacker *attacker, const struct circuit *vote,
                         const struct budget_options *options)
{
    static const struct run_type type = {.event_kinds = staircase_event_kinds,
                                         .step = step,
                                         .report = staircase_report,
                                         .describe = staircase_describe,
                                         .free = free_staircase,
                                         .set_scene = staircase_set_scene,
                                         .save = staircase_save,
                                         .restore = staircase_restore};
    struct terms *prices = options->prices;
    struct staircase *self = memory_new(1, sizeof(*self));
    *self = (struct staircase){
        .run.type = &type,
        .attacker = attacker,
        .fixables = attacker->moves ? attacker->moves : attacker->agents,
        .prices = terms_keep(prices),
        .budget = options->budget,
        .ceiling = ceiling_of(prices, options->budget),
        .local = local_search_new(prices->agent_count, prices->wages, options->seeking.seed)};
    staircase_cut_fixed(self);
    if (vote)
        staircase_cut_dominated(self, vote);
    self->given_cuts = self->cuts.count;
    return &self->run;
}

struct run *budget_of_agents(const struct problem *attacks, struct arena *arena,
                             const struct budget_options *options, struct error *error)
{
    struct run *search = problem_seek(attacks, options->seeking, options->checking, error);
    if (!search)
        return NULL;
    const bool may_choose = arena && text_equal(options->seeking.method, "auto") &&
                            text_equal(options->checking.engine, "auto");
    struct attacker *attacker = may_choose ? network_attacker_new(arena, attacks->terms) : NULL;
    if (attacker) {
        run_free(search);
        return start(attacker, NULL, options);
    }
    attacker = agent_attacker_new(search);
    return start(attacker, agent_attacker_vote(attacker), options);
}

struct run *budget_of_moves(struct arena *arena, struct terms *terms,
                            const struct budget_options *options, struct error *error)
{
    struct attacker *attacker = move_attacker_new(arena, terms, options->seeking.seed, error);
    return attacker ? start(attacker, NULL, options) : NULL;
}
