/* The rules of a play of a game in extensive form: a path from the root, on which the others play a
 * machine or sample a behaviour strategy. */
#include "entente/tree/play.h"

#include "entente/base/random.h"
#include "entente/tree/subtree.h"

struct tree_play {
    struct play play;
    const struct tree *tree;
    const json_t *strategies;
    struct machine_player *machine; /* or NULL */
    uint64_t seed;
    int node;
    int machine_state;  /* after it has seen the node, if it moves there */
    int machine_choice; /* there, or -1 */
};

static const struct tree_play *tree_play_of(const struct play *play)
{
    return (const struct tree_play *)play;
}

static const struct tree_set *present_set(const struct tree_play *self)
{
    return &self->tree->sets.items[self->tree->nodes.items[self->node].set];
}

static bool is_machines_turn(const struct tree_play *self)
{
    return self->machine && self->play.decider == self->machine->observations.player;
}

static void arrive(struct tree_play *self, int node)
{
    self->node = node;
    if (self->tree->nodes.items[node].set < 0) {
        self->play.decider = PLAY_OVER;
        self->play.choices.count = 0;
        return;
    }
    const struct tree_set *set = present_set(self);
    self->play.decider = set->player == TREE_CHANCE ? PLAY_OUTCOME : set->player;
    play_number_choices(&self->play, set->action_count);
    if (!is_machines_turn(self))
        return;
    const int sequence = machine_player_move(self->machine, set->index, &self->machine_state);
    self->machine_choice =
        sequence < 0 ? -1 : tree_action_of(self->tree, set->player, sequence) - set->first_action;
}

static void restart(struct play *play)
{
    struct tree_play *self = (struct tree_play *)play;
    play->length = self->machine_state = 0;
    arrive(self, 0);
}

static void decide(struct play *play, int choice)
{
    struct tree_play *self = (struct tree_play *)play;
    play->length++;
    arrive(self, tree_child(self->tree, self->node, choice));
}

static char *name(const struct play *play, int choice)
{
    const struct tree_play *self = tree_play_of(play);
    return text_copy(tree_action_name(self->tree, present_set(self)->first_action + choice));
}

static double probability_of(const struct tree_play *self, int choice)
{
    return tree_action_probability(self->tree, self->strategies,
                                   present_set(self)->first_action + choice);
}

/* The machine's action, or else one that is drawn by weighted reservoir sampling, and evenly where
 * the strategies say nothing. A node always gives the same draw, so that a play can be repeated. */
static int advise(const struct play *play)
{
    const struct tree_play *self = tree_play_of(play);
    if (is_machines_turn(self))
        return self->machine_choice;
    struct random random = {random_mix(self->seed) + (uint64_t)self->node};
    double total = 0;
    int chosen = 0;
    for (int i = 0; i < play->choices.count; i++) {
        const double given = probability_of(self, i);
        const double weight = isnan(given) ? 1 : given;
        total += weight;
        if (weight > 0 && random_chance(&random, weight / total))
            chosen = i;
    }
    return chosen;
}

static json_t *scene(const struct play *play)
{
    const struct tree_play *self = tree_play_of(play);
    json_t *facts = subtree_describe(self->tree, self->node);
    if (self->machine) {
        result_put(facts, "machine", machine_describe(self->machine->machine));
        result_put_number(facts, "state", self->machine_state);
    }
    return facts;
}

static void report(const struct play *play, json_t *result)
{
    static const char *const of_node[] = {"mover", "set", "payoffs"};
    const struct tree_play *self = tree_play_of(play);
    json_t *subtree = subtree_describe(self->tree, self->node);
    for (int i = 0; i < COUNT_OF(of_node); i++)
        json_object_set(result, of_node[i], json_object_get(subtree, of_node[i]));
    result_put_number(result, "node", self->node + 1);
    json_object_set(result, "moves", json_object_get(subtree, "moves"));
    json_decref(subtree);

    json_t *choices = play_describe_choices(play);
    for (int i = 0; i < play->choices.count; i++)
        result_put_number(json_array_get(choices, i), "probability", probability_of(self, i));
    result_put(result, "choices", choices);
    result_put_flag(result, "machine_stuck", play_is_stuck(play));
    if (self->machine)
        result_put_text(result, "machine_state",
                        names_at(&self->machine->machine->state_names, self->machine_state));
}

static void free_play(struct play *play)
{
    machine_player_free(((struct tree_play *)play)->machine);
    free(play);
}

const struct machine_player *tree_play_machine(const struct play *play)
{
    return tree_play_of(play)->machine;
}

struct play *tree_play_new(const struct tree *tree, const json_t *strategies,
                           const struct machine *machine, uint64_t seed, struct error *error)
{
    static const struct play_ops ops = {.restart = restart,
                                        .decide = decide,
                                        .name = name,
                                        .advise = advise,
                                        .no_advice = "the machine has no move here",
                                        .report = report,
                                        .scene = scene,
                                        .free = free_play};
    struct machine_player *player = machine ? machine_player_new(machine, tree, error) : NULL;
    if (machine && !player)
        return NULL;
    struct tree_play *self = memory_new(1, sizeof(*self));
    *self = (struct tree_play){.play = {.ops = &ops, .agents = &tree->agents},
                               .tree = tree,
                               .strategies = strategies,
                               .machine = player,
                               .seed = seed};
    return &self->play;
}
