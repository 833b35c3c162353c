/* The moves of a state of a PRISM model, and what they earn.
 *
 * An enabled command without an action is a choice. One with an action makes a choice with one
 * enabled command of each other module that has the action. Those must set different variables, so
 * each branch is kept as the bits that it flips, and a joint outcome flips the bits of all its
 * branches.
 *
 * The choices of the last state are kept, since its mover and its moves are asked for together. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "program.h"

static const double SUM_TOLERANCE = 1e-5;
static const double ROUNDING = 1e-13;

struct choice {
    int label;
    int first, end; /* among the members */
};

/* The enabled commands of a kind of move, as a linked list in the order of their modules. */
struct chain {
    uint64_t visit; /* in which it was begun; it is empty in any other */
    int first, last, party_count;
};

struct prism_stepper {
    struct prism_game *game;
    struct names labels;
    int_list label_kinds; /* MIXED_ACTIONS for a chain's draw among its choices */

    uint64_t *state;
    bool is_known; /* the rest is of that state */
    uint64_t visit;
    struct chain *chains; /* of each kind */
    int *links;           /* of each command: the next, or -1 */
    int_list met;         /* the kinds with an enabled command */
    int *firsts, *picks;  /* a command for each party */
    LIST(struct choice) choices;
    int_list members;
    int mover;
    struct error fault;
    bool has_fault;

    /* Parts count the commands whose branches have been found, so that no mark needs clearing. */
    uint64_t part, first_part; /* the present one, and the first of its choice */
    uint64_t *setters;         /* of each variable: the last part that set it */

    LIST(double) chances; /* of the branches of one command */
    LIST(uint64_t) flips;
    struct error move_fault;
};

static int add_label(struct prism_stepper *self, const char *name, int kind)
{
    LIST_RESERVE(self->label_kinds, self->label_kinds.count + 1);
    const int label = names_intern(&self->labels, name);
    if (label == self->label_kinds.count)
        LIST_PUSH(self->label_kinds, kind);
    return label;
}

/* The label of a kind's choice that has so many before it in its state. */
static int label_of(struct prism_stepper *self, int kind, int repeat)
{
    int_list *labels = &self->game->kinds.items[kind].labels;
    if (repeat == labels->count) {
        char *name =
            text_format(repeat ? "%s.%d" : "%s", names_at(&self->game->actions, kind), repeat + 1);
        const int label = add_label(self, name, kind);
        free(name);
        LIST_PUSH(*labels, label);
    }
    return labels->items[repeat];
}

struct prism_stepper *prism_stepper_new(struct prism_game *game)
{
    struct prism_stepper *self = memory_new(1, sizeof(*self));
    *self = (struct prism_stepper){.game = game,
                                   .state = memory_new(game->game.state_words, sizeof(uint64_t)),
                                   .chains = memory_new(game->kinds.count, sizeof(struct chain)),
                                   .links = memory_new(game->commands.count, sizeof(int)),
                                   .setters = memory_new(game->variables.count, sizeof(uint64_t)),
                                   .firsts = memory_new(game->roots.count, sizeof(int)),
                                   .picks = memory_new(game->roots.count, sizeof(int))};
    for (int i = 0; i < game->kinds.count; i++)
        label_of(self, i, 0);
    if (game->type == PRISM_DTMC)
        add_label(self, "@any", MIXED_ACTIONS);
    game->game.actions = &self->labels;
    return self;
}

void prism_stepper_free(struct prism_stepper *self)
{
    if (!self)
        return;
    names_free(&self->labels);
    error_clear(&self->fault);
    error_clear(&self->move_fault);
    void *const blocks[] = {self->label_kinds.items,
                            self->state,
                            self->chains,
                            self->links,
                            self->met.items,
                            self->firsts,
                            self->picks,
                            self->setters,
                            self->choices.items,
                            self->members.items,
                            self->chances.items,
                            self->flips.items,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

int prism_owner(const struct game *game, int label)
{
    const int kind = prism_of(game)->stepper->label_kinds.items[label];
    return kind == MIXED_ACTIONS ? GAME_NOBODY : prism_of(game)->kinds.items[kind].owner;
}

static void enable(struct prism_stepper *self, int number)
{
    const struct guarded_command *commands = self->game->commands.items;
    struct chain *chain = &self->chains[commands[number].move];
    self->links[number] = -1;
    if (chain->visit != self->visit) {
        *chain =
            (struct chain){.visit = self->visit, .first = number, .last = number, .party_count = 1};
        LIST_PUSH(self->met, commands[number].move);
        return;
    }
    chain->party_count += commands[chain->last].party != commands[number].party;
    self->links[chain->last] = number;
    chain->last = number;
}

static bool find_enabled(struct prism_stepper *self)
{
    const struct prism_game *game = self->game;
    struct evaluation evaluation = {.code = game->code.items, .state = self->state};
    const int *entries = game->entries.items;
    for (int module = 0; module < game->roots.count; module++) {
        const struct index_node *node = &game->index.items[game->roots.items[module]];
        while (!node->is_leaf)
            node = &game->index.items[entries[node->first + field_get(&node->field, self->state)]];
        for (int i = node->first; i < node->end; i++) {
            const struct guarded_command *command = &game->commands.items[entries[i]];
            const struct chain *chain = &self->chains[command->move];
            const bool is_blocked =
                command->party > (chain->visit == self->visit ? chain->party_count : 0);
            if (!is_blocked && code_holds(&evaluation, command->guard))
                enable(self, entries[i]);
        }
    }
    return !evaluation.failure || code_explain(evaluation.failure, &self->fault);
}

static bool fail_too_many(const struct guarded_command *command, struct error *error)
{
    return node_fail(command->source, error,
                     "a state has too many outcomes; the limit is %d, or fewer for long states",
                     PRISM_MAX_OUTCOMES);
}

/* Adds a choice for each way to pick one enabled command of each party, as an odometer counts. */
static bool add_choices(struct prism_stepper *self, int kind)
{
    const struct guarded_command *commands = self->game->commands.items;
    const struct chain *chain = &self->chains[kind];
    const int parties = chain->party_count;
    for (int at = chain->first, party = 0; party < parties; at = self->links[at]) {
        if (commands[at].party == party) {
            self->firsts[party] = self->picks[party] = at;
            party++;
        }
    }
    for (int repeat = 0, party = 0; party >= 0; repeat++) {
        if (self->choices.count == PRISM_MAX_OUTCOMES || self->members.count > PRISM_MAX_WORDS)
            return fail_too_many(&commands[chain->first], &self->fault);
        const int label = label_of(self, kind, repeat);
        LIST_PUSH(self->choices, (struct choice){.label = label,
                                                 .first = self->members.count,
                                                 .end = self->members.count + parties});
        for (int i = 0; i < parties; i++)
            LIST_PUSH(self->members, self->picks[i]);
        for (party = parties - 1; party >= 0; party--) {
            const int next = self->links[self->picks[party]];
            const bool has_next = next >= 0 && commands[next].party == party;
            self->picks[party] = has_next ? next : self->firsts[party];
            if (has_next)
                break;
        }
    }
    return true;
}

static const struct node *source_of(const struct prism_stepper *self, const struct choice *choice)
{
    return self->game->commands.items[self->members.items[choice->first]].source;
}

/* Choices without an owner go to the player who has the others. */
static bool find_mover(struct prism_stepper *self)
{
    const struct prism_game *game = self->game;
    const struct choice *choices = self->choices.items;
    int owned = 0;
    for (int i = 0; i < self->choices.count; i++) {
        const int owner = prism_owner(&game->game, choices[i].label);
        if (owner == GAME_NOBODY || owner == self->mover)
            continue;
        if (self->mover != GAME_NOBODY)
            return node_fail(source_of(self, &choices[i]), &self->fault,
                             "two players have a choice in one state: %s has %s, and %s has %s",
                             names_at(&game->players, self->mover),
                             names_at(&self->labels, choices[owned].label),
                             names_at(&game->players, owner),
                             names_at(&self->labels, choices[i].label));
        self->mover = owner;
        owned = i;
    }
    if (self->mover != GAME_NOBODY || self->choices.count < 2 || game->type == PRISM_DTMC)
        return true;
    return node_fail(
        source_of(self, &choices[0]), &self->fault, "no player owns the choice between %s and %s",
        names_at(&self->labels, choices[0].label), names_at(&self->labels, choices[1].label));
}

static bool find_choices(struct prism_stepper *self)
{
    self->visit++;
    self->met.count = self->choices.count = self->members.count = 0;
    self->mover = GAME_NOBODY;
    if (!find_enabled(self))
        return false;
    for (int i = 0; i < self->met.count; i++) {
        const int kind = self->met.items[i];
        if (self->chains[kind].party_count >= self->game->kinds.items[kind].party_count &&
            !add_choices(self, kind))
            return false;
    }
    return find_mover(self);
}

/* Finds the choices of a state, or else its fault. */
static bool visit(struct prism_stepper *self, const uint64_t *state)
{
    const int words = self->game->game.state_words;
    for (int i = 0; i < words; i++) {
        self->is_known &= self->state[i] == state[i];
        self->state[i] = state[i];
    }
    if (!self->is_known) {
        self->has_fault = !find_choices(self);
        if (self->has_fault)
            prism_note_state(self->game, state, &self->fault);
        self->is_known = true;
    }
    return !self->has_fault;
}

int prism_mover(const struct game *game, const uint64_t *state)
{
    struct prism_stepper *self = prism_of(game)->stepper;
    return visit(self, state) ? self->mover : GAME_NOBODY;
}

static bool find_flips(struct prism_stepper *self, struct evaluation *evaluation,
                       const struct branch *branch, uint64_t *flips)
{
    const struct prism_game *game = self->game;
    for (int i = 0; i < game->game.state_words; i++)
        flips[i] = 0;
    for (int i = branch->first; i < branch->end; i++) {
        const struct assignment *assignment = &game->assignments.items[i];
        const struct field *field = &game->variables.items[assignment->variable].field;
        const double value = code_value(evaluation, assignment->value);
        if (evaluation->failure)
            return code_explain(evaluation->failure, &self->move_fault);
        uint64_t *setter = &self->setters[assignment->variable];
        if (*setter >= self->first_part && *setter != self->part)
            return node_fail(assignment->source, &self->move_fault,
                             "two commands that fire together both set '%s'",
                             prism_variable_name(game, assignment->variable));
        *setter = self->part;
        const int64_t distance = (int64_t)value - field->low;
        if (distance < 0 || distance > field->span)
            return node_fail(assignment->source, &self->move_fault,
                             "'%s' would be %.0f, outside its range %d..%ld",
                             prism_variable_name(game, assignment->variable), value, field->low,
                             field->low + (long)field->span);
        flips[field->word] |= (uint64_t)(field_get(field, self->state) ^ (uint32_t)distance)
                              << field->shift;
    }
    return true;
}

/* Finds the chances and flips of a command's branches, less those that have no chance. */
static bool find_branches(struct prism_stepper *self, const struct guarded_command *command)
{
    const struct prism_game *game = self->game;
    const int words = game->game.state_words;
    struct evaluation evaluation = {.code = game->code.items, .state = self->state};
    LIST_RESERVE(self->chances, command->end - command->first);
    LIST_RESERVE(self->flips, (command->end - command->first) * words);
    int count = 0;
    double sum = 0;
    for (int i = command->first; i < command->end; i++) {
        const double chance = code_value(&evaluation, game->branches.items[i].chance);
        if (evaluation.failure)
            return code_explain(evaluation.failure, &self->move_fault);
        if (!(chance >= 0))
            return node_fail(node_part(command->source, i - command->first), &self->move_fault,
                             isnan(chance) ? "this probability is not a number"
                                           : "this probability is negative: %g",
                             chance);
        if (chance == 0)
            continue;
        if (!find_flips(self, &evaluation, &game->branches.items[i],
                        self->flips.items + count * words))
            return false;
        self->chances.items[count++] = chance;
        sum += chance;
    }
    if (fabs(sum - 1) > SUM_TOLERANCE)
        return node_fail(command->source, &self->move_fault,
                         "the probabilities of this command sum to %.9g, and not to 1", sum);

    /* Bounds on values need true distributions, but files have 0.333333 for a third. */
    for (int i = 0; fabs(sum - 1) > ROUNDING && i < count; i++)
        self->chances.items[i] /= sum;
    self->chances.count = count;
    return true;
}

/* Replaces each outcome from `first` on by one for each of the branches. It works backwards, so
 * that an outcome is overwritten only when it has served. */
static void multiply(const struct prism_stepper *self, struct moves *moves, int first)
{
    const int words = self->game->game.state_words;
    const int branches = self->chances.count;
    const int before = moves->chances.count - first;
    const int end = first + before * branches;
    LIST_RESERVE(moves->chances, end);
    LIST_RESERVE(moves->successors, end * words);
    uint64_t *successors = moves->successors.items;
    for (int from = first + before - 1, to = end - 1; from >= first; from--) {
        for (int branch = branches - 1; branch >= 0; branch--, to--) {
            moves->chances.items[to] = moves->chances.items[from] * self->chances.items[branch];
            for (int i = 0; i < words; i++)
                successors[to * words + i] =
                    successors[from * words + i] ^ self->flips.items[branch * words + i];
        }
    }
    moves->chances.count = end;
    moves->successors.count = end * words;
}

static bool add_outcomes(struct prism_stepper *self, const struct choice *choice, int label,
                         double weight, struct moves *moves)
{
    const int words = self->game->game.state_words;
    const int first = moves->labels.count;
    moves_add(moves, label, self->state, words);
    LIST_PUSH(moves->chances, weight);
    self->first_part = self->part + 1;
    for (int i = choice->first; i < choice->end; i++) {
        const struct guarded_command *command = &self->game->commands.items[self->members.items[i]];
        const long most =
            first + (long)(moves->chances.count - first) * (command->end - command->first);
        if (most > PRISM_MAX_OUTCOMES || most * words > PRISM_MAX_WORDS)
            return fail_too_many(command, &self->move_fault);
        self->part++;
        if (!find_branches(self, command))
            return false;
        multiply(self, moves, first);
    }
    while (moves->labels.count < moves->chances.count)
        LIST_PUSH(moves->labels, label);
    return true;
}

void prism_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    struct prism_stepper *self = prism_of(game)->stepper;
    if (!visit(self, state)) {
        moves->fault = &self->fault;
        return;
    }
    const bool is_mixed = self->game->type == PRISM_DTMC && self->choices.count > 1;
    for (int i = 0; i < self->choices.count; i++) {
        const struct choice *choice = &self->choices.items[i];
        const int label = is_mixed ? self->game->kinds.count : choice->label;
        if (!add_outcomes(self, choice, label, is_mixed ? 1.0 / self->choices.count : 1, moves)) {
            prism_note_state(self->game, self->state, &self->move_fault);
            moves->labels.count = moves->successors.count = moves->chances.count = 0;
            moves->fault = &self->move_fault;
            return;
        }
    }
}

int prism_satisfies(const struct game *game, const uint64_t *state, int condition,
                    struct error *error)
{
    if (condition == CONDITION_TRUE)
        return 1;
    struct prism_stepper *self = prism_of(game)->stepper;
    struct evaluation evaluation = {.code = self->game->code.items, .state = state};
    if (evaluation.code[condition].reads_deadlock)
        evaluation.is_deadlock = visit(self, state) && self->choices.count == 0;
    const bool holds = code_holds(&evaluation, condition);
    if (!evaluation.failure)
        return holds;
    code_explain(evaluation.failure, error);
    prism_note_state(self->game, state, error);
    return -1;
}

/* The chance that a move takes an action. */
static double share_of(struct prism_stepper *self, const uint64_t *state, int label, int action)
{
    if (action == STATE_REWARD || label < 0)
        return action == STATE_REWARD;
    const struct move_kind *kinds = self->game->kinds.items;
    if (self->label_kinds.items[label] != MIXED_ACTIONS)
        return kinds[self->label_kinds.items[label]].action == action;
    if (!visit(self, state))
        return 0;
    double count = 0;
    for (int i = 0; i < self->choices.count; i++)
        count += kinds[self->label_kinds.items[self->choices.items[i].label]].action == action;
    assert(self->choices.count > 1);
    return count / self->choices.count;
}

double prism_reward(const struct game *game, const uint64_t *state, int label, int reward,
                    struct error *error)
{
    const struct prism_game *self = prism_of(game);
    const reward_list *items = &self->rewards.items[reward];
    struct evaluation evaluation = {.code = self->code.items, .state = state};
    const struct node *culprit = NULL;
    double sum = 0;
    for (int i = 0; i < items->count && isfinite(sum); i++) {
        const struct reward_item *item = &items->items[i];
        const double share = share_of(self->stepper, state, label, item->action);
        if (share == 0 || !code_holds(&evaluation, item->guard))
            continue;
        const double value = code_value(&evaluation, item->value);
        sum += share * value;
        if (value < 0 || !isfinite(sum))
            culprit = item->source;
    }
    if (evaluation.failure)
        code_explain(evaluation.failure, error);
    else if (!culprit || (sum >= 0 && isfinite(sum)))
        return sum;
    else if (isfinite(sum))
        node_fail(culprit, error, "a reward cannot be negative, but here it comes to %g", sum);
    else
        node_fail(culprit, error, "this reward is not a finite number");
    prism_note_state(self, state, error);
    return NAN;
}
