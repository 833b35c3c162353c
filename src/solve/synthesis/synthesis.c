/* The run of `synthesize`: a verdict, then a table of a winning strategy, then that as a machine,
 * and last as a specification if it needs no memory. */
#include "entente/formats/rules.h"
#include "entente/game/features.h"
#include "entente/solve/play.h"
#include "entente/solve/strategy_table.h"
#include "machine_writer.h"

enum { ROWS_PER_STEP = 500 };

struct synthesis {
    struct run run;
    struct model *model;
    struct sentence *goal;
    struct model_checker *checker;
    bool is_decided;
    struct strategy_table *table;

    struct features features;
    int_list owners, first_labels; /* of each label, and of each agent */
    struct machine_writer *writer;
    int rows_done;
    bool has_machine;

    char *spec_name;
    int most_rules;
    struct decision_list *decisions;
    text_list rules; /* of the specification, with their agents in `rule_owners` */
    int_list rule_owners;
    const char *omission; /* why there is no machine, or no specification */
};

static const struct set *coalition_of(const struct synthesis *self)
{
    return sentence_at(self->goal, self->goal->root)->agents;
}

static const char *action_of(const void *context, int label, int *agent)
{
    const struct synthesis *self = context;
    *agent = self->owners.items[label];
    return names_at(&self->model->agents.items[*agent].actions,
                    label - self->first_labels.items[*agent]);
}

static void begin_writing(struct synthesis *self)
{
    for (int agent = 0; agent < self->model->agents.count; agent++) {
        LIST_PUSH(self->first_labels, self->owners.count);
        for (int action = 0; action < model_action_count(self->model, agent); action++)
            LIST_PUSH(self->owners, agent);
    }
    self->writer = machine_writer_new((struct naming){.agents = &self->model->agent_names,
                                                      .facts = &self->features.names,
                                                      .label_count = self->owners.count,
                                                      .action = action_of,
                                                      .context = self},
                                      coalition_of(self));
}

static const int_list *facts_here(struct synthesis *self, struct stepper *stepper,
                                  int_list *scratch)
{
    scratch->count = 0;
    features_list(&self->features, stepper, scratch);
    return machine_writer_keep(self->writer, scratch);
}

static void add_row(struct synthesis *self, int_list *scratch)
{
    struct stepper *stepper = NULL;
    const struct strategy_table_row row =
        strategy_table_row(self->table, self->rows_done++, &stepper);
    const int_list *facts =
        strategy_table_memory_count(self->table) > 1 ? facts_here(self, stepper, scratch) : NULL;
    for (int i = 0; facts && i < row.before->count; i++)
        machine_writer_add_transition(self->writer, row.before->items[i], facts, row.after);
    SET_EACH(agent, coalition_of(self)) {
        const int first = self->first_labels.items[agent];
        if (stepper->options[agent].count == 1)
            continue;
        facts = facts ? facts : facts_here(self, stepper, scratch);
        scratch->count = 0;
        for (int i = 0; i < stepper->options[agent].count; i++)
            LIST_PUSH(*scratch, first + stepper->options[agent].items[i]);
        machine_writer_add_output(self->writer, row.after, facts,
                                  machine_writer_keep(self->writer, scratch),
                                  first + row.actions[agent]);
    }
}

static void write_rule(struct synthesis *self, const struct guarded_rule *rule)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    int agent = 0;
    for (int i = 0; i < rule->guard.count; i++) {
        fputs(i ? " and " : "if ", out);
        rules_write_feature(out, self->model, &self->features.all.items[rule->guard.items[i].bit],
                            rule->guard.items[i].value);
    }
    fputs(rule->guard.count ? " do " : "", out);
    rules_write_action(out, self->model, action_of(self, rule->answer, &agent));
    LIST_PUSH(self->rules, text_end(&builder));
    LIST_PUSH(self->rule_owners, agent);
}

static void write_heading(FILE *out, const struct synthesis *self, int agent)
{
    fputs("strategy ", out);
    words_write_name(out, self->spec_name);
    fputs(" for ", out);
    words_write_name(out, names_at(&self->model->agent_names, agent));
}

/* Members that never have a choice share a rule that never applies. */
static void write_idlers(FILE *out, const struct synthesis *self, const struct set *idlers)
{
    SET_EACH(agent, idlers) {
        if (agent == set_next(idlers, 0)) {
            write_heading(out, self, agent);
            continue;
        }
        fputs(", ", out);
        words_write_name(out, names_at(&self->model->agent_names, agent));
    }
    fputs(set_is_empty(idlers) ? "" : "\n  | if false do nop    # there is nothing to choose\n",
          out);
}

static json_t *specification(const struct synthesis *self)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    struct set *idlers = set_copy(coalition_of(self));
    SET_EACH(agent, coalition_of(self)) {
        for (int i = 0; i < self->rules.count; i++) {
            if (self->rule_owners.items[i] != agent)
                continue;
            if (set_has(idlers, agent))
                write_heading(out, self, agent);
            set_remove(idlers, agent);
            fprintf(out, "\n  | %s", self->rules.items[i]);
        }
        fputs(set_has(idlers, agent) ? "" : "\n", out);
    }
    write_idlers(out, self, idlers);
    free(idlers);
    char *text = text_end(&builder);
    json_t *value = result_text(text);
    free(text);
    return value;
}

static const char *why_no_rules(const struct synthesis *self)
{
    json_t *is_memoryless = strategy_table_is_memoryless(self->table);
    if (!json_is_true(is_memoryless))
        return json_is_null(is_memoryless)
                   ? "no strategy without memory was found within the search's budget"
                   : "every winning strategy needs memory";
    if (self->model->abstracts)
        return "they would have to name the stand-ins of an unbounded sort";
    return set_is_empty(coalition_of(self)) ? "the coalition is empty" : NULL;
}

static bool write_specification(struct synthesis *self)
{
    if (!self->spec_name || (self->omission = why_no_rules(self)))
        return true;
    self->decisions = self->decisions ? self->decisions : machine_writer_unordered(self->writer);
    const struct guarded_rule *rule = decision_list_next(self->decisions);
    if (rule && self->rules.count < self->most_rules) {
        write_rule(self, rule);
        return false;
    }
    if (rule)
        self->omission = "they would be more than limit= allows";
    else if (decision_list_is_stuck(self->decisions))
        self->omission = "the game's facts do not tell its positions apart";
    return true;
}

static bool write_machine(struct synthesis *self)
{
    int_list scratch = {0};
    const int count = strategy_table_row_count(self->table);
    for (int i = 0; i < ROWS_PER_STEP && self->rows_done < count; i++)
        add_row(self, &scratch);
    free(scratch.items);
    if (self->rows_done < count || !machine_writer_step(self->writer))
        return false;
    self->has_machine = machine_writer_text(self->writer) != NULL;
    self->omission = self->has_machine ? NULL : "the game's facts do not tell its positions apart";
    return !self->has_machine;
}

static bool step(struct run *run)
{
    struct synthesis *self = (struct synthesis *)run;
    if (!self->is_decided) {
        self->is_decided = model_checker_step(self->checker);
        return self->is_decided &&
               (model_checker_failure(self->checker) || !model_checker_holds(self->checker));
    }
    self->table = self->table ? self->table : strategy_table_new(self->checker);
    if (!self->writer) {
        if (strategy_table_step(self->table) &&
            !(self->omission = strategy_table_obstacle(self->table)))
            begin_writing(self);
        return self->omission != NULL;
    }
    if (!self->has_machine)
        return write_machine(self);
    if (!write_specification(self))
        return false;
    run->product = result_text(machine_writer_text(self->writer));
    return true;
}

static void report(const struct run *run, json_t *result)
{
    const struct synthesis *self = (const struct synthesis *)run;
    json_t *holds =
        self->is_decided ? json_boolean(model_checker_holds(self->checker)) : json_null();
    result_put(result, "coalition", result_members(&self->model->agent_names, coalition_of(self)));
    result_put_text(result, "goal", self->goal->text);
    result_put(result, "holds", holds);
    result_put(result, "winning", holds);
    model_checker_report_warnings(self->checker, result);
    if (model_checker_failure(self->checker))
        result_put_text(result, "failure", model_checker_failure(self->checker));
    if (!run->finished)
        return;
    result_put(result, "opening", self->table ? strategy_table_opening(self->table) : json_array());
    if (!self->table)
        return;
    result_put(result, "memoryless", strategy_table_is_memoryless(self->table));
    result_put_text(result, self->has_machine ? "no_spec" : "no_machine", self->omission);
    if (!self->has_machine)
        return;
    result_put_number(result, "positions", strategy_table_row_count(self->table));
    result_put_number(result, "states", machine_writer_state_count(self->writer));
    result_put_number(result, "rules", machine_writer_rule_count(self->writer));
    if (self->spec_name && !self->omission)
        result_put(result, "specification", specification(self));
}

static void free_synthesis(struct run *run)
{
    struct synthesis *self = (struct synthesis *)run;
    decision_list_free(self->decisions);
    machine_writer_free(self->writer);
    features_free(&self->features);
    strategy_table_free(self->table);
    model_checker_free(self->checker);
    sentence_free(self->goal);
    text_list_clear(&self->rules);
    free(self->rule_owners.items);
    free(self->owners.items);
    free(self->first_labels.items);
    free(self->spec_name);
    free(self);
}

struct run *synthesis_start(struct space_cache *spaces, struct sentence *goal,
                            const struct set *coalition, const struct synthesis_options *options)
{
    static const char *const no_events[] = {NULL};
    static const struct run_type type = {
        .event_kinds = no_events, .step = step, .report = report, .free = free_synthesis};
    struct synthesis *self = memory_new(1, sizeof(*self));
    *self = (struct synthesis){
        .run = {.type = &type},
        .model = space_cache_model(spaces),
        .goal = goal,
        .checker = model_checker_new(spaces, &(struct logic_options){.engine = options->engine,
                                                                     .memory = MEMORY_PERFECT,
                                                                     .is_for_table = true}),
        .features.model = space_cache_model(spaces),
        .spec_name = options->spec_name ? text_copy(options->spec_name) : NULL,
        .most_rules = options->most_rules};
    model_checker_ask_goal(self->checker, goal, coalition);
    return &self->run;
}
