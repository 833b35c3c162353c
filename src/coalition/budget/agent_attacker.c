/* The cheapest attack without some agents is one more search on the same knowledge. Members who
 * cost nothing and are not needed are then dropped, since a fix would be wasted on them. */
#include "../seekers/seeker.h"
#include "attacker.h"

enum { WORK_PER_STEP = 2000 };

struct agent_attacker {
    struct attacker attacker;
    struct seek *seek;
    int64_t least; /* no attack is cheaper, whatever is fixed */
    int64_t level;
    bool is_unfixed;
    enum { FIND, CHOOSE, TRY } phase;
    int tried;         /* the last member whom the best was tried without */
    struct set *fewer; /* the best without that one */
    int64_t enough;    /* a price of its plays that would make it dearer */
};

void attack_clear(struct attack *attack)
{
    free(attack->agents);
    free(attack->moves);
    free(attack->condition);
    free(attack->core);
    *attack = (struct attack){0};
}

static void begin(struct attacker *attacker, const struct set *fix, int64_t level)
{
    struct agent_attacker *self = (struct agent_attacker *)attacker;
    set_assign(self->fewer, fix);
    set_subtract(self->fewer, attacker->terms->demanded);
    self->is_unfixed = set_is_empty(self->fewer);
    self->level = level;
    self->phase = FIND;
    self->tried = -1;
    seek_reopen_without(self->seek, self->fewer, self->least);
}

/* Asks about the best without its next member who has no wage. Returns false if there is none. */
static bool try_fewer(struct agent_attacker *self)
{
    const struct seek *seek = self->seek;
    struct oracle *oracle = seek->oracle;
    while ((self->tried = set_next(seek->best, self->tried + 1)) >= 0) {
        if (seek->wages[self->tried] > 0)
            continue;
        set_assign(self->fewer, seek->best);
        set_remove(self->fewer, self->tried);
        const int64_t total = seek_least_total(seek, self->fewer);
        if (total > seek->upper || knowledge_loses(seek->knowledge, self->fewer))
            continue;
        self->enough = seek->upper - total + seek->least_price + 1;
        if (oracle->ops->ask_price)
            oracle->ops->ask_price(oracle, self->fewer, self->enough);
        else
            oracle->ops->ask(oracle, &(struct question){self->fewer, INSIGHT_NONE, 0});
        return true;
    }
    return false;
}

/* A win says that the fewer do as well. */
static enum verdict await_fewer(const struct agent_attacker *self)
{
    struct oracle *oracle = self->seek->oracle;
    int64_t price = 0;
    if (oracle->ops->ask_price && !oracle->ops->work_price(oracle, &price))
        return VERDICT_PENDING;
    if (oracle->ops->ask_price)
        return price < self->enough ? VERDICT_WINS : VERDICT_LOSES;
    struct answer answer = {0};
    oracle->ops->work(oracle, &answer);
    set_list_clear(&answer.cores);
    return answer.verdict;
}

static bool advance(struct agent_attacker *self)
{
    struct seek *seek = self->seek;
    if (self->phase == FIND) {
        self->phase = seek_step(seek) || seek->upper <= self->level ? CHOOSE : FIND;
    } else if (self->phase == TRY) {
        const enum verdict verdict = await_fewer(self);
        if (verdict == VERDICT_WINS)
            set_assign(seek->best, self->fewer);
        self->phase = verdict == VERDICT_PENDING ? TRY : CHOOSE;
    } else if (!seek_serve(seek)) {
        if (!seek->best || !try_fewer(self))
            return true;
        self->phase = TRY;
    }
    return false;
}

static bool step(struct attacker *attacker, struct attack *attack)
{
    struct agent_attacker *self = (struct agent_attacker *)attacker;
    const struct seek *seek = self->seek;
    const long before = seek->oracle->work;
    const bool is_over = advance(self);
    attacker->work += WORK_PER_STEP + seek->oracle->work - before;
    if (!is_over)
        return false;
    attack->total = seek->upper;
    if (!seek->best)
        return true;
    if (self->is_unfixed && seek->upper > self->level)
        self->least = seek->upper;
    attack->agents = set_copy(seek->best);
    attack->condition = set_new(seek->agent_count);
    attack->core = set_copy(seek->best);
    set_subtract(attack->core, attacker->terms->demanded);
    return true;
}

static void warn(const struct attacker *attacker, json_t *result)
{
    const struct oracle *oracle = ((const struct agent_attacker *)attacker)->seek->oracle;
    if (oracle->ops->warn)
        oracle->ops->warn(oracle, result);
}

static void free_attacker(struct attacker *attacker)
{
    struct agent_attacker *self = (struct agent_attacker *)attacker;
    run_free(&self->seek->run);
    free(self->fewer);
    free(self);
}

struct attacker *agent_attacker_new(struct run *search)
{
    static const struct attacker_ops ops = {
        .begin = begin, .step = step, .warn = warn, .free = free_attacker};
    struct seek *seek = (struct seek *)search;
    struct agent_attacker *self = memory_new(1, sizeof(*self));
    *self = (struct agent_attacker){
        .attacker = {.ops = &ops, .agents = seek->oracle->agents, .terms = seek->terms},
        .seek = seek,
        .least = seek->terms->floor,
        .fewer = set_new(seek->agent_count)};
    return &self->attacker;
}

struct circuit *agent_attacker_vote(const struct attacker *attacker)
{
    struct oracle *oracle = ((const struct agent_attacker *)attacker)->seek->oracle;
    return oracle->ops->is_regular ? oracle->ops->as_circuit(oracle) : NULL;
}
