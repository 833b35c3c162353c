/* The dual of a simple game: a set blocks if all the others together lose. So the minimal winners
 * of one are the minimal cores of the other, and a set that fails to block is answered with a
 * winner among the others, made minimal by deletion. Where the primal oracle names its winners,
 * that is cheap, and the others are asked again without that winner, for a disjoint core. A check
 * by regression names a smaller winner too, and the deletion goes on from that.
 *
 * On diagrams a win can take far longer to show than a loss. So a check that goes on for long races
 * a search for one path, whose choosers are a winner; and a deletion that does is given up. */
#include "dual_oracle.h"

#include <math.h>

#include "../../deletion.h"
#include "entente/base/ranking.h"

enum {
    WORK_PER_STEP = 100000,
    MOST_DISJOINT_CORES = 1000,
    MOST_AGENTS_TO_SHRINK = 30000, /* past that, a winner that is named is taken as it is */
    PATH_AFTER_WORK = 200000,
    LEAST_DELETION_EFFORT = 500000
};

struct dual_oracle {
    struct oracle oracle;
    struct oracle_ops ops;
    struct oracle *inner;
    struct terms *primal_terms;
    struct knowledge *primal_knowledge;
    struct ranked *order; /* all the agents, the cheapest last */

    struct question question;
    enum { CHECK, SHRINK, CHECK_REST } phase;
    struct set *rest;  /* those who are not blocked, nor in a core so far */
    struct set *trial; /* a part of them */
    struct deletion deletion;
    long deletion_effort; /* for each of its checks */
    struct answer answer;
    dd primal_family;

    /* Of the question that the primal oracle is at. */
    const struct set *asked;
    long asked_at, path_work;
    bool may_find_path;
    int64_t *path_wages;
    int *turns;
    struct set *choosers;
};

static void ask_inner(struct dual_oracle *self, const struct set *coalition, long effort)
{
    struct oracle *inner = self->inner;
    self->asked = coalition;
    self->asked_at = inner->work;
    self->path_work = 0;
    self->may_find_path = inner->ops->work_path && !inner->ops->witness;
    if (self->may_find_path)
        inner->ops->work_path(inner, NULL, NULL);
    inner->ops->ask(inner, &(struct question){
                               .coalition = coalition, .insight = INSIGHT_NONE, .effort = effort});
}

/* Takes a step of the search for a path, if that is due. Returns whether it has found one. */
static bool seek_path(struct dual_oracle *self)
{
    struct oracle *inner = self->inner;
    if (!self->may_find_path || inner->work - self->asked_at < PATH_AFTER_WORK + self->path_work)
        return false;
    const int count = self->asked->size;
    for (int agent = 0; self->path_work == 0 && agent < count; agent++) {
        self->path_wages[agent] = set_has(self->asked, agent) ? 1 : -1;
        self->turns[agent] = 0;
    }
    self->path_work += WORK_PER_STEP;
    const enum verdict verdict = inner->ops->work_path(inner, self->path_wages, self->turns);
    self->may_find_path = verdict == VERDICT_PENDING;
    set_clear(self->choosers);
    for (int agent = 0; verdict == VERDICT_WINS && agent < count; agent++)
        if (self->turns[agent] > 0)
            set_add(self->choosers, agent);
    return verdict == VERDICT_WINS;
}

static void ask(struct oracle *oracle, const struct question *question)
{
    struct dual_oracle *self = (struct dual_oracle *)oracle;
    struct set *rest = set_complement(question->coalition);
    set_assign(self->rest, rest);
    free(rest);
    set_subtract(self->rest, oracle->barred);
    set_unite(self->rest, oracle->demanded);
    set_list_clear(&self->answer.cores);
    self->question = *question;
    self->phase = CHECK;
    ask_inner(self, self->rest, question->effort);
}

/* Takes the trial as a core. Returns whether the answer is whole. */
static bool keep_core(struct dual_oracle *self)
{
    set_subtract(self->trial, self->oracle.demanded);
    LIST_PUSH(self->answer.cores, set_copy(self->trial));
    if (!self->answer.cores_shrunk || !self->inner->ops->witness || set_is_empty(self->trial) ||
        self->answer.cores.count == MOST_DISJOINT_CORES)
        return true;
    set_subtract(self->rest, self->trial);
    self->phase = CHECK_REST;
    ask_inner(self, self->rest, 0);
    return false;
}

static void begin_core(struct dual_oracle *self, const struct set *witness)
{
    set_assign(self->trial, witness ? witness : self->rest);
    set_unite(self->trial, self->oracle.demanded);
    self->deletion.candidates.count = self->deletion.stride = 0;
    for (int i = 0; i < self->trial->size; i++)
        if (set_has(self->trial, self->order[i].item) &&
            !set_has(self->oracle.demanded, self->order[i].item))
            LIST_PUSH(self->deletion.candidates, self->order[i].item);
    self->deletion_effort = LEAST_DELETION_EFFORT + self->inner->work - self->asked_at;
    self->phase = SHRINK;
}

/* Takes a verdict of the primal oracle. Returns whether the answer is whole. */
static bool learn(struct dual_oracle *self, const struct answer *primal, const struct set *witness)
{
    const bool wins = primal->verdict == VERDICT_WINS;
    if (self->phase == CHECK) {
        const enum verdict opposite = wins ? VERDICT_LOSES : VERDICT_WINS;
        self->answer = (struct answer){
            .verdict = primal->verdict == VERDICT_GAVE_UP ? VERDICT_GAVE_UP : opposite,
            .source = primal->source,
            .cores_shrunk = wins && self->question.insight == INSIGHT_SMALL_CORES};
    }
    if (self->phase != SHRINK && (!wins || self->question.insight == INSIGHT_NONE))
        return true;
    if (wins && self->inner->ops->witness)
        witness = self->inner->ops->witness(self->inner);
    if (self->phase != SHRINK)
        begin_core(self, witness);
    if (witness && self->trial->size > MOST_AGENTS_TO_SHRINK) {
        set_subtract(self->trial, self->oracle.demanded);
        LIST_PUSH(self->answer.cores, set_copy(self->trial));
        return true;
    }
    if (!self->answer.cores_shrunk ||
        !deletion_advance(&self->deletion, self->trial, wins, witness))
        return keep_core(self);
    ask_inner(self, self->trial, self->deletion_effort);
    return false;
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct dual_oracle *self = (struct dual_oracle *)oracle;
    for (const long enough = oracle->work + WORK_PER_STEP; oracle->work < enough;) {
        struct answer primal = {0};
        const bool has_path = seek_path(self);
        if (has_path)
            primal = (struct answer){.verdict = VERDICT_WINS, .source = "path"};
        else
            self->inner->ops->work(self->inner, &primal);
        oracle->work = self->inner->work;
        set_list_clear(&primal.cores);
        if (primal.verdict == VERDICT_PENDING)
            return;
        if (learn(self, &primal, has_path ? self->choosers : primal.enough)) {
            *answer = self->answer;
            self->answer = (struct answer){0};
            return;
        }
    }
}

static void ask_family(struct oracle *oracle, long size, bool patient)
{
    const struct dual_oracle *self = (struct dual_oracle *)oracle;
    self->inner->ops->ask_family(self->inner, size, patient);
}

struct mirror {
    const struct dual_oracle *self;
    const struct dd_table *table;
    dd *images, *blocks;
};

/* Not f(not x): each node's branches trade places, and so do the two leaves. */
static void mirror_family(void *context)
{
    const struct mirror *mirror = context;
    const struct oracle *oracle = &mirror->self->oracle;
    dd *images = mirror->images;
    images[DD_FALSE] = DD_TRUE;
    for (int i = DD_TRUE + 1; i < mirror->table->nodes.count; i++) {
        const struct dd_node *node = &mirror->table->nodes.items[i];
        const int agent = mirror->self->primal_knowledge->order[node->variable];
        if (set_has(oracle->demanded, agent) || set_has(oracle->barred, agent))
            images[i] = images[set_has(oracle->demanded, agent) ? node->high : node->low];
        else
            images[i] =
                dd_choose(dd_literal(node->variable, true), images[node->low], images[node->high]);
    }
    dd_store(mirror->blocks, images[mirror->table->root]);
}

/* A part of the primal family says nothing of who blocks, so there are no rounds. */
static enum family_state work_family(struct oracle *oracle, dd *winners)
{
    struct dual_oracle *self = (struct dual_oracle *)oracle;
    struct knowledge *primal = self->primal_knowledge;
    if (!primal->complete) {
        const enum family_state state =
            self->inner->ops->work_family(self->inner, &self->primal_family);
        if (state == FAMILY_COMPLETE)
            knowledge_complete(primal, self->primal_family,
                               self->inner->family_order ? self->inner->family_order
                                                         : primal->order);
        return state == FAMILY_GAVE_UP ? FAMILY_GAVE_UP : FAMILY_WORKING;
    }
    const struct dd_table *table = knowledge_family(primal);
    struct mirror mirror = {
        .self = self, .table = table, .images = memory_new(table->nodes.count, sizeof(dd))};
    mirror.blocks = winners;
    const bool is_done = dd_guard(mirror_family, &mirror);
    free(mirror.images);
    oracle->family_order = primal->order;
    return is_done ? FAMILY_COMPLETE : FAMILY_WORKING;
}

static bool find_idle(struct oracle *oracle, struct set *idle)
{
    struct oracle *inner = ((struct dual_oracle *)oracle)->inner;
    if (inner->ops->find_idle && !inner->ops->find_idle(inner, idle))
        return false;
    set_unite(idle, oracle->demanded);
    set_unite(idle, oracle->barred);
    return true;
}

static struct circuit *as_circuit(struct oracle *oracle)
{
    struct oracle *inner = ((struct dual_oracle *)oracle)->inner;
    return inner->ops->as_circuit ? inner->ops->as_circuit(inner) : NULL;
}

static struct and_or *as_and_or(struct oracle *oracle, bool may_list)
{
    return oracle_and_or(((struct dual_oracle *)oracle)->inner, may_list);
}

static void warn(const struct oracle *oracle, json_t *result)
{
    const struct dual_oracle *self = (const struct dual_oracle *)oracle;
    json_t *attackers = json_object();
    terms_report_fixed(self->primal_terms, oracle->agents, attackers);
    if (json_object_size(attackers) > 0)
        json_object_set(result, "attackers", attackers);
    json_decref(attackers);
    if (self->inner->ops->warn)
        self->inner->ops->warn(self->inner, result);
}

static void free_oracle(struct oracle *oracle)
{
    struct dual_oracle *self = (struct dual_oracle *)oracle;
    self->inner->ops->free(self->inner);
    terms_release(self->primal_terms);
    knowledge_release(self->primal_knowledge);
    set_list_clear(&self->answer.cores);
    dd_store(&self->primal_family, DD_FALSE);
    void *const blocks[] = {
        self->order,      self->rest,  self->trial,    self->deletion.candidates.items,
        self->path_wages, self->turns, self->choosers, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct oracle *dual_oracle_new(struct oracle *inner, const struct problem *primal,
                               const struct terms *terms)
{
    const int count = terms->agent_count;
    struct dual_oracle *self = memory_new(1, sizeof(*self));
    *self = (struct dual_oracle){.oracle = {.ops = &self->ops,
                                            .agents = inner->agents,
                                            .prefers_family = inner->prefers_family,
                                            .builds_family = inner->builds_family,
                                            .resumes = inner->resumes,
                                            .is_dual = true,
                                            .demanded = primal->terms->demanded,
                                            .barred = primal->terms->barred},
                                 .ops = {.ask = ask,
                                         .work = work,
                                         .ask_family = inner->ops->ask_family ? ask_family : NULL,
                                         .work_family = work_family,
                                         .find_idle = find_idle,
                                         .as_circuit = as_circuit,
                                         .as_and_or = as_and_or,
                                         .warn = warn,
                                         .free = free_oracle},
                                 .inner = inner,
                                 .primal_terms = terms_keep(primal->terms),
                                 .primal_knowledge = knowledge_keep(primal->knowledge),
                                 .order = memory_new(count, sizeof(struct ranked)),
                                 .path_wages = memory_new(count, sizeof(int64_t)),
                                 .turns = memory_new(count, sizeof(int)),
                                 .choosers = set_new(count),
                                 .rest = set_new(count),
                                 .trial = set_new(count)};
    /* The cheap leave a core first, so that it raises the bound by more. */
    for (int agent = 0; agent < count; agent++)
        self->order[agent] = (struct ranked){
            set_has(terms->barred, agent) ? -INFINITY : -(double)terms->wages[agent], agent};
    ranking_sort(self->order, count);
    return &self->oracle;
}
