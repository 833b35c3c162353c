/* Random PRISM models are written as text and read, and each state's moves, rewards and labels are
 * compared with those of a plain interpreter, which walks the generator's own trees. */
#include "entente/formats/prism.h"

#include <math.h>
#include <string.h>

#include "entente/base/interner.h"
#include "entente/base/random.h"
#include "support/tap.h"

/* Variable 0 is global, and module m has the integer 1 + 2m and the truth value 2 + 2m. */
enum { MODULES = 3, VARIABLES = 1 + 2 * MODULES, COMMANDS = 5, BRANCHES = 3, ACTIONS = 3 };
enum { REWARDS = 3, UNLABELLED = -1, OF_A_STATE = -2, STATES_TRIED = 40 };
enum model_type { SMG, MDP, DTMC };

enum sign {
    IF,
    IMPLIES,
    IFF,
    OR,
    AND,
    NOT,
    EQUAL,
    UNEQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    NEGATE,
    MIN,
    MAX,
    MOD,
    POW,
    FLOOR,
    CEIL,
    ROUND,
    NUMBER,
    VARIABLE,
    FORMULA
};

static const struct {
    const char *text;
    int level; /* of precedence, from the loosest */
} SIGNS[] = {
    [IF] = {"?", 0},      [IMPLIES] = {"=>", 1},   [IFF] = {"<=>", 2},    [OR] = {"|", 3},
    [AND] = {"&", 4},     [NOT] = {"!", 5},        [EQUAL] = {"=", 6},    [UNEQUAL] = {"!=", 6},
    [LESS] = {"<", 7},    [AT_MOST] = {"<=", 7},   [GREATER] = {">", 7},  [AT_LEAST] = {">=", 7},
    [ADD] = {"+", 8},     [SUBTRACT] = {"-", 8},   [MULTIPLY] = {"*", 9}, [DIVIDE] = {"/", 9},
    [NEGATE] = {"-", 10}, [MIN] = {"min", 11},     [MAX] = {"max", 11},   [MOD] = {"mod", 11},
    [POW] = {"pow", 11},  [FLOOR] = {"floor", 11}, [CEIL] = {"ceil", 11}, [ROUND] = {"round", 11},
    [NUMBER] = {"", 11},  [VARIABLE] = {"", 11},   [FORMULA] = {"f", 11},
};

struct term {
    enum sign sign;
    const struct term *a, *b, *c;
    double value; /* also a variable's number */
};

struct rule {
    int action, branch_count;
    const struct term *guard, *chances[BRANCHES];
    const struct term *updates[BRANCHES][VARIABLES]; /* NULL for what stays */
};

struct sample {
    struct random random;
    enum model_type type;
    struct term terms[20000];
    int term_count, module_count;
    bool has_copy; /* module 1 is module 0 with their variables, and actions 0 and 1, swapped */
    int low[VARIABLES], high[VARIABLES], first[VARIABLES];
    const struct term *formula, *label, *starts;
    struct rule rules[MODULES][COMMANDS];
    struct rule rewards[REWARDS]; /* the first chance is the amount */
};

struct values {
    int of[VARIABLES];
};

struct outcome {
    struct values state;
    double chance;
};

struct choice {
    int action, owner;
    double reward;
    int count;
    struct outcome *outcomes;
};

typedef LIST(struct choice) choice_list;

static struct {
    int faults, joint_choices, repeats, mixtures, dead_ends, several_starts;
} met;

static bool is_truth(int variable)
{
    return variable > 0 && variable % 2 == 0;
}

static int variable_count(const struct sample *self)
{
    return 1 + 2 * self->module_count;
}

static int pick(struct sample *self, int least, int most)
{
    return random_between(&self->random, least, most);
}

static const struct term *make(struct sample *self, struct term term)
{
    if (self->term_count == COUNT_OF(self->terms))
        abort();
    self->terms[self->term_count] = term;
    return &self->terms[self->term_count++];
}

static const struct term *join(struct sample *self, enum sign sign, const struct term *a,
                               const struct term *b)
{
    return make(self, (struct term){.sign = sign, .a = a, .b = b});
}

static const struct term *leaf(struct sample *self, enum sign sign, double value)
{
    return make(self, (struct term){.sign = sign, .value = value});
}

static const struct term *random_truth(struct sample *self, int depth);

static const struct term *random_integer(struct sample *self, int depth)
{
    if (depth == 0) {
        const int module = pick(self, -2, self->module_count);
        if (module == -2 && self->formula)
            return join(self, FORMULA, self->formula, NULL);
        return module < 0 ? leaf(self, NUMBER, pick(self, -2, 3))
                          : leaf(self, VARIABLE, module ? 2 * module - 1 : 0);
    }
    static const enum sign signs[] = {ADD, SUBTRACT, MULTIPLY, NEGATE, MIN,   MAX,
                                      MOD, POW,      FLOOR,    CEIL,   ROUND, IF};
    const enum sign sign = signs[pick(self, 0, COUNT_OF(signs) - 1)];
    const struct term *a = random_integer(self, pick(self, 0, depth - 1));
    if (sign == NEGATE)
        return join(self, sign, a, NULL);
    if (sign == MOD || sign == POW)
        return join(self, sign, a, leaf(self, NUMBER, pick(self, 1, 2)));
    if (sign >= FLOOR)
        return join(self, sign, join(self, DIVIDE, a, leaf(self, NUMBER, pick(self, 2, 3))), NULL);
    const struct term *b = random_integer(self, pick(self, 0, depth - 1));
    const struct term *c = sign == IF ? random_truth(self, depth - 1) : NULL;
    return make(self, (struct term){.sign = sign, .a = a, .b = b, .c = c});
}

static const struct term *random_truth(struct sample *self, int depth)
{
    if (depth == 0 && pick(self, 0, 3) == 0)
        return leaf(self, VARIABLE, 2 * pick(self, 1, self->module_count));
    if (depth == 0 || pick(self, 0, 3) == 0) {
        const struct term *a = random_integer(self, depth);
        const struct term *b = pick(self, 0, 2) ? leaf(self, NUMBER, pick(self, -2, 5) / 2.0)
                                                : random_integer(self, 0);
        const bool swaps = pick(self, 0, 1);
        return join(self, pick(self, EQUAL, AT_LEAST), swaps ? b : a, swaps ? a : b);
    }
    const enum sign sign = pick(self, 0, 2) ? pick(self, IF, UNEQUAL) : AND;
    const struct term *a = random_truth(self, pick(self, 0, depth - 1));
    const struct term *b = sign == NOT ? NULL : random_truth(self, pick(self, 0, depth - 1));
    const struct term *c = sign == IF ? random_truth(self, 0) : NULL;
    return make(self, (struct term){.sign = sign, .a = a, .b = b, .c = c});
}

static const struct term *random_update(struct sample *self, int variable)
{
    if (is_truth(variable))
        return random_truth(self, 1);
    const struct term *value = random_integer(self, pick(self, 0, 2));
    if (pick(self, 0, 60) == 0)
        return value;
    value = join(self, MIN, value, leaf(self, NUMBER, self->high[variable]));
    return join(self, MAX, value, leaf(self, NUMBER, self->low[variable]));
}

/* In a game, module m and action m are player m's, and the last of each are nobody's. */
static int owner_of(const struct sample *self, int module, int action)
{
    const int number = action == UNLABELLED ? module : action;
    return self->type == MDP ? 0 : self->type == SMG && number < 2 ? number : GAME_NOBODY;
}

static struct rule random_rule(struct sample *self, int module, int action)
{
    struct rule rule = {.action = action, .branch_count = pick(self, 1, BRANCHES)};
    rule.guard = random_truth(self, pick(self, 0, 3));
    if (self->type == SMG && owner_of(self, module, action) >= 0 && pick(self, 0, 20) > 0) {
        const struct term *turn = join(self, MOD, leaf(self, VARIABLE, 0), leaf(self, NUMBER, 2));
        turn = join(self, EQUAL, turn, leaf(self, NUMBER, owner_of(self, module, action)));
        rule.guard = join(self, AND, turn, rule.guard);
    }
    const struct term *rest = leaf(self, NUMBER, pick(self, 0, 100) ? 1 : 0.75);
    for (int i = 0; i < rule.branch_count; i++) {
        struct term chance = {.sign = IF, .c = random_truth(self, 0)};
        chance.a = leaf(self, NUMBER, pick(self, 0, 4) / 8.0);
        chance.b = leaf(self, NUMBER, 0.25);
        rule.chances[i] = i == rule.branch_count - 1 ? rest : make(self, chance);
        rest = join(self, SUBTRACT, rest, rule.chances[i]);
        for (int variable = 1 + 2 * module; variable <= 2 + 2 * module; variable++)
            rule.updates[i][variable] = pick(self, 0, 2) ? random_update(self, variable) : NULL;
        if (pick(self, 0, action == UNLABELLED ? 1 : 12) == 0)
            rule.updates[i][0] = random_update(self, 0);
    }
    return rule;
}

static struct sample *sample_new(uint64_t seed)
{
    struct sample *self = memory_new(1, sizeof(*self));
    self->random.state = seed;
    self->type = pick(self, SMG, DTMC);
    self->module_count = pick(self, 2, MODULES);
    self->has_copy = pick(self, 0, 2) == 0;
    for (int i = 0; i < variable_count(self); i++) {
        const bool is_copied = self->has_copy && (i == 3 || i == 4);
        self->low[i] = is_copied ? self->low[i - 2] : is_truth(i) ? 0 : pick(self, -2, 1);
        self->high[i] = is_copied     ? self->high[i - 2]
                        : is_truth(i) ? 1
                                      : self->low[i] + pick(self, 0, 4);
        self->first[i] = is_copied ? self->first[i - 2] : pick(self, self->low[i], self->high[i]);
    }
    self->formula = random_integer(self, 1);
    self->label = random_truth(self, 3);
    self->starts = pick(self, 0, 3) ? NULL : random_truth(self, 3);

    /* Each action is in the first module, so that players and rewards can name it. */
    for (int module = 0; module < self->module_count; module++)
        for (int i = 0; i < COMMANDS; i++)
            self->rules[module][i] = random_rule(
                self, module, module == 0 && i < ACTIONS ? i : pick(self, UNLABELLED, ACTIONS - 1));
    for (int i = 0; i < REWARDS; i++) {
        self->rewards[i].action = pick(self, OF_A_STATE, ACTIONS - 1);
        self->rewards[i].guard = random_truth(self, 1);
        const struct term *amount = random_integer(self, 1);
        self->rewards[i].chances[0] = join(self, MAX, amount, leaf(self, NUMBER, 0.5));
    }
    return self;
}

/* With no more parentheses than PRISM needs. */
static void write_term(FILE *out, const struct term *term, int least)
{
    const int level = SIGNS[term->sign].level;
    const char *text = SIGNS[term->sign].text;
    fputs(level < least ? "(" : "", out);
    if (term->sign == NUMBER || term->sign == VARIABLE) {
        fprintf(out, term->sign == NUMBER ? "%g" : "v%g", term->value);
    } else if (term->sign == FORMULA) {
        fputs(text, out);
    } else if (term->sign >= MIN) {
        fprintf(out, "%s(", text);
        write_term(out, term->a, 0);
        fputs(term->b ? ", " : "", out);
        if (term->b)
            write_term(out, term->b, 0);
        fputs(")", out);
    } else if (!term->b) {
        fputs(text, out);
        write_term(out, term->a, level);
    } else {
        const bool groups_right = term->sign <= IMPLIES;
        if (term->sign == IF) {
            write_term(out, term->c, 1);
            fputs("?", out);
        }
        write_term(out, term->a, level + groups_right);
        fputs(term->sign == IF ? ":" : text, out);
        write_term(out, term->b, level + !groups_right);
    }
    fputs(level < least ? ")" : "", out);
}

static void write_line(FILE *out, const char *before, const struct term *term, const char *after)
{
    fputs(before, out);
    write_term(out, term, 0);
    fputs(after, out);
}

static void write_guard(FILE *out, const struct rule *rule, const char *after)
{
    if (rule->action >= 0)
        fprintf(out, "[a%d] ", rule->action);
    write_line(out, rule->action == UNLABELLED ? "[] " : "", rule->guard, after);
}

static void write_rule(FILE *out, const struct rule *rule)
{
    write_guard(out, rule, " -> ");
    for (int i = 0; i < rule->branch_count; i++) {
        write_line(out, i ? " + " : "", rule->chances[i], " : ");
        int count = 0;
        for (int variable = 0; variable < VARIABLES; variable++) {
            if (!rule->updates[i][variable])
                continue;
            fprintf(out, "%s(v%d'", count++ ? " & " : "", variable);
            write_line(out, "=", rule->updates[i][variable], ")");
        }
        fputs(count ? "" : "true", out);
    }
    fputs(";\n", out);
}

static void write_variable(FILE *out, const struct sample *self, int variable)
{
    if (is_truth(variable))
        fprintf(out, "v%d : bool", variable);
    else
        fprintf(out, "v%d : [%d..%d]", variable, self->low[variable], self->high[variable]);
    if (!self->starts && self->first[variable] != self->low[variable])
        fprintf(out, is_truth(variable) ? " init %d=1" : " init %d", self->first[variable]);
    fputs(";\n", out);
}

static char *write_sample(const struct sample *self)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(self->type == MDP ? "mdp\n"
          : self->type == DTMC
              ? "dtmc\n"
              : "smg\nplayer p0 m0, [a0] endplayer\nplayer p1 m1, [a1] endplayer\n",
          out);
    fputs("global ", out);
    write_variable(out, self, 0);
    for (int module = 0; module < self->module_count; module++) {
        if (module == 1 && self->has_copy) {
            fputs("module m1 = m0 [v1=v3, v3=v1, v2=v4, v4=v2, a0=a1, a1=a0] endmodule\n", out);
            continue;
        }
        fprintf(out, "module m%d\n", module);
        write_variable(out, self, 1 + 2 * module);
        write_variable(out, self, 2 + 2 * module);
        for (int i = 0; i < COMMANDS; i++)
            write_rule(out, &self->rules[module][i]);
        fputs("endmodule\n", out);
    }
    write_line(out, "formula f = ", self->formula, ";\n");
    write_line(out, "label \"l\" = ", self->label, ";\nrewards\n");
    for (int i = 0; i < REWARDS; i++) {
        write_guard(out, &self->rewards[i], " : ");
        write_line(out, "", self->rewards[i].chances[0], ";\n");
    }
    fputs("endrewards\n", out);
    if (self->starts)
        write_line(out, "init ", self->starts, " endinit\n");
    return text_end(&builder);
}

static double value_of(const struct term *term, const struct values *state)
{
    if (term->sign == NUMBER || term->sign == VARIABLE)
        return term->sign == NUMBER ? term->value : state->of[(int)term->value];
    const double a = value_of(term->a, state);
    const double b = term->b ? value_of(term->b, state) : 1;
    const double values[] = {[IF] = term->c && value_of(term->c, state) != 0 ? a : b,
                             [IMPLIES] = a <= b,
                             [IFF] = a == b,
                             [OR] = a + b > 0,
                             [AND] = a * b,
                             [NOT] = 1 - a,
                             [EQUAL] = a == b,
                             [UNEQUAL] = a != b,
                             [LESS] = (a < b),
                             [AT_MOST] = a <= b,
                             [GREATER] = (a > b),
                             [AT_LEAST] = a >= b,
                             [ADD] = a + b,
                             [SUBTRACT] = a - b,
                             [MULTIPLY] = a * b,
                             [DIVIDE] = b != 0 ? a / b : 0,
                             [NEGATE] = -a,
                             [MIN] = fmin(a, b),
                             [MAX] = fmax(a, b),
                             [MOD] = b != 0 ? a - b * floor(a / b) : 0,
                             [POW] = b == 2 ? a * a : a,
                             [FLOOR] = floor(a),
                             [CEIL] = ceil(a),
                             [ROUND] = floor(a + 0.5),
                             [FORMULA] = a};
    return values[term->sign];
}

static bool is_copy(const struct sample *self, int module)
{
    return self->has_copy && module == 1;
}

static int variable_in(const struct sample *self, int module, int variable)
{
    static const int swapped[VARIABLES] = {0, 3, 4, 1, 2, 5, 6};
    return is_copy(self, module) ? swapped[variable] : variable;
}

static double value_in(const struct sample *self, int module, const struct term *term,
                       const struct values *state)
{
    struct values seen;
    for (int i = 0; i < VARIABLES; i++)
        seen.of[i] = state->of[variable_in(self, module, i)];
    return value_of(term, &seen);
}

static const struct rule *rule_of(const struct sample *self, int module, int index)
{
    return &self->rules[is_copy(self, module) ? 0 : module][index];
}

static int action_of(const struct sample *self, int module, int index)
{
    const int action = rule_of(self, module, index)->action;
    return is_copy(self, module) && (action == 0 || action == 1) ? 1 - action : action;
}

struct step {
    const struct sample *sample;
    struct values state;
    int picks[MODULES]; /* a command of each module, or -1 */
    choice_list choices;
    int mover;
    bool has_fault;
};

static void add_outcome(struct choice *choice, struct outcome outcome)
{
    choice->outcomes = memory_resize(choice->outcomes, choice->count + 1, sizeof(outcome));
    choice->outcomes[choice->count++] = outcome;
}

static void fire(struct step *step, struct choice *choice, int module, struct outcome so_far,
                 bool has_set_global)
{
    const struct sample *self = step->sample;
    while (module < self->module_count && step->picks[module] < 0)
        module++;
    if (module == self->module_count) {
        add_outcome(choice, so_far);
        return;
    }
    const struct rule *rule = rule_of(self, module, step->picks[module]);
    double sum = 0;
    for (int i = 0; i < rule->branch_count; i++) {
        const double chance = value_in(self, module, rule->chances[i], &step->state);
        step->has_fault |= chance < 0 || (chance > 0 && has_set_global && rule->updates[i][0]);
        sum += chance;
        if (chance <= 0)
            continue;
        struct outcome next = {.state = so_far.state, .chance = so_far.chance * chance};
        for (int variable = 0; variable < VARIABLES; variable++) {
            if (!rule->updates[i][variable])
                continue;
            const int value = (int)value_in(self, module, rule->updates[i][variable], &step->state);
            step->has_fault |= value < self->low[variable] || value > self->high[variable];
            next.state.of[variable_in(self, module, variable)] = value;
        }
        fire(step, choice, module + 1, next, has_set_global || rule->updates[i][0]);
    }
    step->has_fault |= sum != 1;
}

static void add_choice(struct step *step, int action, int module)
{
    struct choice choice = {.action = action, .owner = owner_of(step->sample, module, action)};
    for (int i = 0; i < REWARDS; i++) {
        const struct rule *reward = &step->sample->rewards[i];
        if ((reward->action == OF_A_STATE || reward->action == action) &&
            value_of(reward->guard, &step->state) != 0)
            choice.reward += value_of(reward->chances[0], &step->state);
    }
    fire(step, &choice, 0, (struct outcome){.state = step->state, .chance = 1}, false);
    LIST_PUSH(step->choices, choice);
}

static bool is_enabled(const struct step *step, int module, int index)
{
    return value_in(step->sample, module, rule_of(step->sample, module, index)->guard,
                    &step->state) != 0;
}

static void synchronise(struct step *step, int action, int module, int parties)
{
    if (module == step->sample->module_count) {
        met.joint_choices += parties > 1;
        add_choice(step, action, 0);
        return;
    }
    bool takes_part = false;
    for (int i = 0; i < COMMANDS; i++) {
        takes_part |= action_of(step->sample, module, i) == action;
        step->picks[module] = i;
        if (action_of(step->sample, module, i) == action && is_enabled(step, module, i))
            synchronise(step, action, module + 1, parties + 1);
    }
    step->picks[module] = -1;
    if (!takes_part)
        synchronise(step, action, module + 1, parties);
}

static void clear_choices(choice_list *choices)
{
    for (int i = 0; i < choices->count; i++)
        free(choices->items[i].outcomes);
    free(choices->items);
    *choices = (choice_list){0};
}

static void mix(choice_list *choices)
{
    struct choice mixed = {.action = UNLABELLED, .owner = GAME_NOBODY};
    for (int i = 0; i < choices->count; i++) {
        mixed.reward += choices->items[i].reward / choices->count;
        for (int j = 0; j < choices->items[i].count; j++) {
            add_outcome(&mixed, choices->items[i].outcomes[j]);
            mixed.outcomes[mixed.count - 1].chance /= choices->count;
        }
    }
    clear_choices(choices);
    LIST_PUSH(*choices, mixed);
    met.mixtures++;
}

static struct step plain_step(const struct sample *self, struct values state)
{
    struct step step = {
        .sample = self, .state = state, .picks = {-1, -1, -1}, .mover = GAME_NOBODY};
    for (int action = 0; action < ACTIONS; action++)
        synchronise(&step, action, 0, 0);
    for (int module = 0; module < self->module_count; module++) {
        for (int i = 0; i < COMMANDS; i++) {
            step.picks[module] = i;
            if (action_of(self, module, i) == UNLABELLED && is_enabled(&step, module, i))
                add_choice(&step, UNLABELLED, module);
        }
        step.picks[module] = -1;
    }
    if (self->type == DTMC && step.choices.count > 1)
        mix(&step.choices);
    for (int i = 0; i < step.choices.count; i++) {
        const int owner = step.choices.items[i].owner;
        step.has_fault |= owner >= 0 && step.mover >= 0 && owner != step.mover;
        step.mover = owner >= 0 ? owner : step.mover;
    }
    step.has_fault |= step.mover < 0 && step.choices.count > 1;
    return step;
}

static struct values unpack(const struct game *game, const uint64_t *state)
{
    struct values values = {0};
    json_t *described = game->ops->describe_state(game, state);
    for (int i = 0; i < VARIABLES; i++) {
        const char name[] = {'v', (char)('0' + i), 0};
        values.of[i] = is_truth(i) ? result_get_flag(described, name)
                                   : (int)result_get_number(described, name);
    }
    json_decref(described);
    return values;
}

static choice_list read_choices(const struct game *game, const uint64_t *state,
                                const struct moves *moves)
{
    choice_list choices = {0};
    struct set *seen = set_new(names_count(game->actions));
    for (int i = 0; i < moves->labels.count; i++) {
        const int label = moves->labels.items[i];
        if (i == 0 || label != moves->labels.items[i - 1]) {
            const char *name = names_at(game->actions, label);
            struct error error = {0};
            EXPECT(!set_has(seen, label));
            set_add(seen, label);
            met.repeats += strchr(name, '.') != NULL;
            LIST_PUSH(choices,
                      (struct choice){.action = *name == 'a' ? name[1] - '0' : UNLABELLED,
                                      .owner = game->ops->owner(game, label),
                                      .reward = game->ops->reward(game, state, label, 0, &error)});
            error_clear(&error);
        }
        add_outcome(&choices.items[choices.count - 1],
                    (struct outcome){.state = unpack(game, &moves->successors.items[i]),
                                     .chance = moves->chances.items[i]});
    }
    free(seen);
    return choices;
}

static double chance_of(const struct choice *choice, const struct values *state)
{
    double sum = 0;
    for (int i = 0; i < choice->count; i++)
        sum += memcmp(&choice->outcomes[i].state, state, sizeof(*state))
                   ? 0
                   : choice->outcomes[i].chance;
    return sum;
}

static bool are_alike(const struct choice *a, const struct choice *b)
{
    bool alike = a->action == b->action && a->owner == b->owner && a->count == b->count &&
                 fabs(a->reward - b->reward) < 1e-9;
    for (int i = 0; alike && i < a->count; i++)
        alike =
            fabs(chance_of(a, &a->outcomes[i].state) - chance_of(b, &a->outcomes[i].state)) < 1e-12;
    return alike;
}

static int count_alike(const choice_list *choices, const struct choice *choice)
{
    int count = 0;
    for (int i = 0; i < choices->count; i++)
        count += are_alike(choice, &choices->items[i]);
    return count;
}

static void compare_state(const struct sample *self, const struct game *game, uint64_t state,
                          int condition, struct moves *moves)
{
    struct step step = plain_step(self, unpack(game, &state));
    const bool is_labelled = value_of(self->label, &step.state) != 0;
    struct error error = {0};
    EXPECT(game->ops->holds(game, &state, 0) == is_labelled);
    game_moves(game, &state, moves);
    met.faults += step.has_fault;
    met.dead_ends += step.choices.count == 0;
    if (EXPECT(step.has_fault == (moves->fault != NULL)) && !step.has_fault) {
        choice_list choices = read_choices(game, &state, moves);
        EXPECT(game->ops->satisfies(game, &state, condition, &error) ==
               (!is_labelled || choices.count == 0));
        EXPECT(game->ops->mover(game, &state) == step.mover);
        EXPECT(choices.count == step.choices.count);
        for (int i = 0; i < choices.count; i++)
            EXPECT(count_alike(&choices, &choices.items[i]) ==
                   count_alike(&step.choices, &choices.items[i]));
        clear_choices(&choices);
    }
    clear_choices(&step.choices);
}

static bool is_start(const struct sample *self, const struct values *state)
{
    return self->starts ? value_of(self->starts, state) != 0
                        : !memcmp(state->of, self->first, sizeof(self->first));
}

static int count_starts(const struct sample *self, struct values state, int variable)
{
    if (variable == variable_count(self))
        return is_start(self, &state);
    int count = 0;
    for (state.of[variable] = self->low[variable]; state.of[variable] <= self->high[variable];
         state.of[variable]++)
        count += count_starts(self, state, variable + 1);
    return count;
}

static void compare_game(const struct sample *self, struct game *game)
{
    const struct place place = {.text = "l -> deadlock"};
    struct error error = {0};
    const int condition =
        game->ops->read_condition(game, &place, 0, (int)strlen(place.text), &error);
    struct interner states = {0};
    struct moves moves = {0};
    uint64_t state = 0;
    for (int i = 0; i < game->start_count; i++) {
        game->ops->start(game, i, &state);
        const struct values values = unpack(game, &state);
        EXPECT(is_start(self, &values) && interner_add(&states, &state, sizeof(state)) == i);
    }
    met.several_starts += game->start_count > 1;
    for (int i = 0; EXPECT(condition >= 0) && i < states.count && i < STATES_TRIED; i++) {
        memcpy(&state, interner_key(&states, i), sizeof(state));
        compare_state(self, game, state, condition, &moves);
        for (int j = 0; j < moves.successors.count; j++)
            interner_add(&states, &moves.successors.items[j], sizeof(state));
    }
    moves_free(&moves);
    interner_free(&states);
}

static void steps_agree(uint64_t seed)
{
    struct sample *self = sample_new(seed);
    char *text = write_sample(self);
    struct error error = {0};
    struct game *game = prism_read(&(struct prism_files){.model = text}, NULL, &error);
    if (!EXPECT((game ? game->start_count : 0) == count_starts(self, (struct values){0}, 0)) &&
        !game)
        error_write(stderr, &error);
    if (game && EXPECT(game->state_words == 1))
        compare_game(self, game);
    game_release(game);
    error_clear(&error);
    free(text);
    free(self);
}

/* What is left of a model with a piece cut out is read, or else refused at a line. */
static void damage_is_placed(uint64_t seed)
{
    struct sample *self = sample_new(seed);
    char *text = write_sample(self);
    const int cut = pick(self, 1, 8);
    char *at = text + pick(self, 0, (int)strlen(text) - cut);
    memmove(at, at + cut, strlen(at + cut) + 1);
    struct error error = {0};
    struct game *game =
        prism_read(&(struct prism_files){.model = text, .model_file = "a"}, NULL, &error);
    EXPECT(game ? !error.message
                : error.line > 0 && error.column > 0 && text_equal(error.file, "a"));
    game_release(game);
    error_clear(&error);
    free(text);
    free(self);
}

int main(void)
{
    tap_property("starts, moves, faults, rewards and labels are those of a plain interpreter",
                 steps_agree, 500);
    tap_tally("the samples had faults, joint and repeated choices, mixtures, dead ends and several "
              "starts",
              met.faults > 0 && met.joint_choices > 0 && met.repeats > 0 && met.mixtures > 0 &&
                  met.dead_ends > 0 && met.several_starts > 0);
    tap_property("a damaged model is read, or refused at its line", damage_is_placed, 1000);
    return tap_done();
}
