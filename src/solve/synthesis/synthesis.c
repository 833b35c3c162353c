/* Synthesis, behind both `strategy` and `synthesize`. A solver gives a verdict and then a table of
 * a winning strategy (strategy_table.h). The table is compressed into decision lists, which are
 * written as a machine, and again as a specification if that is wanted and it needs no memory.
 *
 * Where the verdict assumes perfect information and the user has not asked for that, the machine is
 * then tested. If its agents cannot follow it, a uniform one is made in its place. */
#include "../logic/model_checker.h"
#include "entente/base/guard.h"
#include "entente/base/option.h"
#include "entente/base/watchdog.h"
#include "entente/game/sentence.h"
#include "entente/game/space.h"
#include "entente/solve/commitment.h"
#include "specification.h"
#include "strategy_table.h"

static const char AMBIGUOUS[] = "the game's facts do not tell its positions apart";

static const char UNFOLLOWABLE[] =
    "the strategy reads what its agents cannot see, and none was found that does not; "
    "information=perfect hands it over all the same";

static const char UNTESTED[] =
    "the game is too large to make sure that the agents can follow the strategy; "
    "information=perfect hands it over all the same";

enum { NAMES_IN_A_SENTENCE = 12 };

enum phase { BEGINNING, SOLVING, LISTING, WRITING_MACHINE, TESTING, WRITING_RULES };

struct synthesis {
    struct run run;
    enum phase phase;
    struct set *coalition;
    struct space_cache *spaces; /* with the goal; NULL unless the solver or the rules need them */
    struct sentence *goal;
    struct logic_options logic;
    struct strategy_table *table;
    bool has_prices, must_be_followable;
    bool is_replacement;  /* of a winning strategy that could not be followed */
    struct error no_cost; /* why the prices are not counted */
    struct machine_writer *writer;
    long listings, rules_written; /* the steps of each, for this table */

    char *spec_name;
    int most_rules;
    struct decision_list *decisions;
    struct specification specification;
    const char *omission; /* why there is no machine, or no specification */
};

/* Tells an event about the coalition, whose name comes between two pieces of text. */
static void tell_coalition(struct synthesis *self, const char *kind, json_t *fields,
                           const char *before, const char *after)
{
    const struct names *agents = self->table->naming.agents;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(before, out);
    names_write_set(out, agents, self->coalition, NAMES_IN_A_SENTENCE);
    fprintf(out, " %s", after);
    result_put(fields, "coalition", result_members(agents, self->coalition));
    result_put_built(fields, "text", &builder);
    run_tell(&self->run, kind, fields);
}

static void tell_guarded_rule(struct synthesis *self)
{
    const int count = self->specification.rules.count;
    if (!run_is_milestone(count))
        return;
    const char *rule = self->specification.rules.items[count - 1];
    const char *agent =
        names_at(self->table->naming.agents, self->specification.owners.items[count - 1]);
    run_say(&self->run, "rule",
            json_pack("{sisoso}", "count", count, "agent", result_text(agent), "rule",
                      result_text(rule)),
            "rule %d of the specification, for %s: %s", count, agent, rule);
}

static const char *why_no_rules(const struct synthesis *self)
{
    if (self->table->memoryless == SURELY_NOT)
        return "every winning strategy needs memory";
    if (self->table->memoryless == UNSURE)
        return self->table->why_unsure;
    if (self->specification.model->abstracts)
        return "they would have to name the stand-ins of an unbounded sort";
    return set_is_empty(self->coalition) ? "the coalition is empty" : NULL;
}

/* Adds one rule, and says whether that is the end. */
static bool write_rule(struct synthesis *self)
{
    self->omission = why_no_rules(self);
    if (self->omission)
        return true;
    if (!self->decisions)
        self->decisions = machine_writer_unordered(self->writer);
    const struct guarded_rule *rule = decision_list_next(self->decisions);
    if (!rule) {
        self->omission = decision_list_is_stuck(self->decisions) ? AMBIGUOUS : NULL;
        return true;
    }
    if (self->specification.rules.count == self->most_rules) {
        self->omission = "they would be more than limit= allows";
        return true;
    }
    if (specification_add(&self->specification, rule))
        tell_guarded_rule(self);
    else
        self->omission = "they would have to test which actions are possible";
    return self->omission != NULL;
}

/* Takes over a table, and begins with it in place of any other. */
static void use_table(struct synthesis *self, struct strategy_table *table)
{
    DISCARD(machine_writer_free, self->writer);
    if (self->table)
        self->table->ops->free(self->table);
    self->table = table;
    table->run = &self->run;
    self->phase = BEGINNING;
    self->listings = self->rules_written = 0;
    self->specification =
        (struct specification){.model = self->spaces ? space_cache_model(self->spaces) : NULL,
                               .naming = &table->naming,
                               .coalition = self->coalition};
    self->writer = machine_writer_new(table->naming, self->coalition);
}

static bool can_be_followed(const struct synthesis *self)
{
    struct commitment *commitment = commitment_new(NULL);
    commitment_add(commitment, "machine", machine_writer_text(self->writer));
    struct error ignored = {0};
    struct model *fork =
        fork_committed(&space_cache_model(self->spaces)->game,
                       &(commitment_list){.items = &commitment, .count = 1}, NULL, &ignored);
    struct space_cache *spaces = fork ? space_cache_of_fork(fork, &ignored) : NULL;
    const bool can = spaces && space_cache_is_followable(spaces, &ignored);
    space_cache_release(spaces);
    error_clear(&ignored);
    commitment_release(commitment);
    return can;
}

static void test_machine(struct synthesis *self)
{
    const bool can = !self->must_be_followable || can_be_followed(self);
    if (self->must_be_followable && watchdog_poll())
        return;
    self->phase = WRITING_RULES;
    if (self->must_be_followable)
        run_say(&self->run, "test", json_pack("{sb}", "followable", can), "%s",
                can ? "the machine reads only what its agents can see"
                    : "the machine reads what its agents cannot see, so another is sought");
    if (can)
        return;
    self->must_be_followable = false;
    self->is_replacement = true;
    self->logic.is_uniform = self->logic.is_observed = true;
    if (self->has_prices)
        error_set(&self->no_cost, "the cheapest reads what its agents cannot see");
    use_table(self, uniform_table_new(self->spaces, self->goal, self->coalition, &self->logic));
}

/* Ends with a win, but without a machine. */
static void withhold(struct synthesis *self, const char *reason)
{
    self->phase = LISTING;
    self->table->failure = NULL;
    self->table->wins = true;
    self->table->obstacle = self->omission = reason;
}

/* Says whether that is the end. */
static bool solve(struct synthesis *self)
{
    struct strategy_table *table = self->table;
    if (!table->ops->solve(table))
        return false;
    if (table->is_needless) {
        use_table(self, parity_table_new(self->spaces, self->goal, self->coalition, self->logic));
        return false;
    }
    self->phase = LISTING;
    if (self->is_replacement && (table->failure || !table->wins)) {
        withhold(self, UNFOLLOWABLE);
        return true;
    }
    if (table->failure)
        return true;
    tell_coalition(self, "verdict", json_pack("{sb}", "winning", table->wins), "",
                   table->wins ? "wins, so its strategy is followed from the start"
                               : "loses, so it has no winning strategy");
    return !table->wins;
}

/* Says whether that is the end. */
static bool list_positions(struct synthesis *self)
{
    struct strategy_table *table = self->table;
    const int before = table->listed;
    if (!table->ops->list(table, self->writer)) {
        /* Small tables are listed in a few steps, which are of no interest. */
        enum { LEAST_TOLD = 500 };
        if (table->listed > before && table->listed >= LEAST_TOLD &&
            run_is_milestone(++self->listings))
            run_say(&self->run, "table", json_pack("{si}", "positions", table->listed),
                    "it has been followed to %d positions so far", table->listed);
        return false;
    }
    self->phase = WRITING_MACHINE;
    self->omission = table->obstacle;
    if (self->omission)
        return true;
    run_say(&self->run, "table", json_pack("{si}", "positions", table->position_count),
            "it can lead to %d position%s, and its choices there are compressed into rules",
            table->position_count, text_plural(table->position_count));
    return false;
}

static void tell_machine_rule(struct synthesis *self)
{
    int state = 0;
    char *rule = machine_writer_latest_rule(self->writer, &state);
    if (rule && run_is_milestone(++self->rules_written))
        run_say(&self->run, "rule", json_pack("{siso}", "state", state, "rule", result_text(rule)),
                "in state s%d, %s", state, rule);
    free(rule);
}

/* Says whether that is the end. */
static bool write_machine(struct synthesis *self)
{
    if (!machine_writer_step(self->writer)) {
        tell_machine_rule(self);
        return false;
    }
    if (!machine_writer_text(self->writer)) {
        self->omission = AMBIGUOUS;
        return true;
    }
    self->phase = TESTING;
    const int states = machine_writer_state_count(self->writer);
    const int rules = machine_writer_rule_count(self->writer);
    run_say(&self->run, "machine", json_pack("{sisi}", "states", states, "rules", rules),
            "the machine has %d state%s and %d rule%s for its actions", states, text_plural(states),
            rules, text_plural(rules));
    return false;
}

static bool advance(struct synthesis *self)
{
    switch (self->phase) {
    case BEGINNING:
        tell_coalition(self, "solver", json_object(), "the game is solved for ",
                       self->table->ops->method);
        self->phase = SOLVING;
        return false;
    case SOLVING:
        return solve(self);
    case LISTING:
        return list_positions(self);
    case WRITING_MACHINE:
        return write_machine(self);
    case TESTING:
        test_machine(self);
        return false;
    case WRITING_RULES:
        if (self->spec_name && !write_rule(self))
            return false;
        self->run.product = result_text(machine_writer_text(self->writer));
        break;
    }
    return true;
}

static bool step(struct run *run)
{
    struct synthesis *self = (struct synthesis *)run;
    if (advance(self))
        return true;
    /* A game that is too large to be listed still has its verdict. */
    const bool is_testing = self->is_replacement || self->phase == TESTING;
    if (!is_testing || watchdog_poll() != STOP_SIZE)
        return false;
    watchdog_pardon();
    withhold(self, UNTESTED);
    return true;
}

static json_t *describe_opening(const struct strategy_table *table)
{
    if (table->wins && !json_is_object(table->opening))
        return json_null();
    json_t *moves = json_array();
    const char *move = NULL;
    const json_t *unused = NULL;
    json_object_foreach(table->opening, move, unused)
        json_array_append_new(moves, json_string(move));
    return moves;
}

static void report(const struct run *run, json_t *result)
{
    const struct synthesis *self = (const struct synthesis *)run;
    const struct strategy_table *table = self->table;
    json_t *wins = self->phase <= SOLVING ? json_null() : json_boolean(table->wins);
    result_put(result, "coalition", result_members(table->naming.agents, self->coalition));
    if (self->goal) {
        result_put_text(result, "goal", self->goal->text);
        /* The model checker, if it is the solver, reports these again with its own. */
        result_put(result, "warnings", json_pack("[s*]", self->goal->warning));
        if (self->goal->warning)
            result_put_text(result, "warning", self->goal->warning);
    }
    result_put(result, "holds", wins);
    result_put(result, "winning", wins);
    table->ops->report(table, result);
    if (self->is_replacement) {
        /* The verdict is still the one of perfect information. */
        json_object_del(result, "final");
        json_object_del(result, "seeing_all");
        json_object_del(result, "fault");
    }
    if (table->failure)
        result_put_text(result, "failure", table->failure);
    if (!run->finished)
        return;
    result_put(result, "opening", describe_opening(table));
    if (table->failure || !table->wins)
        return;
    if (self->no_cost.message)
        result_put_text(result, "no_cost", self->no_cost.message);
    const bool is_sure = !table->obstacle && table->memoryless != UNSURE;
    result_put(result, "memoryless",
               is_sure ? json_boolean(table->memoryless == SURELY) : json_null());
    if (self->phase != WRITING_RULES) {
        result_put_text(result, "no_machine", self->omission);
        return;
    }
    result_put_text(result, "no_spec", self->omission);
    result_put_number(result, "positions", table->position_count);
    result_put_number(result, "states", machine_writer_state_count(self->writer));
    result_put_number(result, "rules", machine_writer_rule_count(self->writer));
    if (self->spec_name && !self->omission) {
        char *text = specification_text(&self->specification, self->spec_name);
        result_put_text(result, "specification", text);
        free(text);
    }
}

static void free_synthesis(struct run *run)
{
    struct synthesis *self = (struct synthesis *)run;
    specification_clear(&self->specification);
    decision_list_free(self->decisions);
    machine_writer_free(self->writer);
    if (self->table)
        self->table->ops->free(self->table);
    sentence_free(self->goal);
    space_cache_release(self->spaces);
    error_clear(&self->no_cost);
    free(self->coalition);
    free(self->spec_name);
    free(self);
}

/* Only attractors know what a play costs, and only the model checker can look for a winner without
 * memory among all strategies. So rules come from the model checker unless there are prices. */
static struct strategy_table *choose_solver(struct synthesis *self, struct arena *arena,
                                            const struct synthesis_options *options,
                                            struct error *error)
{
    const bool needs_attractor =
        !self->spec_name && !arena_needs_logic(arena, options->prices.units);
    if (needs_attractor && !self->must_be_followable)
        return attractor_table_new(arena, self->coalition, options, error);
    if (arena_stated_goal(arena)->is_chance) {
        error_set(error, "the goal is a probability, for which `strategy` makes a machine");
        return NULL;
    }
    struct space_cache *spaces = arena_spaces(arena, error);
    if (!spaces)
        return NULL;
    self->spaces = space_cache_keep(spaces);
    self->goal = model_read_goal(space_cache_model(spaces), arena_stated_goal(arena)->text, error);
    if (!self->goal)
        return NULL;
    if (self->has_prices) {
        struct strategy_table *table = attractor_table_new(
            arena, self->coalition, options, needs_attractor ? error : &self->no_cost);
        if (table || needs_attractor)
            return table;
        if (watchdog_poll()) {
            error_assign(error, &self->no_cost); /* they might have been counted after all */
            return NULL;
        }
    }
    if (self->logic.is_uniform)
        return uniform_table_new(spaces, self->goal, self->coalition, &self->logic);
    return parity_table_new(spaces, self->goal, self->coalition, self->logic);
}

struct run *synthesis_start(struct arena *arena, const struct set *coalition,
                            const struct synthesis_options *options, struct error *error)
{
    static const char *const kinds[] = {"solver",  "layer", MODEL_CHECKER_EVENTS,
                                        "verdict", "table", "rule",
                                        "machine", "test",  NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .is_aside = true,
                                         .step = step,
                                         .report = report,
                                         .free = free_synthesis};
    const struct model *model = arena_whole(arena)->model;
    struct synthesis *self = memory_new(1, sizeof(*self));
    *self =
        (struct synthesis){.run.type = &type,
                           .coalition = set_copy(coalition),
                           .spec_name = options->spec_name ? text_copy(options->spec_name) : NULL,
                           .most_rules = options->most_rules,
                           .has_prices = options->prices.units != NULL,
                           .must_be_followable = options->must_be_followable && model &&
                                                 model_hides_from(model, coalition)};
    const int engine = option_choice_index(checker_engine_name, options->engine);
    self->logic =
        logic_options_for(checker_engine_name(engine < 0 ? 0 : engine), arena_information(arena));
    struct strategy_table *table = choose_solver(self, arena, options, error);
    if (!table) {
        free_synthesis(&self->run);
        return NULL;
    }
    use_table(self, table);
    return &self->run;
}
