/* Synthesis, behind both `strategy` and `synthesize`. A solver gives a verdict and then a table of
 * a winning strategy (strategy_table.h). The table is compressed into decision lists, which are
 * written as a machine, and again as a specification if that is wanted and it needs no memory. */
#include "entente/base/watchdog.h"
#include "entente/game/sentence.h"
#include "entente/game/space.h"
#include "specification.h"
#include "strategy_table.h"

static const char AMBIGUOUS[] = "the game's facts do not tell its positions apart";

enum phase { SOLVING, LISTING, WRITING_MACHINE, WRITING_RULES };

struct synthesis {
    struct run run;
    enum phase phase;
    struct set *coalition;
    struct space_cache *spaces; /* with the goal; NULL unless the solver or the rules need them */
    struct sentence *goal;
    struct strategy_table *table;
    struct error no_cost; /* why the prices are not counted */
    struct machine_writer *writer;

    char *spec_name;
    int most_rules;
    struct decision_list *decisions;
    struct specification specification;
    const char *omission; /* why there is no machine, or no specification */
};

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
    specification_add(&self->specification, rule);
    return false;
}

static bool step(struct run *run)
{
    struct synthesis *self = (struct synthesis *)run;
    struct strategy_table *table = self->table;
    switch (self->phase) {
    case SOLVING:
        if (!table->ops->solve(table))
            return false;
        self->phase = LISTING;
        return table->failure || !table->wins;
    case LISTING:
        if (!table->ops->list(table, self->writer))
            return false;
        self->phase = WRITING_MACHINE;
        self->omission = table->obstacle;
        return self->omission != NULL;
    case WRITING_MACHINE:
        if (!machine_writer_step(self->writer))
            return false;
        if (!machine_writer_text(self->writer)) {
            self->omission = AMBIGUOUS;
            return true;
        }
        self->phase = WRITING_RULES;
        return false;
    case WRITING_RULES:
        if (self->spec_name && !write_rule(self))
            return false;
        run->product = result_text(machine_writer_text(self->writer));
        break;
    }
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
    json_t *wins = self->phase == SOLVING ? json_null() : json_boolean(table->wins);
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
static bool choose_solver(struct synthesis *self, struct arena *arena,
                          const struct synthesis_options *options, struct error *error)
{
    const bool has_prices = options->prices.units != NULL;
    if (!self->spec_name && !arena_needs_logic(arena, options->prices.units)) {
        self->table = attractor_table_new(arena, self->coalition, options, error);
        return self->table != NULL;
    }
    struct space_cache *spaces = arena_spaces(arena, error);
    if (!spaces)
        return false;
    self->spaces = space_cache_keep(spaces);
    self->goal = model_read_goal(space_cache_model(spaces), arena_stated_goal(arena)->text, error);
    if (!self->goal)
        return false;
    if (has_prices)
        self->table = attractor_table_new(arena, self->coalition, options, &self->no_cost);
    if (self->table)
        return true;
    if (has_prices && watchdog_poll())
        return error_assign(error, &self->no_cost); /* they might have been counted after all */
    self->table = parity_table_new(spaces, self->goal, self->coalition, options->engine);
    return true;
}

struct run *synthesis_start(struct arena *arena, const struct set *coalition,
                            const struct synthesis_options *options, struct error *error)
{
    static const char *const no_events[] = {NULL};
    static const struct run_type type = {
        .event_kinds = no_events, .step = step, .report = report, .free = free_synthesis};
    struct synthesis *self = memory_new(1, sizeof(*self));
    *self =
        (struct synthesis){.run.type = &type,
                           .coalition = set_copy(coalition),
                           .spec_name = options->spec_name ? text_copy(options->spec_name) : NULL,
                           .most_rules = options->most_rules};
    if (!choose_solver(self, arena, options, error)) {
        free_synthesis(&self->run);
        return NULL;
    }
    self->writer = machine_writer_new(self->table->naming, self->coalition);
    self->specification =
        (struct specification){.model = self->spaces ? space_cache_model(self->spaces) : NULL,
                               .naming = &self->table->naming,
                               .coalition = self->coalition};
    return &self->run;
}
