/* Abstract observations and actions (Definitions 3.1 and 3.3 of the machines paper): merging them
 * at random, naming them, and going between pure strategies and the Moore machines over them. */
#include "entente/tree/abstraction.h"

#include "entente/base/adjacency.h"
#include "entente/base/map.h"

static int action_name(const struct observations *observations, int sequence)
{
    const struct tree *tree = observations->tree;
    return tree->actions.items[tree_action_of(tree, observations->player, sequence)].name;
}

/* Numbers the marks from 0 in their order of appearance, and returns how many there are. */
static int renumber(int *marks, int count)
{
    struct map numbers = {0};
    for (int i = 0; i < count; i++)
        marks[i] = map_intern(&numbers, (uint64_t)marks[i], numbers.count);
    const int distinct = numbers.count;
    map_free(&numbers);
    return distinct;
}

struct abstraction abstraction_new(const struct observations *observations, const int *marks)
{
    const struct treeplex *treeplex = observations->treeplex;
    struct abstraction self = {.observations = memory_copy(marks, treeplex->set_count, sizeof(int)),
                               .actions = memory_new(treeplex->sequence_count, sizeof(int))};
    for (int sequence = 1; sequence < treeplex->sequence_count; sequence++)
        self.actions[sequence] = action_name(observations, sequence);
    self.observation_count = renumber(self.observations, treeplex->set_count);
    self.action_count = renumber(self.actions + 1, treeplex->sequence_count - 1);
    return self;
}

void abstraction_free(struct abstraction *self)
{
    free(self->observations);
    free(self->actions);
    *self = (struct abstraction){0};
}

int abstraction_mergeable(const struct abstraction *self, const struct observations *observations)
{
    const struct treeplex *treeplex = observations->treeplex;
    bool lone = treeplex->below[1] == 1;
    for (int index = 1; lone && index < treeplex->set_count; index++)
        lone = self->observations[index] != 0;
    return self->observation_count - lone;
}

/* While there are more groups than this, any two are merged, which is quicker. */
enum { MOST_COMPARED = 1000 };

void abstraction_merge(struct abstraction *self, const struct observations *observations,
                       const struct merging *merging, struct random *random)
{
    const int set_count = observations->treeplex->set_count;
    int left =
        merging->with_start ? self->observation_count : abstraction_mergeable(self, observations);
    int *joined = random_urn(self->observation_count);
    int *urn = random_urn(self->observation_count);
    /* A lone first observation is number 0, and so may be left out of the draw. */
    int *groups = urn + self->observation_count - left;
    int *sizes = memory_new(self->observation_count, sizeof(int));
    for (int index = 0; index < set_count; index++)
        sizes[self->observations[index]]++;
    int_list absorbed = {0};
    for (int merges = merging->merges; merges > 0 && left > 1; merges--) {
        /* The first two groups become the pair: the one with the fewest sets, or any, and another.
         */
        if (merging->rarest_first && left <= MOST_COMPARED) {
            int rarest = 0;
            for (int i = 1; i < left; i++)
                rarest = sizes[groups[i]] < sizes[groups[rarest]] ? i : rarest;
            const int group = groups[rarest];
            groups[rarest] = groups[0];
            groups[0] = group;
            random_sample(random, groups + 1, left - 1, 1);
        } else {
            random_sample(random, groups, left, 2);
        }
        sizes[groups[1]] += sizes[groups[0]];
        joined[groups[0]] = groups[1];
        LIST_PUSH(absorbed, groups[0]);
        groups[0] = groups[--left];
    }
    /* Latest first, so that each group's absorber already points to where it ends up. */
    for (int i = absorbed.count - 1; i >= 0; i--)
        joined[absorbed.items[i]] = joined[joined[absorbed.items[i]]];
    for (int index = 0; index < set_count; index++)
        self->observations[index] = joined[self->observations[index]];
    self->observation_count = renumber(self->observations, set_count);
    free(absorbed.items);
    free(sizes);
    free(urn);
    free(joined);
}

enum { UNSEEN = 0, MIXED = -1, WRITTEN = -2 };

/* For each name, one more than the observation that all its sets have, or else MIXED. */
static int *observations_of_names(const struct abstraction *self,
                                  const struct observations *observations)
{
    int *owners = memory_new(names_count(&observations->names), sizeof(int));
    for (int index = 0; index < observations->treeplex->set_count; index++) {
        const int own = self->observations[index] + 1;
        const int names[] = {observations->coarse[index], observations->fine[index]};
        for (int i = 0; i < COUNT_OF(names); i++)
            owners[names[i]] = owners[names[i]] == UNSEEN || owners[names[i]] == own ? own : MIXED;
    }
    return owners;
}

/* Each set is named by the most general of its names that belongs to this observation alone. */
static char *guard_of(const struct observations *observations, int *owners, const int *indices,
                      int count)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0, written = 0; i < count; i++) {
        const int index = indices[i];
        const int name = (owners[observations->coarse[index]] != MIXED ? observations->coarse
                                                                       : observations->fine)[index];
        if (owners[name] == WRITTEN)
            continue;
        fputs(written++ ? " or " : "", out);
        if (owners[name] == MIXED) {
            fprintf(
                out, "\"#%d\"",
                observations->tree->sets.items[observations_player(observations)->sets.items[index]]
                    .number);
        } else {
            machine_write_name(out, names_at(&observations->names, name));
            owners[name] = WRITTEN;
        }
    }
    return text_end(&builder);
}

static char *rules_of(const struct observations *observations, const char *agent,
                      const int *positions, int count)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    struct map written = {0};
    for (int i = 0; i < count; i++) {
        const int name = action_name(observations, positions[i] + 1);
        if (map_intern(&written, (uint64_t)name, i) != i)
            continue;
        fprintf(out, "  %s does ", agent);
        machine_write_name(out, tree_text(observations->tree, name));
        fputc('\n', out);
    }
    map_free(&written);
    return text_end(&builder);
}

struct moore_labels abstraction_labels(const struct abstraction *self,
                                       const struct observations *observations)
{
    const struct treeplex *treeplex = observations->treeplex;
    struct text_builder builder;
    machine_write_name(text_begin(&builder),
                       names_at(&observations->tree->agents, observations->player));
    struct moore_labels labels = {.agents = text_end(&builder), .exclusive = true};
    int *owners = observations_of_names(self, observations);
    struct adjacency sets =
        adjacency_group(self->observation_count, self->observations, NULL, treeplex->set_count);
    struct adjacency moves =
        adjacency_group(self->action_count, self->actions + 1, NULL, treeplex->sequence_count - 1);
    for (int i = 0; i < self->observation_count; i++)
        LIST_PUSH(labels.guards, guard_of(observations, owners, sets.items + sets.first[i],
                                          sets.first[i + 1] - sets.first[i]));
    for (int i = 0; i < self->action_count; i++)
        LIST_PUSH(labels.outputs,
                  rules_of(observations, labels.agents, moves.items + moves.first[i],
                           moves.first[i + 1] - moves.first[i]));
    adjacency_free(&moves);
    adjacency_free(&sets);
    free(owners);
    return labels;
}

json_t *abstraction_save(const struct abstraction *self, const struct treeplex *treeplex)
{
    return json_pack("{soso}", "observations",
                     result_integers(self->observations, treeplex->set_count), "actions",
                     result_integers(self->actions + 1, treeplex->sequence_count - 1));
}

/* Returns the number of distinct marks, or -1. */
static int restore_marks(int *marks, int count, const json_t *saved)
{
    for (int i = 0; i < count; i++)
        marks[i] = (int)(result_index(json_array_get(saved, i)) % INT32_MAX);
    return json_array_size(saved) == (size_t)count ? renumber(marks, count) : -1;
}

bool abstraction_restore(struct abstraction *self, const struct treeplex *treeplex,
                         const json_t *saved)
{
    *self = (struct abstraction){.observations = memory_new(treeplex->set_count, sizeof(int)),
                                 .actions = memory_new(treeplex->sequence_count, sizeof(int))};
    self->observation_count = restore_marks(self->observations, treeplex->set_count,
                                            json_object_get(saved, "observations"));
    self->action_count = restore_marks(self->actions + 1, treeplex->sequence_count - 1,
                                       json_object_get(saved, "actions"));
    return self->observation_count >= 0 && self->action_count >= 0;
}

/* The prefix tree of the histories of observations. Sets with one history share a state, so they
 * must agree on its action. */
int abstraction_canonical_machine(const struct abstraction *self, const struct treeplex *treeplex,
                                  const int_list *pure, struct moore *machine)
{
    struct moore_draft draft = {0};
    struct map edges = {0};
    int *states = memory_new(treeplex->sequence_count, sizeof(int));
    int clash = -1;
    LIST_PUSH(draft.outputs, MOORE_SILENT);
    for (int i = 1; i < pure->count && clash < 0; i++) {
        const int sequence = pure->items[i];
        const int set = treeplex->owner[sequence];
        const int parent = states[treeplex->parent[set]];
        const int symbol = self->observations[set];
        const int state = map_intern(&edges, map_pair(parent, symbol), draft.outputs.count);
        if (state == draft.outputs.count) {
            LIST_PUSH(draft.outputs, self->actions[sequence]);
            moore_draft_edge(&draft, parent, symbol, state);
        } else if (draft.outputs.items[state] != self->actions[sequence]) {
            clash = set;
        }
        states[sequence] = state;
    }
    *machine = moore_from_draft(&draft);
    map_free(&edges);
    free(states);
    return clash;
}

bool abstraction_play(const struct abstraction *self, const struct treeplex *treeplex,
                      const struct moore *machine, int_list *pure)
{
    int_list states = {0};
    pure->count = 0;
    LIST_PUSH(*pure, 0);
    LIST_PUSH(states, 0);
    bool legal = true;
    for (int i = 0; legal && i < pure->count; i++) {
        TREEPLEX_BELOW(set, treeplex, pure->items[i]) {
            int state = states.items[i];
            const int sequence = abstraction_move(self, treeplex, machine, set, &state);
            legal &= sequence >= 0;
            LIST_PUSH(*pure, sequence);
            LIST_PUSH(states, state);
        }
    }
    free(states.items);
    return legal;
}
