/* The formulas of states in sentences about a game of rules. */
#include "check.h"
#include "compiler.h"
#include "entente/base/watchdog.h"

enum { IN_A_SENTENCE = USES_STATE | USES_LAST | USES_PAYOFF };

/* One piece of a sentence, with the variables of the quantifiers around it in scope. */
struct reading {
    struct syntax syntax;
    struct checker checker;
    struct grounder grounder;
};

static void reading_begin(struct reading *self, struct model *model, struct words *words)
{
    struct theory *theory = theory_of(model);
    theory->model = model;
    *self = (struct reading){{.words = words, .at_prompt = true},
                             checker_begin(theory, &self->syntax, IN_A_SENTENCE, words->error),
                             grounder_begin(theory, model, words->error)};
    for (int i = 0; i < theory->outer.count; i++) {
        struct node *binder = theory->outer.items[i];
        LIST_PUSH(self->checker.locals, binder);
        LIST_PUSH(self->grounder.locals,
                  pool_constant(&model->pool,
                                domain_value(&binder->domain, theory->outer_places.items[i])));
    }
}

static void reading_end(struct reading *self)
{
    grounder_end(&self->grounder);
    checker_end(&self->checker);
    syntax_free(&self->syntax);
}

static bool read_atom(struct model *model, struct words *words, bool whole, struct clause *atom)
{
    const int hazards = model->hazards.count;
    struct reading self;
    reading_begin(&self, model, words);
    struct node *term = (whole ? parse_term : parse_comparison)(&self.syntax);
    bool valid = term && check_typed(&self.checker, term, TYPE_TRUTH);
    if (valid) {
        ground_for(&self.grounder, NULL, term);
        atom->expression = ground_term(&self.grounder, term);
        valid = ground_spend(&self.grounder, 0) &&
                (theory_of(model)->outer.count > 0 || refuse_sure_hazard(&self.grounder, hazards));
        atom->hazard = take_hazards(model, hazards);
    }
    words->is_refusal =
        !valid && (self.checker.has_refused || (self.grounder.failed && !watchdog_poll()));
    reading_end(&self);
    return valid;
}

/* A bare name has the sort of the next that has one. */
static struct node *read_sort_ahead(struct syntax *syntax, const struct node *binder)
{
    const struct word *after = syntax->words->next;
    while (binder && !binder->sort && !binder->filter && words_accept(syntax->words, ","))
        binder = parse_binder(syntax);
    syntax->words->next = after;
    if (binder && !binder->sort)
        node_fail(binder, syntax->words->error,
                  "a variable that reaches across time needs a sort, as in `%s: Agent`",
                  binder->name);
    return binder ? binder->sort : NULL;
}

static int bind(struct model *model, struct words *words)
{
    struct theory *theory = theory_of(model);
    theory->model = model;
    theory->outer_syntax.words = words;
    struct node *binder = parse_binder(&theory->outer_syntax);
    struct node *sort = binder ? read_sort_ahead(&theory->outer_syntax, binder) : NULL;
    if (!sort || !sort_domain(theory, sort, NULL, words->error))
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
    LIST_PUSH(theory->outer, binder);
    LIST_PUSH(theory->outer_places, 0);
    return (int)domain_size(&sort->domain);
}

static void choose(struct lexicon *lexicon, int place)
{
    const int_list *places = &((struct theory *)lexicon)->outer_places;
    places->items[places->count - 1] = place;
}

static void unbind(struct lexicon *lexicon)
{
    struct theory *theory = (struct theory *)lexicon;
    theory->outer_places.count--;
    if (--theory->outer.count > 0)
        return;
    syntax_free(&theory->outer_syntax);
    theory->outer_syntax = (struct syntax){0};
}

static int take_agent(struct model *model, struct words *words)
{
    struct error ignored = {0};
    struct words trial = *words;
    struct reading self;
    int64_t agent = -1;
    trial.error = &ignored;
    reading_begin(&self, model, &trial);
    self.checker.allowed = 0;
    struct node *term = parse_call(&self.syntax, "an agent");
    if (term && check_typed(&self.checker, term, TYPE_AGENT) &&
        ground_constant(&self.grounder, term, &agent))
        words->next = trial.next;
    else
        agent = -1;
    reading_end(&self);
    error_clear(&ignored);
    return (int)agent;
}

static void free_lexicon(struct lexicon *lexicon)
{
    theory_free((struct theory *)lexicon);
}

const struct lexicon_ops rules_lexicon = {.read = read_atom,
                                          .bind = bind,
                                          .choose = choose,
                                          .unbind = unbind,
                                          .agent = take_agent,
                                          .free = free_lexicon};
