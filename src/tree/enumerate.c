/* Lists a small class of machines (Definition 4.2 of the machines paper), as a run, by iterative
 * deepening on the number of states. So each reduced strategy is kept once, with a machine of the
 * fewest states, and a larger class begins with the smaller. In the planar class of its
 * Observation 2, a strategy counts if any of its machines is planar, though a smaller one is not.
 */
#include <math.h>

#include "entente/machine/search.h"
#include "entente/tree/strategy_class.h"

enum { WORK_PER_STEP = 100000, WORK_PER_MACHINE = 100 };

/* Decimal logarithm of the largest search that is begun. */
static const double LARGEST_SEARCH = 8;

struct enumerate {
    struct run run;
    struct tree *tree;
    const struct treeplex *treeplex;
    int player;
    struct enumeration options;
    struct abstraction abstraction;
    struct machine_spec spec;
    struct machine_search *search;
    int size;
    struct interner seen; /* behaviours of machines, or pure strategies */
    json_t *machines, *seeds;
    double *log_counts;
    struct random random;
};

struct progress {
    int number, states;
};

static const char *const EVENT_KINDS[] = {"machine", "size", NULL};

static void add_option(struct enumerate *self, const int *nodes, int sequence)
{
    struct moore *options = &self->spec.options;
    moore_add_state(options, sequence ? self->abstraction.actions[sequence] : MOORE_SILENT);
    TREEPLEX_BELOW(set, self->treeplex, sequence)
        moore_add_edge(options, self->abstraction.observations[set], nodes[set]);
}

/* The treeplex in the abstraction's terms, from the last set up, so that children come first. */
static void build_spec(struct enumerate *self)
{
    int *nodes = memory_new(self->treeplex->set_count, sizeof(int));
    for (int set = self->treeplex->set_count - 1; set >= 0; set--) {
        TREEPLEX_SEQUENCES(sequence, self->treeplex, set)
            add_option(self, nodes, sequence);
        nodes[set] = machine_spec_close_node(&self->spec);
    }
    add_option(self, nodes, 0);
    self->spec.start = machine_spec_close_node(&self->spec);
    free(nodes);
}

static void emit(struct enumerate *self, const char *kind)
{
    struct progress *progress = run_emit(&self->run, kind, sizeof(*progress));
    if (progress)
        *progress = (struct progress){(int)json_array_size(self->machines), self->size};
}

static bool is_planar(const struct machine_search *search)
{
    struct moore machine = machine_search_table(search);
    const bool planar = moore_is_planar(&machine);
    moore_free(&machine);
    return planar;
}

static void search(struct enumerate *self)
{
    if (!self->search)
        self->search = machine_search_new(&self->spec, self->size);
    long work = WORK_PER_STEP;
    enum machine_search_outcome outcome = MACHINE_SEARCH_FOUND;
    while ((outcome = machine_search_next(self->search, &work)) == MACHINE_SEARCH_FOUND) {
        work -= WORK_PER_MACHINE;
        const int count = (int)json_array_size(self->machines);
        /* A smaller machine has been met before, unless it has no acting state at all. */
        if (machine_search_states(self->search) < self->size && count > 0)
            continue;
        if (self->options.planar && !is_planar(self->search))
            continue;
        if (!machine_search_add_behaviour(self->search, &self->seen))
            continue;
        struct moore machine = machine_search_table(self->search);
        json_array_append_new(self->machines, moore_save(&machine));
        moore_free(&machine);
        emit(self, "machine");
        if (count == STRATEGY_CLASS_MAX_MEMBERS)
            watchdog_refuse(
                "a class has at most 1,000,000 members; use fewer states or observations");
    }
    if (outcome == MACHINE_SEARCH_EXHAUSTED) {
        emit(self, "size");
        machine_search_free(self->search);
        self->search = NULL;
        self->size++;
    }
}

/* Rejection sampling of distinct strategies. A member is its seed, which JSON must hold exactly. */
static void draw(struct enumerate *self)
{
    if (!self->log_counts) {
        self->log_counts = treeplex_log_counts(self->treeplex);
        interner_free(&self->seen);
    }
    int_list pure = {0};
    const uint64_t seed = random_next(&self->random) >> 12;
    const int count = self->seen.count;
    strategy_class_draw(self->treeplex, self->log_counts, seed, &pure);
    if (interner_add(&self->seen, pure.items, pure.count * sizeof(int)) == count)
        json_array_append_new(self->seeds, json_integer((json_int_t)seed));
    free(pure.items);
}

static bool step(struct run *run)
{
    struct enumerate *self = (struct enumerate *)run;
    if (self->size <= self->options.states) {
        search(self);
        return false;
    }
    if (self->options.random && json_array_size(self->seeds) < json_array_size(self->machines)) {
        draw(self);
        return false;
    }
    run->product = abstraction_save(&self->abstraction, self->treeplex);
    result_put_number(run->product, "player", self->player);
    result_put_number(run->product, "states", self->options.states);
    result_put_flag(run->product, "random", self->options.random);
    result_put_flag(run->product, "planar", self->options.planar);
    json_object_set(run->product, "members", self->options.random ? self->seeds : self->machines);
    return true;
}

static void report(const struct run *run, json_t *result)
{
    const struct enumerate *self = (const struct enumerate *)run;
    mpz_t strategies;
    mpz_init(strategies);
    treeplex_count(self->treeplex, strategies);
    result_put_number(result, "count", (double)json_array_size(self->machines));
    result_put_text(result, "player", names_at(&self->tree->agents, self->player));
    result_put_number(result, "states", self->options.states);
    result_put_flag(result, "random", self->options.random);
    result_put(result, "strategies", result_count(strategies));
    mpz_clear(strategies);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    (void)run;
    const struct progress *progress = (const struct progress *)event->payload;
    const char *plural = text_plural(progress->states);
    result_put_number(fields, "count", progress->number);
    result_put_number(fields, "states", progress->states);
    result_put(fields, "text",
               text_equal(event->kind, "size")
                   ? json_sprintf("%d in all with up to %d state%s", progress->number,
                                  progress->states, plural)
                   : json_sprintf("machine %d, of %d state%s, plays a new strategy",
                                  progress->number, progress->states, plural));
}

static void free_run(struct run *run)
{
    struct enumerate *self = (struct enumerate *)run;
    tree_release(self->tree);
    abstraction_free(&self->abstraction);
    machine_search_free(self->search);
    machine_spec_free(&self->spec);
    interner_free(&self->seen);
    json_decref(self->machines);
    json_decref(self->seeds);
    free(self->log_counts);
    free(self);
}

static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                     .step = step,
                                     .report = report,
                                     .describe = describe,
                                     .free = free_run};

static bool is_tractable(const struct enumerate *self, struct error *error)
{
    if (!watchdog_allows(machine_search_bytes(&self->spec, self->options.states)))
        return error_set(error, "there is no memory for so many states");
    struct machine_search *probe = machine_search_new(&self->spec, self->options.states);
    const double size = machine_search_estimate(probe, &(struct random){self->options.seed});
    machine_search_free(probe);
    if (size <= LARGEST_SEARCH)
        return true;
    return error_set(error,
                     "about 10^%.0f machines would have to be tried, and the limit is 10^%.0f; use "
                     "fewer states, or merge observations with observations= or coarsen=",
                     ceil(size), LARGEST_SEARCH);
}

struct run *strategy_class_enumerate(struct tree *tree, int player, struct abstraction abstraction,
                                     const struct enumeration *options, struct error *error)
{
    struct enumerate *self = memory_new(1, sizeof(*self));
    *self = (struct enumerate){.run = {.type = &type},
                               .tree = tree_keep(tree),
                               .treeplex = &tree->players.items[player].treeplex,
                               .player = player,
                               .options = *options,
                               .abstraction = abstraction,
                               .size = 1,
                               .machines = json_array(),
                               .seeds = json_array(),
                               .random = {options->seed}};
    build_spec(self);
    if (is_tractable(self, error))
        return &self->run;
    free_run(&self->run);
    return NULL;
}
