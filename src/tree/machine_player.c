/* A machine as the player of a tree: what it sees at each set, and what it plays. */
#include "entente/tree/machine_player.h"

#include "entente/base/adjacency.h"
#include "entente/machine/fit.h"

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
    struct machine_player *machine_player = memory_new(1, sizeof(*machine_player));
    *machine_player = (struct machine_player){.machine = machine,
                                              .senses = senses_new(tree, player),
                                              .set_facts = memory_new(sets->count, sizeof(int)),
                                              .facts = set_new(names_count(&machine->facts)),
                                              .legal = set_new(names_count(&machine->actions))};
    for (int index = 0; index < sets->count; index++) {
        char name[16];
        snprintf(name, sizeof(name), "#%d", tree->sets.items[sets->items[index]].number);
        machine_player->set_facts[index] = names_find(&machine->facts, name);
    }
    return machine_player;
}

void machine_player_free(struct machine_player *machine_player)
{
    if (!machine_player)
        return;
    senses_free(&machine_player->senses);
    free(machine_player->set_facts);
    free(machine_player->facts);
    free(machine_player->legal);
    free(machine_player);
}

/* The machine's facts that are true at a set, each of which may be -1. */
struct sighting {
    int facts[3];
};

static struct sighting sighting_at(const struct machine_player *machine_player, int index)
{
    const struct senses *senses = &machine_player->senses;
    const struct names *facts = &machine_player->machine->facts;
    return (struct sighting){{names_find(facts, names_at(&senses->names, senses->coarse[index])),
                              names_find(facts, names_at(&senses->names, senses->fine[index])),
                              machine_player->set_facts[index]}};
}

static void add_facts(struct set *facts, struct sighting sighting)
{
    for (int i = 0; i < COUNT_OF(sighting.facts); i++)
        if (sighting.facts[i] >= 0)
            set_add(facts, sighting.facts[i]);
}

static int own_action(const struct machine_player *machine_player, int sequence)
{
    const struct tree *tree = machine_player->senses.tree;
    return names_find(
        &machine_player->machine->actions,
        tree_action_name(tree, tree_action_of(tree, machine_player->senses.player, sequence)));
}

int machine_player_move(const struct machine_player *machine_player, int index, int *state)
{
    const struct treeplex *treeplex = &senses_player(&machine_player->senses)->treeplex;
    set_clear(machine_player->facts);
    set_clear(machine_player->legal);
    add_facts(machine_player->facts, sighting_at(machine_player, index));
    TREEPLEX_SEQUENCES(sequence, treeplex, index)
        if (own_action(machine_player, sequence) >= 0)
            set_add(machine_player->legal, own_action(machine_player, sequence));
    *state = machine_next(machine_player->machine, *state, machine_player->facts);
    const int action = machine_output(machine_player->machine, *state, machine_player->facts, 0,
                                      machine_player->legal);
    TREEPLEX_SEQUENCES(sequence, treeplex, index)
        if (action >= 0 && own_action(machine_player, sequence) == action)
            return sequence;
    return treeplex->first[index + 1] - treeplex->first[index] == 1 ? treeplex->first[index] : -1;
}

bool machine_player_fly(const struct machine_player *machine_player, int_list *pure,
                        int_list *states, struct error *error)
{
    const struct tree_player *player = senses_player(&machine_player->senses);
    int_list own = {0};
    states = states ? states : &own;
    pure->count = states->count = 0;
    LIST_PUSH(*pure, 0);
    LIST_PUSH(*states, 0);
    for (int i = 0; i < pure->count; i++) {
        TREEPLEX_BELOW(index, &player->treeplex, pure->items[i]) {
            int state = states->items[i];
            const int sequence = machine_player_move(machine_player, index, &state);
            if (sequence < 0) {
                free(own.items);
                return error_set(error,
                                 "the machine has no legal action in state %s at the "
                                 "information set \"%s\"",
                                 names_at(&machine_player->machine->state_names, state),
                                 names_at(&player->names, index));
            }
            LIST_PUSH(*pure, sequence);
            LIST_PUSH(*states, state);
        }
    }
    free(own.items);
    return true;
}

json_t *machine_player_unknown_names(const struct machine_player *machine_player)
{
    struct set *known = set_new(names_count(&machine_player->machine->facts));
    for (int index = 0; index < senses_player(&machine_player->senses)->treeplex.set_count; index++)
        add_facts(known, sighting_at(machine_player, index));
    struct set *unknown = set_complement(known);
    json_t *names = result_members(&machine_player->machine->facts, unknown);
    free(unknown);
    free(known);
    return names;
}

/* Sets that the machine's guards cannot tell apart are one observation. */
static struct vocabulary own_vocabulary(const struct machine_player *machine_player)
{
    const int count = senses_player(&machine_player->senses)->treeplex.set_count;
    int *marks = memory_new(count, sizeof(int));
    struct interner kinds = {0};
    int *firsts = memory_new(count, sizeof(int)); /* the first set of each kind */
    for (int index = 0; index < count; index++) {
        const struct sighting sighting = sighting_at(machine_player, index);
        firsts[kinds.count] = index;
        marks[index] = firsts[interner_add(&kinds, sighting.facts, sizeof(sighting.facts))];
    }
    struct vocabulary vocabulary = vocabulary_new(&machine_player->senses, marks);
    interner_free(&kinds);
    free(firsts);
    free(marks);
    return vocabulary;
}

/* The edges that plays take, between the states in the order that plays reach them. */
struct usage {
    int_list states; /* the machine's; the first stands for the silent start */
    int_list sources, symbols, targets;
    struct map actions; /* pairs of a state of the machine and an action that it played */
};

static struct usage find_usage(const struct machine_player *machine_player,
                               const struct vocabulary *vocabulary)
{
    const struct treeplex *treeplex = &senses_player(&machine_player->senses)->treeplex;
    struct usage usage = {0};
    struct map ranks = {0};
    struct map edges = {0};
    int_list pure = {0};
    int_list states = {0};
    int *rank_at = memory_new(treeplex->sequence_count, sizeof(int));
    machine_player_fly(machine_player, &pure, &states, &(struct error){0});
    LIST_PUSH(usage.states, 0);
    for (int i = 1; i < pure.count; i++) {
        const int set = treeplex->owner[pure.items[i]];
        const int source = rank_at[treeplex->parent[set]];
        const int target = map_intern(&ranks, (uint64_t)states.items[i], ranks.count + 1);
        rank_at[pure.items[i]] = target;
        map_intern(&usage.actions,
                   map_pair(states.items[i], own_action(machine_player, pure.items[i])), 0);
        if (target == usage.states.count)
            LIST_PUSH(usage.states, states.items[i]);
        if (map_intern(&edges, map_pair(source, vocabulary->observations[set]), i) != i)
            continue;
        LIST_PUSH(usage.sources, source);
        LIST_PUSH(usage.symbols, vocabulary->observations[set]);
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

void machine_player_table(const struct machine_player *machine_player, struct moore *table,
                          struct legend *legend)
{
    struct vocabulary vocabulary = own_vocabulary(machine_player);
    struct usage usage = find_usage(machine_player, &vocabulary);
    struct adjacency edges =
        adjacency_group(usage.states.count, usage.sources.items, NULL, usage.sources.count);
    struct names outputs = {0};
    for (int state = 0; state < usage.states.count; state++) {
        moore_add_state(table, state ? used_outputs(machine_player->machine, &usage,
                                                    usage.states.items[state], &outputs)
                                     : MOORE_SILENT);
        for (int i = edges.first[state]; i < edges.first[state + 1]; i++)
            moore_add_edge(table, usage.symbols.items[edges.items[i]],
                           usage.targets.items[edges.items[i]]);
    }
    moore_sort_edges(table);
    *legend = vocabulary_legend(&vocabulary, &machine_player->senses);
    text_list_clear(&legend->outputs);
    legend->outputs = names_to_list(&outputs);
    adjacency_free(&edges);
    free(usage.states.items);
    free(usage.sources.items);
    free(usage.symbols.items);
    free(usage.targets.items);
    map_free(&usage.actions);
    vocabulary_free(&vocabulary);
}

char *strategy_machine(const struct tree *tree, int player, const int_list *pure, bool small)
{
    const struct treeplex *treeplex = &tree->players.items[player].treeplex;
    struct senses senses = senses_new(tree, player);
    struct vocabulary vocabulary = vocabulary_new(&senses, senses.coarse);
    struct moore canonical = {0};
    if (vocabulary_unfold(&vocabulary, treeplex, pure, &canonical) >= 0) {
        moore_free(&canonical);
        vocabulary_free(&vocabulary);
        vocabulary = vocabulary_new(&senses, senses.fine);
        vocabulary_unfold(&vocabulary, treeplex, pure, &canonical);
    }
    struct shrink *shrink = small ? shrink_new(&canonical) : NULL;
    for (int i = 0; shrink && i < STEPS_OF_SHORT_SEARCH && !shrink_step(shrink); i++)
        continue;
    struct legend legend = vocabulary_legend(&vocabulary, &senses);
    char *text = moore_text(shrink ? &shrink->best : &canonical, &legend);
    legend_free(&legend);
    shrink_free(shrink);
    moore_free(&canonical);
    vocabulary_free(&vocabulary);
    senses_free(&senses);
    return text;
}
