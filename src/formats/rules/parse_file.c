/* Recursive descent for declarations. Each begins with a keyword and ends where it cannot go on, so
 * line breaks matter only to the formulas of `goal` and `holds`, which are parsed once all names
 * are known. */
#include "syntax.h"

static bool begins_declaration(const struct word *word);

static bool parse_value(struct parser *self, struct declaration *declaration)
{
    return words_expect(self->words, "=") && (declaration->body = parse_term(self));
}

static bool parse_parameter(struct parser *self, struct declaration *declaration)
{
    return (declaration->head = parse_name(self, "a parameter")) && parse_value(self, declaration);
}

static bool parse_agent(struct parser *self, struct declaration *declaration)
{
    struct words *words = self->words;
    if (!(declaration->head = parse_name(self, "an agent")))
        return false;
    if (words_accept(words, "(") &&
        !((declaration->sort = parse_sort(self)) && words_expect(words, ")")))
        return false;
    if (word_is(words->next, "alternate"))
        declaration->alternate = words->next++;
    return true;
}

static bool parse_sort_declaration(struct parser *self, struct declaration *declaration)
{
    return (declaration->head = parse_name(self, "a name for the sort")) &&
           words_expect(self->words, "=") && (declaration->sort = parse_sort(self)) &&
           (!words_accept(self->words, "bound") || (declaration->body = parse_term(self)));
}

static struct node *parse_named_parameter(struct parser *self)
{
    struct node *binder = parse_name(self, "a name for a parameter");
    if (!binder)
        return NULL;
    binder->kind = NODE_BINDER;
    return !words_accept(self->words, ":") || (binder->sort = parse_sort(self)) ? binder : NULL;
}

/* A fluent's needs no name. */
static struct node *parse_fluent_parameter(struct parser *self)
{
    if (word_is(self->words->next + 1, ":"))
        return parse_named_parameter(self);
    struct node *binder = node_new(self, NODE_BINDER, self->words->next);
    binder->name = "";
    return (binder->sort = parse_sort(self)) ? binder : NULL;
}

static bool parse_head(struct parser *self, struct declaration *declaration)
{
    struct node *head = declaration->head = parse_name(self, "a name");
    if (!head || !words_accept(self->words, "("))
        return head != NULL;
    if (!word_is(self->words->next, ")") &&
        !parse_list(self, head,
                    declaration->keyword == KEY_FLUENT ? parse_fluent_parameter
                                                       : parse_named_parameter))
        return false;
    share_sorts(head);
    if (head->parts.count > MOST_ARITY)
        return node_fail(head, self->words->error, "there can be at most %d parameters",
                         MOST_ARITY);
    return words_expect(self->words, ")");
}

static bool parse_fluent(struct parser *self, struct declaration *declaration)
{
    struct words *words = self->words;
    if (!parse_head(self, declaration) ||
        (words_accept(words, ":") && !(declaration->sort = parse_sort(self))))
        return false;
    if (!words_accept(words, "initially"))
        return true;
    declaration->body =
        word_is(words->next, "any") ? node_new(self, NODE_ANY, words->next++) : parse_term(self);
    return declaration->body != NULL;
}

static bool parse_definition(struct parser *self, struct declaration *declaration)
{
    return parse_head(self, declaration) && parse_value(self, declaration);
}

static struct node *parse_agent_name(struct parser *self)
{
    return parse_call(self, "an agent, a sort of agents or `all`");
}

static bool parse_agents(struct parser *self, struct declaration *declaration)
{
    declaration->agents =
        parse_list(self, node_new(self, NODE_TUPLE, self->words->next), parse_agent_name);
    return declaration->agents != NULL;
}

/* A part that is given again joins the earlier one. */
static bool add_clause(struct parser *self, struct node **whole, enum node_kind kind,
                       struct node *part)
{
    if (part && !*whole)
        *whole = node_new(self, kind, part->first);
    return node_add(self, *whole, part) != NULL;
}

static bool parse_action(struct parser *self, struct declaration *declaration)
{
    struct words *words = self->words;
    bool valid = parse_head(self, declaration);
    while (valid) {
        if (!declaration->agents && words_accept(words, "by"))
            valid = parse_agents(self, declaration);
        else if (words_accept(words, "when"))
            valid = add_clause(self, &declaration->body, NODE_AND, parse_term(self));
        else if (words_accept(words, "then"))
            valid = add_clause(self, &declaration->statement, NODE_ALL, parse_effects(self));
        else if (!declaration->cost && words_accept(words, "cost"))
            valid = (declaration->cost = parse_term(self)) != NULL;
        else
            return true;
    }
    return false;
}

static bool parse_condition(struct parser *self, struct declaration *declaration)
{
    words_accept(self->words, "when");
    return (declaration->body = parse_term(self)) != NULL;
}

static bool parse_joint_effect(struct parser *self, struct declaration *declaration)
{
    return parse_condition(self, declaration) && words_expect(self->words, "then") &&
           (declaration->statement = parse_effects(self));
}

static bool parse_fairness(struct parser *self, struct declaration *declaration)
{
    struct node *each = declaration->statement = node_new(self, NODE_EACH, self->words->next);
    return (!words_accept(self->words, "each") || parse_binders(self, each)) &&
           node_add(self, each, parse_term(self));
}

static bool parse_observation(struct parser *self, struct declaration *declaration)
{
    if (!parse_agents(self, declaration) || !words_expect(self->words, ":"))
        return false;
    declaration->body = node_new(self, NODE_TUPLE, self->words->next);
    return words_accept(self->words, "nothing") || parse_list(self, declaration->body, parse_term);
}

static bool parse_amount(struct parser *self, struct declaration *declaration)
{
    return parse_agents(self, declaration) && parse_value(self, declaration);
}

static bool parse_reward(struct parser *self, struct declaration *declaration)
{
    if (!(declaration->head = parse_name(self, "a name for the reward")) ||
        !parse_value(self, declaration))
        return false;
    return !words_accept(self->words, "when") || (declaration->statement = parse_term(self));
}

static bool skip_formula(struct parser *self, struct declaration *declaration)
{
    struct words *words = self->words;
    declaration->head = node_new(self, NODE_NAME, words->next);
    if (words->next->kind == WORD_END)
        return words_expected(words, "a formula");
    do
        words->next++;
    while (words->next->kind != WORD_END &&
           !(words->next->line > words->next[-1].line && begins_declaration(words->next)));
    declaration->head->end = words->next;
    return true;
}

static struct node *parse_label(struct parser *self)
{
    return parse_name(self, "a label");
}

static struct node *parse_pattern(struct parser *self)
{
    return word_is(self->words->next, "_") ? node_new(self, NODE_ANY, self->words->next++)
                                           : parse_call(self, "an action or _");
}

static bool parse_state(struct parser *self, struct declaration *declaration)
{
    struct words *words = self->words;
    bool valid = (declaration->head = parse_name(self, "a name for the state")) &&
                 (!words_accept(words, ":") || parse_list(self, declaration->head, parse_label));
    declaration->statement = node_new(self, NODE_ALL, words->next);
    while (valid && word_is(words->next, "(")) {
        struct node *row = node_new(self, NODE_ROW, words->next++);
        valid = parse_list(self, row, parse_pattern) && words_expect(words, ")") &&
                words_expect(words, "->") && node_add(self, row, parse_name(self, "a state")) &&
                node_add(self, declaration->statement, row);
    }
    return valid;
}

static bool parse_strategy(struct parser *self, struct declaration *declaration)
{
    if (!(declaration->head = parse_name(self, "a name for the strategy")) ||
        !words_expect(self->words, "for") || !parse_agents(self, declaration))
        return false;
    words_accept(self->words, ":");
    return (declaration->statement = parse_rules(self)) != NULL;
}

static const struct form {
    const char *word;
    bool (*parse)(struct parser *self, struct declaration *declaration);
    enum keyword keyword;
    bool repeats; /* after a comma */
} FORMS[] = {
    {"agents", parse_agent, KEY_AGENT, true},
    {"sort", parse_sort_declaration, KEY_SORT, true},
    {"fluent", parse_fluent, KEY_FLUENT, true},
    {"define", parse_definition, KEY_DEFINE, true},
    {.word = "action", .parse = parse_action, .keyword = KEY_ACTION},
    {"actions", parse_head, KEY_ACTION, true},
    {.word = "on", .parse = parse_joint_effect, .keyword = KEY_ON},
    {"next", parse_definition, KEY_NEXT, true},
    {.word = "forbid", .parse = parse_condition, .keyword = KEY_FORBID},
    {.word = "end", .parse = parse_condition, .keyword = KEY_END},
    {.word = "start", .parse = parse_condition, .keyword = KEY_START},
    {.word = "fair", .parse = parse_fairness, .keyword = KEY_FAIR},
    {.word = "observe", .parse = parse_observation, .keyword = KEY_OBSERVE},
    {"hire", parse_amount, KEY_HIRE, true},
    {"payoff", parse_amount, KEY_PAYOFF, true},
    {.word = "reward", .parse = parse_reward, .keyword = KEY_REWARD, .repeats = true},
    {.word = "goal", .parse = skip_formula, .keyword = KEY_GOAL},
    {.word = "holds", .parse = skip_formula, .keyword = KEY_HOLDS},
    {.word = "state", .parse = parse_state, .keyword = KEY_STATE},
    {.word = "strategy", .parse = parse_strategy, .keyword = KEY_STRATEGY},
};

static const struct form *form_of(const struct word *word)
{
    for (int i = 0; i < COUNT_OF(FORMS); i++)
        if (word_is(word, FORMS[i].word))
            return &FORMS[i];
    return NULL;
}

/* A keyword may be a name too, but then no operator comes before it. */
static bool begins_declaration(const struct word *word)
{
    const struct word *before = word - 1;
    if (word_is(word, "reward") && !(word_is_name(word + 1) && word_is(word + 2, "=")))
        return false;
    return form_of(word) &&
           (before->kind == WORD_SIGN ? word_is(before, ")") || word_is(before, "}")
                                      : !word_is(before, "and") && !word_is(before, "or"));
}

static bool parse_form(struct syntax *self, const struct form *form, const struct word *first)
{
    do {
        struct declaration declaration = {.keyword = form->keyword, .first = first};
        if (!form->parse(&self->parser, &declaration))
            return false;
        declaration.end = self->words.next;
        if (declaration.alternate)
            self->alternate = declaration.alternate;
        LIST_PUSH(self->declarations, declaration);
    } while (form->repeats && words_accept(&self->words, ","));
    return true;
}

static bool parse_title(struct syntax *self)
{
    static const struct form parameters = {"", parse_parameter, KEY_PARAMETER, true};
    struct words *words = &self->words;
    if (!words_accept(words, "game"))
        return true;
    if (!parse_name(&self->parser, "a name for the game"))
        return false;
    while (word_is(words->next, "-") && words->next[1].kind != WORD_END)
        words->next += 2;
    return !words_accept(words, "(") || words_accept(words, ")") ||
           (parse_form(self, &parameters, words->next) && words_expect(words, ")"));
}

static bool refuse_word(const struct words *words)
{
    struct near_miss miss = {.word = words->next->text};
    for (int i = 0; word_is_name(words->next) && i < COUNT_OF(FORMS); i++)
        near_miss_consider(&miss, FORMS[i].word);
    words_expected(
        words, words->next > words->all.items && words->next[-1].line == words->next->line
                   ? "an operator, or a new declaration"
                   : "a declaration, such as `agents`, `fluent` or `action`, or # for a comment");
    return error_suggest(words->error, &miss);
}

bool parse_file(struct syntax *self)
{
    struct words *words = &self->words;
    if (!parse_title(self))
        return false;
    while (words->next->kind != WORD_END) {
        const struct form *form = form_of(words->next);
        if (!form)
            return refuse_word(words);
        if (!parse_form(self, form, words->next++))
            return false;
    }
    for (int i = 0; i < self->parser.nodes.count; i++)
        if (self->parser.nodes.items[i]->kind == NODE_ASSIGN)
            names_intern(&self->targets, node_part(self->parser.nodes.items[i], 0)->name);
    return true;
}

bool parse_strategies(struct syntax *self)
{
    static const struct form form = {
        .word = "strategy", .parse = parse_strategy, .keyword = KEY_STRATEGY};
    struct words *words = &self->words;
    do {
        const struct word *first = words->next;
        words->next += word_is(first, form.word) && word_is(first + 2, "for");
        if (!parse_form(self, &form, first))
            return false;
    } while (word_is(words->next, form.word));
    return words->next->kind == WORD_END || words_expected(words, "an operator, or '|' and a rule");
}

bool syntax_scan(struct syntax *self, const struct place *place, int offset, int end,
                 struct error *error)
{
    self->words = (struct words){.origin = *place, .error = error};
    self->parser = (struct parser){.words = &self->words, .dialect = &TERMS_IN_A_FILE};
    return words_scan(&self->words, offset, end, &PLAIN_LEXIS);
}

void syntax_free(struct syntax *self)
{
    parser_clear(&self->parser);
    words_free(&self->words);
    free(self->declarations.items);
    names_free(&self->targets);
}

struct declaration *next_declaration(const struct syntax *self, const struct declaration *after,
                                     enum keyword keyword)
{
    for (int i = after ? (int)(after - self->declarations.items) + 1 : 0;
         i < self->declarations.count; i++)
        if (self->declarations.items[i].keyword == keyword)
            return &self->declarations.items[i];
    return NULL;
}
