/* Minimises a machine, as a run: partition refinement (Algorithm 1 of the machines paper), and then
 * an exact search. Refinement alone is not enough, since a finite game never asks most of what a
 * machine could be asked. */
#include "entente/machine/search.h"
#include "entente/tree/machine_player.h"

struct minimize {
    struct run run;
    struct moore table;
    struct moore_labels labels;
    int *blocks, block_count;
    bool refined;
    int states_before, states;
    struct smallest_machine *smallest; /* NULL if refinement is all */
    struct moore_labels search_labels;
};

struct progress {
    int states, lower_bound;
};

static const char *const EVENT_KINDS[] = {"split", "improvement", "bound", NULL};

static int lower_bound(const struct minimize *self)
{
    const int bound = self->smallest ? self->smallest->lower_bound : 0;
    return bound < self->states ? bound : self->states;
}

static void emit(struct minimize *self, const char *kind, int states)
{
    struct progress *progress = run_emit(&self->run, kind, sizeof(*progress));
    if (progress)
        *progress = (struct progress){states, lower_bound(self)};
}

static void refine(struct minimize *self)
{
    const int count = moore_refine(&self->table, self->blocks);
    const int silent = self->table.states.count - moore_acting_states(&self->table);
    self->refined = count == self->block_count;
    self->block_count = count;
    if (!self->refined) {
        emit(self, "split", count - silent);
        return;
    }
    const struct moore merged = moore_quotient(&self->table, self->blocks);
    moore_free(&self->table);
    self->table = merged;
    self->states = count - silent;
    emit(self, "improvement", self->states);
}

static void search(struct minimize *self)
{
    const int before = lower_bound(self);
    smallest_machine_step(self->smallest);
    if (moore_acting_states(&self->smallest->best) < self->states) {
        self->states = moore_acting_states(&self->smallest->best);
        emit(self, "improvement", self->states);
    }
    if (lower_bound(self) > before)
        emit(self, "bound", self->states);
}

static bool step(struct run *run)
{
    struct minimize *self = (struct minimize *)run;
    if (self->refined)
        search(self);
    else
        refine(self);
    return self->refined && (!self->smallest || lower_bound(self) == self->states);
}

static void report(const struct run *run, json_t *result)
{
    const struct minimize *self = (const struct minimize *)run;
    const bool searched = self->smallest && self->states < moore_acting_states(&self->table) &&
                          self->states == moore_acting_states(&self->smallest->best);
    char *text = searched ? moore_text(&self->smallest->best, &self->search_labels)
                          : moore_text(&self->table, &self->labels);
    result_put_text(result, "machine", text);
    result_put_number(result, "states_before", self->states_before);
    result_put_text(result, "method", self->smallest ? "exact" : "refine");
    if (self->smallest)
        result_put_number(result, "lower_bound", lower_bound(self));
    free(text);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    (void)run;
    const struct progress *progress = (const struct progress *)event->payload;
    const bool is_bound = text_equal(event->kind, "bound");
    const int count = is_bound ? progress->lower_bound : progress->states;
    result_put_number(fields, "states", progress->states);
    result_put(fields, "text",
               json_sprintf("%s %d state%s",
                            is_bound                           ? "no machine has fewer than"
                            : text_equal(event->kind, "split") ? "refinement tells apart"
                                                               : "the same is played with",
                            count, text_plural(count)));
}

static void free_run(struct run *run)
{
    struct minimize *self = (struct minimize *)run;
    moore_free(&self->table);
    moore_labels_free(&self->labels);
    moore_labels_free(&self->search_labels);
    smallest_machine_free(self->smallest);
    free(self->blocks);
    free(self);
}

static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                     .step = step,
                                     .report = report,
                                     .describe = describe,
                                     .free = free_run};

/* Checks that the machine is consistent, and with an abstraction, sets up the exact search. */
static bool prepare_search(struct minimize *self, const struct machine_player *machine_player,
                           const struct abstraction *abstraction, struct error *error)
{
    const struct tree_player *player = observations_player(&machine_player->observations);
    struct moore canonical = {0};
    int_list pure = {0};
    bool valid = machine_player_strategy(machine_player, &pure, NULL, error);
    if (!valid || !abstraction)
        goto done;
    const int clash =
        abstraction_canonical_machine(abstraction, &player->treeplex, &pure, &canonical);
    if (clash >= 0) {
        valid = error_set(error,
                          "these observations cannot give what the machine plays at the "
                          "information set \"%s\"; use finer ones, or method=refine",
                          names_at(&player->names, clash));
        goto done;
    }
    self->smallest = smallest_machine_new(&canonical);
    self->search_labels = abstraction_labels(abstraction, &machine_player->observations);
done:
    moore_free(&canonical);
    free(pure.items);
    return valid;
}

struct run *minimize_begin(const struct machine *machine,
                           const struct machine_player *machine_player,
                           const struct abstraction *abstraction, struct error *error)
{
    struct minimize *self = memory_new(1, sizeof(*self));
    self->run.type = &type;
    if (machine_player && !prepare_search(self, machine_player, abstraction, error)) {
        free_run(&self->run);
        return NULL;
    }
    if (machine_player)
        machine_player_table(machine_player, &self->table, &self->labels);
    else
        moore_from_machine(&self->table, &self->labels, machine);
    self->blocks = memory_new(self->table.states.count, sizeof(int));
    self->states_before = machine_acting_states(machine);
    self->states = moore_acting_states(&self->table);
    return &self->run;
}
