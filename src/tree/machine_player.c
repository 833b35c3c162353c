/* A machine as the player of a tree (Section 3.1 of the machines paper): the strategy that it
 * plays, whether it is consistent with the game, and the part of it that plays use. */
#include "entente/tree/machine_player.h"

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
    const struct treeplex *treeplex = self->observations.treeplex;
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
    /* A forced move needs no rule. */
    return treeplex_action_count(treeplex, index) == 1 ? treeplex->first[index] : -1;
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
    for (int index = 0; index < self->observations.treeplex->set_count; index++)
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
    const int count = self->observations.treeplex->set_count;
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

void machine_player_table(const struct machine_player *self, struct moore *table,
                          struct moore_labels *labels)
{
    const struct treeplex *treeplex = self->observations.treeplex;
    struct abstraction abstraction = own_abstraction(self);
    int_list pure = {0};
    int_list states = {0};
    machine_player_strategy(self, &pure, &states, &(struct error){0});

    /* The table has the edges that plays take, and its states in the order that plays reach them.
     */
    struct moore_draft draft = {0};
    struct map ranks = {0}; /* from the machine's states to the table's */
    struct map edges = {0};
    struct map played = {0}; /* pairs of a state of the machine and an action */
    int_list reached = {0};
    int *rank_at = memory_new(treeplex->sequence_count, sizeof(int));
    for (int i = 1; i < pure.count; i++) {
        const int set = treeplex->owner[pure.items[i]];
        const int source = rank_at[treeplex->parent[set]];
        const int target = map_intern(&ranks, (uint64_t)states.items[i], ranks.count + 1);
        rank_at[pure.items[i]] = target;
        map_intern(&played, map_pair(states.items[i], own_action(self, pure.items[i])), 0);
        if (target > reached.count)
            LIST_PUSH(reached, states.items[i]);
        if (map_intern(&edges, map_pair(source, abstraction.observations[set]), i) == i)
            moore_draft_edge(&draft, source, abstraction.observations[set], target);
    }

    /* Its outputs are the machine's own rules, less those that are never played. */
    struct names outputs = {0};
    LIST_PUSH(draft.outputs, MOORE_SILENT);
    for (int i = 0; i < reached.count; i++)
        LIST_PUSH(draft.outputs,
                  machine_intern_outputs(&outputs, self->machine, reached.items[i], &played));
    *table = moore_from_draft(&draft);
    *labels = abstraction_labels(&abstraction, &self->observations);
    text_list_clear(&labels->outputs);
    labels->outputs = names_to_list(&outputs);

    free(rank_at);
    free(reached.items);
    map_free(&played);
    map_free(&edges);
    map_free(&ranks);
    free(states.items);
    free(pure.items);
    abstraction_free(&abstraction);
}

char *strategy_machine(const struct tree *tree, int player, const int_list *pure, bool small)
{
    const struct treeplex *treeplex = &tree->players.items[player].treeplex;
    struct observations observations = observations_new(tree, player);
    struct abstraction abstraction = abstraction_new(&observations, observations.coarse);
    struct moore canonical = {0};
    /* The coarse observations may not suffice, but the fine ones always do. */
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
