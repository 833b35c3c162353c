/* A .game file, from its text to its model. */
#include <string.h>

#include "check.h"
#include "compiler.h"
#include "entente/game/condition.h"
#include "fraction.h"

enum { MOST_FACTS_OF_A_DEFINITION = 16 };

static void add_constraint(struct grounder *grounder, const struct node *condition, void *context)
{
    const int holds = ground_term(grounder, condition);
    (void)context;
    if (ground_spend(grounder, GROUND_MAX_STEPS / 1e4))
        LIST_PUSH(grounder->model->fairness,
                  sentence_of_condition(
                      pool_if(grounder->pool, ground_guards(grounder, 0), holds, EXPRESSION_TRUE)));
}

static void set_wage(struct compiler *self, const struct declaration *declaration)
{
    struct model *model = self->grounder.model;
    while (model->wages.count < model->agents.count)
        LIST_PUSH(model->wages, 1);
    model->wages.items[self->grounder.self] = compile_cost(&self->grounder, declaration->body);
}

/* `1/3` is 0, as in any formula, and was hardly meant so. */
static void warn_of_rounding(struct model *model, const struct node *payoff)
{
    const struct node *division = fraction_find(payoff, NODE_DIVIDE);
    if (!division)
        return;
    const struct node *dividend = node_part(division, 0);
    const struct node *divisor = node_part(division, 1);
    dividend = dividend->kind == NODE_NEGATE ? node_part(dividend, 0) : dividend;
    if (dividend->kind == NODE_NUMBER && divisor->kind == NODE_NUMBER && divisor->value > 0 &&
        dividend->value % divisor->value != 0)
        scope_warn(&(struct scope){.model = model}, division->first,
                   "%s/%s is rounded down; for the fraction, write %s.0/%s", dividend->name,
                   divisor->name, dividend->name, divisor->name);
}

static void set_payoff(struct compiler *self, const struct declaration *declaration)
{
    struct grounder *grounder = &self->grounder;
    const struct node *term = declaration->body;
    const bool is_exact = fraction_find(term, NODE_DECIMAL);
    if (!is_exact)
        warn_of_rounding(grounder->model, term);
    grounder->model->agents.items[grounder->self].payoff =
        is_exact ? ground_fraction(grounder, term)
                 : (struct fraction){ground_term(grounder, term), 1};
    grounder->model->has_payoffs = true;
}

/* The lines of one name add up. */
static void add_reward(struct grounder *grounder, const struct declaration *reward)
{
    struct model *model = grounder->model;
    struct pool *pool = grounder->pool;
    const struct fraction zero = {0, 1};
    const int number = names_intern(&model->reward_names, reward->head->name);
    if (number == model->rewards.count)
        LIST_PUSH(model->rewards, zero);
    ground_for(grounder, "reward", reward->head);
    const int is_earned =
        reward->statement ? ground_term(grounder, reward->statement) : EXPRESSION_TRUE;
    if (is_earned == EXPRESSION_FALSE)
        return;
    LIST_PUSH(grounder->guards, is_earned);
    const struct fraction amount = ground_fraction(grounder, reward->body);
    ground_hazard(grounder, reward->body, pool_apply(pool, OP_LESS, amount.numerator, 0),
                  text_copy("this reward would be negative"), -1, NULL);
    grounder->guards.count--;
    model->rewards.items[number] = fraction_add(pool, OP_ADD, model->rewards.items[number],
                                                fraction_if(pool, is_earned, amount, zero));
}

/* What has no meaning in a later state is no fault of a condition on the start. */
static void narrow_start(struct grounder *grounder)
{
    struct model *model = grounder->model;
    const int first = model->hazards.count;
    const int start = compile_conditions(grounder, KEY_START, OP_AND);
    model->start = pool_apply(grounder->pool, OP_AND, model->start, start);
    for (int i = first; i < model->hazards.count; i++) {
        int *condition = &model->hazards.items[i].condition;
        *condition = pool_apply(grounder->pool, OP_AND, *condition, model->start);
    }
}

static void compile_terms_of_play(struct compiler *self)
{
    struct grounder *grounder = &self->grounder;
    const struct syntax *syntax = &grounder->theory->syntax;
    narrow_start(grounder);
    for (int i = 0; i < syntax->declarations.count; i++) {
        const struct declaration *declaration = &syntax->declarations.items[i];
        if (declaration->keyword == KEY_FAIR) {
            ground_for(grounder, NULL, declaration->statement);
            ground_bindings(grounder, declaration->statement, add_constraint, NULL);
        } else if (declaration->keyword == KEY_HIRE || declaration->keyword == KEY_PAYOFF) {
            ground_for(grounder, NULL, declaration->body);
            for_each_agent(self, declaration,
                           declaration->keyword == KEY_HIRE ? set_wage : set_payoff);
        } else if (declaration->keyword == KEY_REWARD) {
            add_reward(grounder, declaration);
        }
    }
}

static bool is_worth_showing(const struct symbol *definition)
{
    for (int i = 0; i < definition->signature.arity; i++)
        if (definition->signature.domains[i].is_open ||
            domain_size(&definition->signature.domains[i]) < 1)
            return false;
    return definition->domain.type == TYPE_TRUTH && definition->uses == USES_STATE &&
           signature_size(&definition->signature) <= MOST_FACTS_OF_A_DEFINITION;
}

/* Plays show which of these hold. One that may have no meaning is left out. */
static void add_facts(struct grounder *grounder, const struct declaration *declaration)
{
    struct model *model = grounder->model;
    const struct symbol *definition = theory_find(grounder->theory, declaration->head->name);
    const int hazards = model->hazards.count;
    ground_for(grounder, "definition", declaration->head);
    for (struct tuples each = tuples_of(grounder, &definition->signature, NULL);
         is_worth_showing(definition) && tuples_next(grounder, &each);) {
        const struct frame outer =
            frame_enter_values(grounder, each.values, definition->signature.arity);
        const int holds = ground_term(grounder, declaration->body);
        frame_leave(grounder, outer);
        if (take_hazards(model, hazards) != EXPRESSION_FALSE || holds <= EXPRESSION_TRUE)
            continue;
        char *name = instance_name(grounder->theory, declaration->head->name,
                                   &definition->signature, each.values);
        if (names_intern(&model->fact_names, name) == model->facts.count)
            LIST_PUSH(model->facts, holds);
        free(name);
    }
}

static void add_groups(const struct theory *theory)
{
    struct model *model = theory->model;
    for (int i = 0; i < theory->symbols.count; i++) {
        const struct symbol *sort = theory->symbols.items[i];
        if (sort->kind != SYMBOL_SORT || sort->domain.type != TYPE_AGENT)
            continue;
        names_intern(&model->group_names, names_at(&theory->symbol_names, i));
        LIST_PUSH(model->groups, set_new(model->agents.count));
        for (int j = 0; j < (int)domain_size(&sort->domain); j++)
            set_add(model->groups.items[model->groups.count - 1],
                    (int)domain_value(&sort->domain, j));
    }
}

static bool compile(struct theory *theory, struct error *error)
{
    const int count = theory->model->variables.count;
    struct compiler self = {.grounder = grounder_begin(theory, theory->model, error),
                            .updates = memory_new(count, sizeof(struct update)),
                            .update_count = count,
                            .draw = NO_DRAW};
    self.grounder.successor = compile_successor;
    self.grounder.context = &self;
    self.grounder.culprit = theory->syntax.parser.nodes.items[0];
    static void (*const phases[])(struct compiler *) = {compile_actions,       compile_dynamics,
                                                        compile_bounds,        compile_observations,
                                                        compile_terms_of_play, compile_lotteries};
    for (int i = 0; i < COUNT_OF(phases) && !self.grounder.failed; i++)
        phases[i](&self);
    EACH_DECLARATION(definition, theory->syntax, KEY_DEFINE)
        add_facts(&self.grounder, definition);
    add_groups(theory);
    const bool valid = ground_spend(&self.grounder, 0);
    for (int i = 0; i < count; i++)
        free(self.updates[i].effects.items);
    free(self.updates);
    free(self.draws.items);
    free(self.chances.items);
    grounder_end(&self.grounder);
    return valid;
}

static struct sentence *read_formula(const struct theory *theory,
                                     const struct declaration *declaration, struct error *error)
{
    const struct node *text = declaration->head;
    return (declaration->keyword == KEY_GOAL ? sentence_read_goal : sentence_read_own)(
        theory->model, &(struct place){theory->file, text->first->line + 1, theory->text},
        text->first->offset, text->end[-1].end, error);
}

/* A condition is a goal to reach. If the goal is to reach one, `goal` is a name for that, and
 * it is returned; else -1. */
static int adopt_goal(struct theory *theory, const struct sentence *goal)
{
    const struct clause *path = sentence_at(goal, sentence_at(goal, goal->root)->left);
    theory->model->goal_text =
        text_format(path->is_path || path->form != FORM_ATOM ? "%s" : "F (%s)", goal->text);
    if (path->form == FORM_UNTIL && sentence_at(goal, path->left)->expression == EXPRESSION_TRUE)
        path = sentence_at(goal, path->right);
    if (path->form != FORM_ATOM)
        return -1;
    if (!theory_find(theory, "goal"))
        theory_add_ready(theory, "goal", TYPE_TRUTH, path->expression);
    return path->expression;
}

static bool read_formulas(struct theory *theory, struct error *error)
{
    struct model *model = theory->model;
    int condition = -1;
    EACH_DECLARATION(declaration, theory->syntax, KEY_GOAL) {
        if (model->goal_text)
            return node_fail(declaration->head, error,
                             "the game has a goal already; join the two with `and`");
        struct sentence *goal = read_formula(theory, declaration, error);
        if (!goal)
            return false;
        condition = adopt_goal(theory, goal);
        sentence_free(goal);
    }
    if (!model->goal_text && theory_find(theory, "goal"))
        model->goal_text = text_copy("F goal");
    EACH_DECLARATION(declaration, theory->syntax, KEY_HOLDS) {
        struct sentence *sentence = read_formula(theory, declaration, error);
        if (!sentence)
            return false;
        LIST_PUSH(model->sentences, sentence);
    }
    model->goal = condition;
    return true;
}

static bool check_all(struct theory *theory, struct error *error)
{
    for (int i = 0; i < theory->syntax.declarations.count; i++) {
        struct declaration *declaration = &theory->syntax.declarations.items[i];
        if (declaration->keyword > KEY_DEFINE &&
            !check_declaration(theory, &theory->syntax, declaration, error))
            return false;
    }
    return spec_check_names(theory, error);
}

struct model *rules_read(const char *text, const char *file, json_t *given, struct error *error)
{
    struct model *model = model_new();
    struct theory *theory = theory_new(model);
    model->lexicon = &theory->lexicon;
    model->idles = true;
    theory->lexicon.ops = &rules_lexicon;
    theory->text = text_copy(text);
    theory->file = file ? text_copy(file) : NULL;
    theory->parameters = json_incref(given);
    const struct place place = {.file = theory->file, .line = 1, .text = theory->text};
    if (syntax_scan(&theory->syntax, &place, 0, (int)strlen(text), error) &&
        parse_file(&theory->syntax) && theory_declare(theory, error) && check_all(theory, error) &&
        compile(theory, error) && read_formulas(theory, error) && model_finish(model, error))
        return model;
    game_release(&model->game);
    return NULL;
}

char *rules_text(const struct model *model, const json_t *given)
{
    const struct theory *theory = theory_of(model);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    int from = 0;
    EACH_DECLARATION(parameter, theory->syntax, KEY_PARAMETER) {
        const char *name = parameter->head->name;
        if (!json_object_get(given, name))
            continue;
        const struct word *sign = parameter->head->end;
        const json_t *value = json_object_get(theory->parameters, name);
        fprintf(out, "%.*s", sign[1].offset - from, theory->text + from);
        /* A result has 15 digits, and a computed parameter may have more. */
        if (json_is_number(value))
            fprintf(out, "%.0f", json_number_value(value));
        else
            result_write_literal(out, value);
        from = parameter->end[-1].end;
    }
    fputs(theory->text + from, out);
    return text_end(&builder);
}

json_t *rules_parameters(const struct model *model)
{
    return theory_of(model) ? json_copy(theory_of(model)->parameters) : json_object();
}
