/* A machine as the player of a tree: what it sees at each set, and what it plays. */
#include "entente/tree/machine_player.h"

#include "entente/base/adjacency.h"
#include "entente/machine/search.h"

enum { STEPS_OF_SHORT_SEARCH = 40 };

struct machine_player *machine_player_new(const struct machine *machine, const struct tree *tree,
                                          struct error *error)
{
    if (names_count(&machine->agents) != 1) {
        error_set(error, "a machine for a tree has one agent, and this one has %d",
                  names_count(&machine->agents));
        return NULL;
    }
    const int player = tree_find_player(tree, names_at(&machine->agents, 0), error);
    if (player < 0 || !tree_require_recall(tree, error))
        return NULL;
    const int_list *sets = &tree->players.items[player].sets;
    struct machine_player *self = memory_new(1, sizeof(*self));
    *self = (struct machine_player){.machine = machine,
                                    .observations = observations_new(tree, player),
                                    .set_facts = memory_new(sets->count, sizeof(int)),
                                    .facts = set_new(names_count(&machine->facts)),
                                    .legal = set_new(names_count(&machine->actions))};
    for (int index = 0; index < sets->count; index++) {
        char name[16];
        snprintf(name, sizeof(name), "#%d", tree->sets.items[sets->items[index]].number);
        self->set_facts[index] = names_find(&machine->facts, name);
    }
    return self;
}

void machine_player_free(struct machine_player *self)
{
    if (!self)
        return;
    observations_free(&self->observations);
    free(self->set_facts);
    free(self->facts);
    free(self->legal);
    free(self);
}

/* The machine's facts that are true at a set, each of which may be -1. */
struct true_facts {
    int facts[3];
};

static struct true_facts facts_at(const struct machine_player *self, int index)
{
    const struct observations *observations = &self->observations;
    const struct names *facts = &self->machine->facts;
    return (struct true_facts){
        {names_find(facts, names_at(&observations->names, observations->coarse[index])),
         names_find(facts, names_at(&observations->names, observations->fine[index])),
         self->set_facts[index]}};
}

static void add_facts(struct set *facts, struct true_facts found)
{
    for (int i = 0; i < COUNT_OF(found.facts); i++)
        if (found.facts[i] >= 0)
            set_add(facts, found.facts[i]);
}

static int own_action(const struct machine_player *self, int sequence)
{
    const struct tree *tree = self->observations.tree;
    return names_find(
        &self->machine->actions,
        tree_action_name(tree, tree_action_of(tree, self->observations.player, sequence)));
}

int machine_player_move(const struct machine_player *self, int index, int *state)
{
    const struct treeplex *treeplex = &observations_player(&self->observations)->treeplex;
    set_clear(self->facts);
    set_clear(self->legal);
    add_facts(self->facts, facts_at(self, index));
    TREEPLEX_SEQUENCES(sequence, treeplex, index)
        if (own_action(self, sequence) >= 0)
            set_add(self->legal, own_action(self, sequence));
    *state = machine_next(self->machine, *state, self->facts);
    const int action = machine_output(self->machine, *state, self->facts, 0, self->legal);
    TREEPLEX_SEQUENCES(sequence, treeplex, index)
        if (action >= 0 && own_action(self, sequence) == action)
            return sequence;
    return treeplex->first[index + 1] - treeplex->first[index] == 1 ? treeplex->first[index] : -1;
}

bool machine_player_strategy(const struct machine_player *self, int_list *pure, int_list *states,
                             struct error *error)
{
    const struct tree_player *player = observations_player(&self->observations);
    int_list own = {0};
    states = states ? states : &own;
    pure->count = states->count = 0;
    LIST_PUSH(*pure, 0);
    LIST_PUSH(*states, 0);
    for (int i = 0; i < pure->count; i++) {
        TREEPLEX_BELOW(index, &player->treeplex, pure->items[i]) {
            int state = states->items[i];
            const int sequence = machine_player_move(self, index, &state);
            if (sequence < 0) {
                free(own.items);
                return error_set(error,
                                 "the machine has no legal action in state %s at the "
                                 "information set \"%s\"",
                                 names_at(&self->machine->state_names, state),
                                 names_at(&player->names, index));
            }
            LIST_PUSH(*pure, sequence);
            LIST_PUSH(*states, state);
        }
    }
    free(own.items);
    return true;
}

json_t *machine_player_unknown_names(const struct machine_player *self)
{
    struct set *known = set_new(names_count(&self->machine->facts));
    for (int index = 0; index < observations_player(&self->observations)->treeplex.set_count;
         index++)
        add_facts(known, facts_at(self, index));
    struct set *unknown = set_complement(known);
    json_t *names = result_members(&self->machine->facts, unknown);
    free(unknown);
    free(known);
    return names;
}

/* Sets that the machine's guards cannot tell apart are one observation. */
static struct abstraction own_abstraction(const struct machine_player *self)
{
    const int count = observations_player(&self->observations)->treeplex.set_count;
    int *marks = memory_new(count, sizeof(int));
    struct interner kinds = {0};
    int *firsts = memory_new(count, sizeof(int)); /* the first set of each kind */
    for (int index = 0; index < count; index++) {
        const struct true_facts found = facts_at(self, index);
        firsts[kinds.count] = index;
        marks[index] = firsts[interner_add(&kinds, found.facts, sizeof(found.facts))];
    }
    struct abstraction abstraction = abstraction_new(&self->observations, marks);
    interner_free(&kinds);
    free(firsts);
    free(marks);
    return abstraction;
}

/* The edges that plays take, between the states in the order that plays reach them. */
struct usage {
    int_list states; /* the machine's; the first stands for the silent start */
    int_list sources, symbols, targets;
    struct map actions; /* pairs of a state of the machine and an action that it played */
};

static struct usage find_usage(const struct machine_player *self,
                               const struct abstraction *abstraction)
{
    const struct treeplex *treeplex = &observations_player(&self->observations)->treeplex;
    struct usage usage = {0};
    struct map ranks = {0};
    struct map edges = {0};
    int_list pure = {0};
    int_list states = {0};
    int *rank_at = memory_new(treeplex->sequence_count, sizeof(int));
    machine_player_strategy(self, &pure, &states, &(struct error){0});
    LIST_PUSH(usage.states, 0);
    for (int i = 1; i < pure.count; i++) {
        const int set = treeplex->owner[pure.items[i]];
        const int source = rank_at[treeplex->parent[set]];
        const int target = map_intern(&ranks, (uint64_t)states.items[i], ranks.count + 1);
        rank_at[pure.items[i]] = target;
        map_intern(&usage.actions, map_pair(states.items[i], own_action(self, pure.items[i])), 0);
        if (target == usage.states.count)
            LIST_PUSH(usage.states, states.items[i]);
        if (map_intern(&edges, map_pair(source, abstraction->observations[set]), i) != i)
            continue;
        LIST_PUSH(usage.sources, source);
        LIST_PUSH(usage.symbols, abstraction->observations[set]);
        LIST_PUSH(usage.targets, target);
    }
    free(rank_at);
    free(states.items);
    free(pure.items);
    map_free(&edges);
    map_free(&ranks);
    return usage;
}

static int used_outputs(const struct machine *machine, const struct usage *usage, int state,
                        struct names *outputs)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < machine->states.items[state].outputs.count; i++) {
        const struct machine_output *output = &machine->states.items[state].outputs.items[i];
        if (map_find(&usage->actions, map_pair(state, output->action)) >= 0)
            machine_write_output(out, machine, output);
    }
    char *lines = text_end(&builder);
    const int number = names_intern(outputs, lines);
    free(lines);
    return number;
}

void machine_player_table(const struct machine_player *self, struct moore *table,
                          struct moore_labels *labels)
{
    struct abstraction abstraction = own_abstraction(self);
    struct usage usage = find_usage(self, &abstraction);
    struct adjacency edges =
        adjacency_group(usage.states.count, usage.sources.items, NULL, usage.sources.count);
    struct names outputs = {0};
    for (int state = 0; state < usage.states.count; state++) {
        moore_add_state(
            table, state ? used_outputs(self->machine, &usage, usage.states.items[state], &outputs)
                         : MOORE_SILENT);
        for (int i = edges.first[state]; i < edges.first[state + 1]; i++)
            moore_add_edge(table, usage.symbols.items[edges.items[i]],
                           usage.targets.items[edges.items[i]]);
    }
    moore_sort_edges(table);
    *labels = abstraction_labels(&abstraction, &self->observations);
    text_list_clear(&labels->outputs);
    labels->outputs = names_to_list(&outputs);
    adjacency_free(&edges);
    free(usage.states.items);
    free(usage.sources.items);
    free(usage.symbols.items);
    free(usage.targets.items);
    map_free(&usage.actions);
    abstraction_free(&abstraction);
}

char *strategy_machine(const struct tree *tree, int player, const int_list *pure, bool small)
{
    const struct treeplex *treeplex = &tree->players.items[player].treeplex;
    struct observations observations = observations_new(tree, player);
    struct abstraction abstraction = abstraction_new(&observations, observations.coarse);
    struct moore canonical = {0};
    if (abstraction_canonical_machine(&abstraction, treeplex, pure, &canonical) >= 0) {
        moore_free(&canonical);
        abstraction_free(&abstraction);
        abstraction = abstraction_new(&observations, observations.fine);
        abstraction_canonical_machine(&abstraction, treeplex, pure, &canonical);
    }
    struct smallest_machine *smallest = small ? smallest_machine_new(&canonical) : NULL;
    for (int i = 0; smallest && i < STEPS_OF_SHORT_SEARCH && !smallest_machine_step(smallest); i++)
        continue;
    struct moore_labels labels = abstraction_labels(&abstraction, &observations);
    char *text = moore_text(smallest ? &smallest->best : &canonical, &labels);
    moore_labels_free(&labels);
    smallest_machine_free(smallest);
    moore_free(&canonical);
    abstraction_free(&abstraction);
    observations_free(&observations);
    return text;
}
