/* The terms within sentences about a game of rules. Each is checked once, and ground once for each
 * value of the quantifiers around it. */
#include "check.h"
#include "compiler.h"
#include "entente/base/watchdog.h"

enum { IN_A_SENTENCE = USES_STATE | USES_LAST | USES_PAYOFF };

/* A checker and a grounder, with the variables of those quantifiers in scope. */
struct reading {
    struct checker checker;
    struct grounder grounder;
};

static struct reading reading_begin(struct model *model, const struct object_scope *scope,
                                    int allowed, struct error *error)
{
    struct theory *theory = theory_of(model);
    theory->model = model;
    struct reading self = {.checker = checker_begin(theory, scope->parser, allowed, error),
                           .grounder = grounder_begin(theory, model, error)};
    for (int i = 0; i < scope->bound.count; i++) {
        const struct bound_object *object = &scope->bound.items[i];
        LIST_PUSH(self.checker.locals, object->binder);
        LIST_PUSH(
            self.grounder.locals,
            pool_constant(&model->pool, domain_value(&object->binder->domain, object->place)));
    }
    return self;
}

static void reading_end(struct reading *self)
{
    grounder_end(&self->grounder);
    checker_end(&self->checker);
}

static bool check_once(struct reading *self, struct node *term, int type)
{
    if (!term->is_checked)
        term->is_checked = check_typed(&self->checker, term, type);
    return term->is_checked;
}

static bool lower_atom(struct model *model, const struct object_scope *scope, struct node *term,
                       struct clause *atom)
{
    struct words *words = scope->parser->words;
    const int hazards = model->hazards.count;
    struct reading self = reading_begin(model, scope, IN_A_SENTENCE, words->error);
    bool valid = check_once(&self, term, TYPE_TRUTH);
    if (valid) {
        ground_for(&self.grounder, NULL, term);
        atom->expression = ground_term(&self.grounder, term);
        valid = ground_spend(&self.grounder, 0);

        /* Under a quantifier, another atom may rule out the value for which this has no meaning. */
        if (valid && scope->bound.count == 0)
            valid = refuse_sure_hazard(&self.grounder, hazards);
        atom->hazard = take_hazards(model, hazards);
    }
    words->is_refusal =
        !valid && (self.checker.has_refused || (self.grounder.failed && !watchdog_poll()));
    reading_end(&self);
    return valid;
}

static int count_values(struct model *model, const struct object_scope *scope, struct node *binder)
{
    struct words *words = scope->parser->words;
    struct theory *theory = theory_of(model);
    struct node *sort = binder->sort;
    theory->model = model;
    if (!sort) {
        node_fail(binder, words->error,
                  "a variable that reaches across time needs a sort, as in `%s: Agent`",
                  binder->name);
        return -1;
    }
    if (!sort_domain(theory, sort, NULL, words->error))
        return -1;
    if (sort->domain.is_open || domain_size(&sort->domain) > GAME_MAX_AGENTS) {
        node_fail(sort, words->error,
                  sort->domain.is_open
                      ? "an object of an unbounded sort cannot be followed across time; quantify "
                        "within one state"
                      : "a variable that reaches across time has at most 10,000 values");
        words->is_refusal = true;
        return -1;
    }
    binder->domain = sort->domain;
    return (int)domain_size(&sort->domain);
}

static int find_agent(struct model *model, const struct object_scope *scope, struct node *term)
{
    struct error ignored = {0};
    struct reading self = reading_begin(model, scope, 0, &ignored);
    int64_t agent = -1;
    if (!check_once(&self, term, TYPE_AGENT) || !ground_constant(&self.grounder, term, &agent))
        agent = -1;
    reading_end(&self);
    error_clear(&ignored);
    return (int)agent;
}

static void free_lexicon(struct lexicon *lexicon)
{
    theory_free((struct theory *)lexicon);
}

const struct lexicon_ops rules_lexicon = {
    .lower = lower_atom, .count = count_values, .agent = find_agent, .free = free_lexicon};
