/* A machine as a player of a turn-based game. The two number their agents, actions and facts
 * differently, so those are matched by name. */
#include "turn_play.h"

static bool all_known(const struct names *names, const struct names *known, const char *noun,
                      struct error *error)
{
    for (int i = 0; i < names_count(names); i++)
        if (names_find(known, names_at(names, i)) < 0)
            return error_set(error, "the machine has the %s '%s', and the game does not", noun,
                             names_at(names, i));
    return true;
}

static bool moves_are_own(const struct machine *machine, const struct game *game,
                          struct error *error)
{
    for (int state = 0; state < machine->states.count; state++) {
        for (int i = 0; i < machine->states.items[state].outputs.count; i++) {
            const struct machine_output *output = &machine->states.items[state].outputs.items[i];
            const char *action = names_at(&machine->actions, output->action);
            const char *owner =
                names_at(game->agents, game->ops->owner(game, names_find(game->actions, action)));
            if (!text_equal(owner, names_at(&machine->agents, output->agent)))
                return error_set(error, "the machine has %s do %s, which is a move of %s",
                                 names_at(&machine->agents, output->agent), action, owner);
        }
    }
    return true;
}

bool machine_suits(const struct machine *machine, const struct game *game, struct error *error)
{
    return all_known(&machine->agents, game->agents, "agent", error) &&
           all_known(&machine->actions, game->actions, "action", error) &&
           all_known(&machine->facts, game->facts, "fact", error) &&
           moves_are_own(machine, game, error);
}

/* Makes `set` hold those of the machine's names that are on a list of the game's. */
static void translate(struct set *set, const struct names *own, const int_list *list,
                      const struct names *names)
{
    set_clear(set);
    for (int i = 0; i < list->count; i++)
        if (names_find(own, names_at(names, list->items[i])) >= 0)
            set_add(set, names_find(own, names_at(names, list->items[i])));
}

int turn_play_machine_choice(const struct turn_play *self)
{
    const struct machine *machine = self->machine;
    const struct game *game = self->arena->whole;
    struct set *facts = set_new(names_count(&machine->facts));
    struct set *legal = set_new(names_count(&machine->actions));

    /* Its state is not kept: it reads the positions from the start on. */
    int_list true_facts = {0};
    int state = 0;
    for (int turn = 0; turn < self->turns.count; turn++) {
        game_facts(game, self->turns.items[turn].whole, &true_facts);
        translate(facts, &machine->facts, &true_facts, game->facts);
        state = machine_next(machine, state, facts);
    }
    const int_list *choices = &self->play.choices;
    translate(legal, &machine->actions, choices, game->actions);
    const int agent = names_find(&machine->agents, names_at(game->agents, self->play.decider));
    const int action = machine_output(machine, state, facts, agent, legal);
    free(true_facts.items);
    free(legal);
    free(facts);
    if (action >= 0)
        return names_find(game->actions, names_at(&machine->actions, action));
    return choices->count == 1 ? choices->items[0] : -1;
}
