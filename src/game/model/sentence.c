/* The syntax of sentences: the prompt's, and the three of ISPL, which differ in what binds tighter.
 * Each function returns the clause that it read, or -1. */
#include <string.h>

#include "clauses.h"
#include "entente/formats/ispl.h"

enum level { WEAK_UNTIL, IFF, IMPLIES, OR, AND, UNTIL, PREFIX };

static int parse(struct parser *parser, enum level level);
static int parse_timed(struct parser *parser, enum level level);

static int take_agent(const struct parser *parser)
{
    const struct lexicon *lexicon = parser->model->lexicon;
    const int agent = lexicon ? lexicon->ops->agent(parser->model, parser->words) : -1;
    return agent >= 0 ? agent : words_take(parser->words, &parser->model->agent_names);
}

/* An agent, a group or `all`. In a file, a group comes before an agent of the same name. */
static bool add_members(const struct parser *parser, struct set *agents, bool prefers_group)
{
    const struct model *model = parser->model;
    int agent = prefers_group && !model->lexicon ? -1 : take_agent(parser);
    const int group = agent < 0 ? words_take(parser->words, &model->group_names) : -1;
    if (group >= 0) {
        set_unite(agents, model->groups.items[group]);
    } else if (agent < 0 && words_accept(parser->words, "all")) {
        for (int i = 0; i < agents->size; i++)
            set_add(agents, i);
    } else {
        agent =
            agent < 0 ? words_require(parser->words, &model->agent_names, "agent or group") : agent;
        if (agent < 0)
            return false;
        set_add(agents, agent);
    }
    return true;
}

/* Reads up to a closing sign, or without one a single name. Returns a new set, or NULL. */
static struct set *parse_agents(const struct parser *parser, const char *closing,
                                bool prefers_group)
{
    struct set *agents = set_new(parser->model->agents.count);
    bool valid = closing && word_is(parser->words->next, closing);
    if (!valid) {
        do
            valid = add_members(parser, agents, prefers_group);
        while (valid && closing &&
               (words_accept(parser->words, ",") || word_is_name(parser->words->next)));
    }
    if (valid && (!closing || words_expect(parser->words, closing)))
        return agents;
    free(agents);
    return NULL;
}

static int parse_coalition(struct parser *parser)
{
    struct words *words = parser->words;
    const bool is_dual = word_is(words->next++, "[");
    const bool is_double = words_accept(words, is_dual ? "[" : "<");
    const char *closing = is_dual ? "]" : ">";
    const bool is_empty = !is_dual && !is_double && words_accept(words, "<>");
    struct set *coalition =
        is_empty ? set_new(parser->model->agents.count) : parse_agents(parser, closing, !is_double);
    if (!coalition || ((is_double || is_empty) && !words_expect(words, closing))) {
        free(coalition);
        return -1;
    }
    const int operand = parse(parser, PREFIX);
    return is_dual ? clause_negate(parser,
                                   clause_can(parser, coalition, clause_negate(parser, operand)))
                   : clause_can(parser, coalition, operand);
}

static int parse_knowledge(struct parser *parser, enum form form)
{
    struct words *words = parser->words;
    const bool of_group = strlen(words->next->text) > 1;
    words->next += 2;
    struct set *agents = parse_agents(parser, words_accept(words, "{") ? "}" : NULL, of_group);
    const struct word *first = words->next + 1;
    const int operand = agents && words_expect(words, ",")
                            ? clause_as_state(parser, parse(parser, WEAK_UNTIL), false, first)
                            : -1;
    if (operand >= 0 && words_expect(words, ")"))
        return clause_push(
            parser, (struct clause){.form = form, .left = operand, .right = -1, .agents = agents});
    free(agents);
    return -1;
}

static int find_strategy(const struct parser *parser, const struct word *word)
{
    for (int i = parser->scope.count - 1; word_is_name(word) && i >= 0; i--)
        if (text_equal(parser->sentence->strategies.items[parser->scope.items[i]].name, word->text))
            return parser->scope.items[i];
    return -1;
}

static int require_strategy(const struct parser *parser)
{
    struct words *words = parser->words;
    const int strategy = find_strategy(parser, words->next);
    if (strategy >= 0)
        words->next++;
    else if (!word_is_name(words->next))
        words_expected(words, "a strategy");
    else if (!error_set(words->error, "no `exists` or `forall` introduces the strategy '%s'",
                        words->next->text))
        words_blame(words, words->next);
    return strategy;
}

/* From the name on; a comma brings another of the same kind. */
static int parse_quantified(struct parser *parser, enum form form)
{
    struct words *words = parser->words;
    const struct word *name = words->next;
    if (!(word_is_name(name) || words_expected(words, "a name for the strategy")) ||
        !words_descend(words))
        return -1;
    const int strategy = parser_add_strategy(parser, words->next++->text);
    LIST_PUSH(parser->scope, strategy);
    int body = words_accept(words, ",") ? parse_quantified(parser, form)
               : words_expect(words, ".")
                   ? clause_as_state(parser, parse(parser, WEAK_UNTIL), true, name + 2)
                   : -1;
    if (parser->misused && find_strategy(parser, parser->misused) == strategy &&
        set_is_empty(parser->sentence->strategies.items[strategy].agents)) {
        error_set(words->error,
                  "this makes '%s' a strategy, which nobody plays; a value needs its sort, as in "
                  "`%s: 0..9.`",
                  name->text, name->text);
        words_blame(words, name);
        body = -1;
    }
    parser->scope.count--;
    words->depth--;
    return body < 0
               ? -1
               : clause_push(parser,
                             (struct clause){
                                 .form = form, .left = body, .right = -1, .strategy = strategy});
}

static int parse_binding(struct parser *parser, int agent)
{
    struct words *words = parser->words;
    const int strategy = require_strategy(parser);
    const struct word *first = words->next + 1;
    const int body = strategy >= 0 && words_expect(words, ")")
                         ? clause_as_state(parser, parse(parser, PREFIX), true, first)
                         : -1;
    if (body < 0)
        return -1;
    struct set *agents = set_new(parser->model->agents.count);
    set_add(agents, agent);
    set_add(parser->sentence->strategies.items[strategy].agents, agent);
    return clause_push(
        parser,
        (struct clause){
            .form = FORM_BIND, .left = body, .right = -1, .strategy = strategy, .agents = agents});
}

static int parse_sameness(const struct parser *parser)
{
    const int strategy = require_strategy(parser);
    const bool differs = parser->words->next++->text[0] != '=';
    const int other = require_strategy(parser);
    const int same = other < 0           ? -1
                     : other == strategy ? clause_atom(parser, true)
                                         : clause_push(parser, (struct clause){.form = FORM_SAME,
                                                                               .left = -1,
                                                                               .right = -1,
                                                                               .strategy = strategy,
                                                                               .other = other});
    return differs ? clause_negate(parser, same) : same;
}

static bool is_equality(const struct word *word)
{
    return word_is(word, "=") || word_is(word, "==") || word_is(word, "!=") || word_is(word, "<>");
}

/* In a game of rules, `n = 3` with an `n` that nobody plays is more likely about objects. */
static bool compares_strategies(const struct parser *parser, const struct word *word)
{
    const int strategy = find_strategy(parser, word);
    return strategy >= 0 && is_equality(word + 1) &&
           (!parser->model->lexicon || find_strategy(parser, word + 2) >= 0 ||
            !set_is_empty(parser->sentence->strategies.items[strategy].agents));
}

static bool continues_comparison(const struct word *word)
{
    return (word->kind == WORD_SIGN && strchr("=<>!+-*/%", *word->text) && !word_is(word, "->") &&
            !word_is(word, "<->")) ||
           word_is(word, "mod") || word_is(word, "in");
}

static int parse_about_objects(struct parser *parser)
{
    const struct word *word = parser->words->next;
    const int clause = clause_by_lexicon(parser, false);
    for (; word < parser->words->next; word++)
        if (find_strategy(parser, word) >= 0)
            parser->misused = word;
    return clause;
}

static int parse_comparison(struct parser *parser)
{
    if (parser->model->lexicon)
        return parse_about_objects(parser);
    const struct scope scope = {.model = parser->model,
                                .words = parser->words,
                                .agent = -1,
                                .at_prompt = true,
                                .warning = &parser->sentence->warning};
    return clause_atom(parser, comparison_read(&scope));
}

/* Something else of that name needs quotes, except in the file that declares it. */
static bool means_goal(const struct parser *parser, const struct word *word)
{
    return parser->model->goal >= 0 && !parser->reads_own_goal && word_is_exactly(word, "goal") &&
           !continues_comparison(word + 1) && !word_is(word + 1, "(") && !word_is(word + 1, ".");
}

static int parse_atom(struct parser *parser)
{
    struct words *words = parser->words;
    struct model *model = parser->model;
    const struct word *word = words->next;
    if (compares_strategies(parser, word))
        return parse_sameness(parser);
    const int fact = words_take(words, &model->fact_names);
    if (means_goal(parser, word) && words->next <= word + 1) {
        words->next = word + 1;
        return clause_atom(parser, model->goal);
    }
    if (fact >= 0 && !continues_comparison(words->next) &&
        (!model->lexicon || word->kind == WORD_QUOTED))
        return clause_atom(parser, model->facts.items[fact]);
    words->next = word;
    if (model->lexicon)
        return parse_comparison(parser);
    if (words_accept(words, "true") || words_accept(words, "false"))
        return clause_atom(parser, word_is(word, "true"));
    if (model->goal >= 0 && words_accept(words, "goal"))
        return clause_atom(parser, model->goal);
    if (word_is(word + 1, ".") &&
        (word_is(word + 2, "RedStates") || word_is(word + 2, "GreenStates"))) {
        const int agent = words_require(words, &model->agent_names, "agent");
        words->next += 2;
        const int green = agent < 0 ? -1 : clause_atom(parser, model->agents.items[agent].green);
        return word_is(word + 2, "RedStates") ? clause_negate(parser, green) : green;
    }
    if (word->kind != WORD_END &&
        (word_is(word, "-") || word_is(word + 1, ".") || continues_comparison(word + 1)))
        return parse_comparison(parser);
    const int named = words_require(words, &model->fact_names, "fact");
    return named < 0 ? -1 : clause_atom(parser, model->facts.items[named]);
}

static bool spells_operators(const struct word *word)
{
    return word->kind == WORD_NAME && strspn(word->text, "AEXFG") == strlen(word->text) &&
           strlen(word->text) <= 4 && !word_is(word + 1, ".");
}

static bool may_follow_operator(const struct word *word, const struct names *facts)
{
    if (word->kind == WORD_SIGN)
        return strchr("()!<>[],&|", *word->text) || word_is(word, "->");
    return word_is_reserved(word) || spells_operators(word) || names_find(facts, word->text) >= 0;
}

/* Whether the next words spell a fact that only looks like an operator and its operand, as
 * `A-1` or `X Factor` does. */
static bool spells_fact(const struct parser *parser)
{
    const struct names *facts = &parser->model->fact_names;
    struct words ahead = *parser->words;
    if (parser->model->lexicon || parser->dialect != AT_PROMPT || words_take(&ahead, facts) < 0)
        return false;
    for (const struct word *word = parser->words->next + 1; word < ahead.next; word++)
        if (!may_follow_operator(word, facts))
            return true;
    return false;
}

/* The word after the parenthesis that closes this one. */
static const struct word *after_closing(const struct word *word)
{
    for (int open = 0; word->kind != WORD_END; word++)
        if ((open += word_is(word, "(") - word_is(word, ")")) == 0)
            return word + 1;
    return word;
}

static int parse_parenthesis(struct parser *parser)
{
    struct words *words = parser->words;
    const struct word *open = words->next++;
    const int agent = take_agent(parser);
    const bool is_tuple = parser->model->lexicon && continues_comparison(after_closing(open)) &&
                          find_strategy(parser, words->next + 1) < 0;
    if (!is_tuple && agent >= 0 && words_accept(words, ","))
        return parse_binding(parser, agent);
    words->next = open + 1;
    if (!is_tuple && word_is(open + 2, ",") && !spells_fact(parser)) {
        if (words_require(words, &parser->model->agent_names, "agent") >= 0)
            words_expected(words, "','");
        return -1;
    }
    if (continues_comparison(after_closing(open))) {
        words->next = open;
        return parse_comparison(parser);
    }
    const int inner = parse(parser, WEAK_UNTIL);
    return inner < 0 || words_accept(words, ")") || words_expected(words, "an operator or ')'")
               ? inner
               : -1;
}

/* Letters such as AG are applied from the right. */
static int parse_temporal(struct parser *parser)
{
    const struct word *word = parser->words->next++;
    int clause =
        (strchr("AE", word->text[strlen(word->text) - 1]) ? parse : parse_timed)(parser, PREFIX);
    for (int i = (int)strlen(word->text) - 1; i >= 0 && clause >= 0; i--) {
        const char letter = word->text[i];
        if (letter == 'F' || letter == 'G')
            clause = clause_apply(parser, letter == 'F' ? FORM_UNTIL : FORM_RELEASE,
                                  clause_atom(parser, letter == 'F'), clause);
        else
            clause = letter == 'A'
                         ? clause_on_all_paths(parser, clause)
                         : clause_apply(parser, letter == 'E' ? FORM_SOME : FORM_NEXT, clause, -1);
    }
    return clause;
}

bool word_is_temporal(const struct word *word)
{
    const struct word *after = word + 1;
    return spells_operators(word) &&
           (after->kind == WORD_SIGN
                ? word_is(after, "(") || word_is(after, "!") || word_is(after, "<") ||
                      word_is(after, "[") || word_is(after, "-")
                : after->kind != WORD_END && !word_is(after, "and") && !word_is(after, "or") &&
                      !word_is_exactly(after, "U") && !word_is_exactly(after, "R"));
}

/* Such a word is a name, if the game may have it and no operand follows. */
static bool is_temporal(const struct parser *parser, const struct word *word)
{
    return word_is_temporal(word) ||
           (spells_operators(word) && names_find(&parser->model->fact_names, word->text) < 0 &&
            !(parser->model->lexicon && continues_comparison(word + 1)));
}

static int parse_whole(struct parser *parser)
{
    return parse(parser, WEAK_UNTIL);
}

int word_modality(const struct word *word)
{
    static const struct {
        const char *name;
        enum form form;
    } modalities[] = {{"K", FORM_EVERYBODY_KNOWS},
                      {"GK", FORM_EVERYBODY_KNOWS},
                      {"DK", FORM_DISTRIBUTED},
                      {"GCK", FORM_COMMON},
                      {"O", FORM_OUGHT}};
    for (int i = 0; i < COUNT_OF(modalities); i++)
        if (word_is_exactly(word, modalities[i].name) && word_is(word + 1, "("))
            return (int)modalities[i].form;
    return -1;
}

static int parse_operand(struct parser *parser)
{
    struct words *words = parser->words;
    const struct word *word = words->next;
    const bool is_fact = names_find(&parser->model->fact_names, word->text) >= 0;
    if (spells_fact(parser))
        return parse_atom(parser);
    if (words_accept(words, "!") ||
        (!(is_fact && parser->dialect != AT_PROMPT) && words_accept(words, "not")))
        return clause_negate(parser, parse(parser, parser->dialect >= ISPL_LTL ? UNTIL : PREFIX));
    if (word_is(word, "<") || word_is(word, "["))
        return parse_coalition(parser);
    if (word_is(word, "("))
        return parse_parenthesis(parser);
    const int modality = word_modality(word);
    if (modality >= 0)
        return parse_knowledge(parser, modality);
    if (quantifies_objects(parser))
        return clause_over_objects(parser, parse_whole);
    if (!is_fact && (words_accept(words, "exists") || words_accept(words, "forall")))
        return parse_quantified(parser, word_is(word, "exists") ? FORM_EXISTS : FORM_FORALL);
    return is_temporal(parser, word) ? parse_temporal(parser) : parse_atom(parser);
}

static int level_of(const struct parser *parser, const struct word *word)
{
    if (word_is_exactly(word, "U") || word_is_exactly(word, "R"))
        return parser->dialect == ISPL_CTL ? WEAK_UNTIL : UNTIL;
    if (word_is(word, "and") || word_is(word, "&") || word_is(word, "&&"))
        return AND;
    if (word_is(word, "or") || word_is(word, "|") || word_is(word, "||"))
        return OR;
    return word_is(word, "->") ? IMPLIES : word_is(word, "<->") ? IFF : -1;
}

/* An implication is a disjunction, once its left side is negated. */
static enum form form_of(const struct word *sign, enum level level)
{
    if (level == UNTIL || level == WEAK_UNTIL)
        return word_is(sign, "U") ? FORM_UNTIL : FORM_RELEASE;
    return level == IFF ? FORM_IFF : level == AND ? FORM_AND : FORM_OR;
}

/* Goes on from a left operand that began at `first`. */
static int parse_infixes(struct parser *parser, int left, const struct word *first,
                         enum level level)
{
    struct words *words = parser->words;
    for (int own = 0; left >= 0 && (own = level_of(parser, words->next)) >= (int)level;) {
        const struct word *sign = words->next++;
        const bool is_until = own == UNTIL || own == WEAK_UNTIL;
        const int right = (is_until ? parse_timed : parse)(
            parser, own + !(own == IMPLIES || (is_until && parser->dialect == AT_PROMPT)));
        left = clause_spanning(parser,
                               clause_apply(parser, form_of(sign, own),
                                            own == IMPLIES ? clause_negate(parser, left) : left,
                                            right),
                               first);
        if (left >= 0 && (sentence_at(parser->sentence, left)->depth > EXPRESSION_MAX_DEPTH ||
                          parser->model->pool.overflowed)) {
            parser->model->pool.overflowed = false;
            error_set(words->error, "a formula may chain at most %d operators",
                      EXPRESSION_MAX_DEPTH);
            words_refuse(words, sign);
            return -1;
        }
    }
    return left;
}

static int parse(struct parser *parser, enum level level)
{
    const struct word *first = parser->words->next;
    const int left =
        words_descend(parser->words) ? clause_spanning(parser, parse_operand(parser), first) : -1;
    const int whole = parse_infixes(parser, left, first, level);
    parser->words->depth--;
    return whole;
}

/* The operand of a temporal operator. MCMAS reads `F p and q` as `F (p and q)` in CTL*, and its
 * files must keep their verdicts. */
static int parse_timed(struct parser *parser, enum level level)
{
    struct words *words = parser->words;
    const struct word *first = words->next;
    const int operand = parse(parser, level);
    const int following = level_of(parser, words->next);
    if (operand < 0 || parser->dialect != ISPL_STAR || word_is(first, "!") ||
        sentence_at(parser->sentence, operand)->is_path || following < IMPLIES || following > AND)
        return operand;
    scope_warn(&(struct scope){.model = parser->model}, words->next,
               "`%s` falls under the temporal operator before it, as in MCMAS's CTL*; parentheses "
               "would make the meaning plain",
               words->next->text);
    const int whole = words_descend(words) ? parse_infixes(parser, operand, first, IMPLIES) : -1;
    words->depth--;
    return whole;
}

static bool check_comparisons(const struct parser *parser, const struct word *first)
{
    const struct sentence *sentence = parser->sentence;
    for (int i = 0; i < 2 * sentence->clauses.count; i++) {
        const struct clause *clause = sentence_at(sentence, i / 2);
        const struct strategy *strategy =
            clause->form == FORM_SAME
                ? &sentence->strategies.items[i % 2 ? clause->other : clause->strategy]
                : NULL;
        if (strategy && set_is_empty(strategy->agents))
            return error_set(parser->words->error,
                             "no agent is bound to '%s', so it has no actions to compare",
                             strategy->name) ||
                   words_blame(parser->words, first);
    }
    return true;
}

/* A new text of the words from `first` up to here, with blanks in place of comments. */
static char *text_from(const struct words *words, const struct word *first)
{
    char *text =
        text_slice(words->origin.text + first->offset, words->next[-1].end - first->offset);
    for (const struct word *word = first; word + 1 < words->next; word++)
        memset(text + word->end - first->offset, ' ', word[1].offset - word->end);
    return text;
}

/* `first` is where its text begins. Spans become relative to that. */
static struct sentence *read_whole(struct parser parser, const struct word *first, bool as_goal)
{
    struct sentence *sentence = parser.sentence = memory_new(1, sizeof(*sentence));
    parser.model->pool.overflowed = false;
    const int whole = parse(&parser, WEAK_UNTIL);
    sentence->root =
        as_goal ? clause_spanning(&parser,
                                  clause_can(&parser, set_new(parser.model->agents.count), whole),
                                  first)
                : clause_as_state(&parser, whole, false, first);
    sentence->is_mcmas = parser.dialect != AT_PROMPT;
    sentence->endless = parser.dialect >= ISPL_LTL;
    free(parser.scope.items);
    if (sentence->root < 0 || !check_comparisons(&parser, first)) {
        sentence_free(sentence);
        return NULL;
    }
    sentence->text = text_from(parser.words, first);
    for (int i = 0; i < sentence->clauses.count; i++) {
        struct clause *clause = &sentence->clauses.items[i];
        clause->begin = clause->end ? clause->begin - first->offset : 0;
        clause->end = clause->end ? clause->end - first->offset : 0;
    }
    return sentence;
}

struct sentence *sentence_of_refusal(struct model *model, struct words *words,
                                     const struct word *first)
{
    struct sentence *sentence = sentence_of_condition(EXPRESSION_TRUE);
    free(sentence->text);
    sentence->text = text_from(words, first);
    sentence->refusal = text_copy(words->error->message);
    scope_warn(&(struct scope){.model = model},
               &(struct word){.line = words->origin.line - 1 + first->line},
               "formula %d will get no verdict: %s", model->sentences.count + 1, sentence->refusal);
    error_clear(words->error);
    model->pool.overflowed = words->is_refusal = false;
    words->depth = 0;
    return sentence;
}

struct sentence *ispl_sentence(struct model *model, struct words *words)
{
    const struct word *first = words->next;
    const bool is_star = word_is(first, "CTL") && word_is(first + 1, "*");
    if ((word_is(first, "LDL") || word_is(first, "CDL")) &&
        names_find(&model->fact_names, first->text) < 0) {
        error_set(words->error, "dynamic logic (LDL and CDL*) is not supported");
        words_refuse(words, first);
        return NULL;
    }
    words->next +=
        is_star ? 2 : word_is(first, "LTL") && names_find(&model->fact_names, first->text) < 0;
    return read_whole((struct parser){.model = model,
                                      .words = words,
                                      .dialect = is_star               ? ISPL_STAR
                                                 : words->next > first ? ISPL_LTL
                                                                       : ISPL_CTL},
                      first, false);
}

/* Scans the parser's words, and reads all of them. */
static struct sentence *read_words(struct parser parser, int offset, int end, bool as_goal)
{
    struct words *words = parser.words;
    parser.dialect = AT_PROMPT;
    struct sentence *sentence =
        words_scan(words, offset, end, "#") ? read_whole(parser, words->next, as_goal) : NULL;
    if (!sentence || words->next->kind == WORD_END)
        return sentence;
    words_expected(words, "an operator");
    sentence_free(sentence);
    return NULL;
}

static struct sentence *read_line(struct parser parser, struct words words, int offset, int end,
                                  bool as_goal)
{
    parser.words = &words;
    struct sentence *sentence = read_words(parser, offset, end, as_goal);
    words_free(&words);
    return sentence;
}

struct sentence *sentence_read(struct model *model, const struct place *place, int offset, int end,
                               struct error *error)
{
    return read_line((struct parser){.model = model},
                     (struct words){.origin = *place, .error = error}, offset, end, false);
}

/* A name at the start of a line is more likely a misspelt declaration than part of a formula. */
static bool may_hide_declaration(const struct words *words)
{
    for (const struct word *word = words->all.items + 1; word->kind != WORD_END; word++)
        if (word->kind == WORD_NAME && words->origin.text[word->offset - 1] == '\n' &&
            !word_is_reserved(word))
            return true;
    return false;
}

struct sentence *sentence_read_own(struct model *model, const struct place *place, int offset,
                                   int end, struct error *error)
{
    struct words words = {.origin = *place, .error = error};
    struct sentence *sentence =
        read_words((struct parser){.model = model, .words = &words}, offset, end, false);
    if (!sentence && words.is_refusal && !may_hide_declaration(&words)) {
        for (words.next = words.all.items; words.next->kind != WORD_END;)
            words.next++;
        sentence = sentence_of_refusal(model, &words, words.all.items);
    }
    words_free(&words);
    return sentence;
}

struct sentence *sentence_read_goal(struct model *model, const struct place *place, int offset,
                                    int end, struct error *error)
{
    return read_line((struct parser){.model = model},
                     (struct words){.origin = *place, .error = error}, offset, end, true);
}

struct sentence *model_read_goal(struct model *model, const char *text, struct error *error)
{
    const struct parser parser = {.model = model, .reads_own_goal = !text && model->goal_text};
    text = text ? text : model->goal_text ? model->goal_text : model->goal >= 0 ? "F goal" : NULL;
    if (text)
        return read_line(parser, (struct words){.origin = {.text = text}, .error = error}, 0,
                         (int)strlen(text), true);
    error_set(error, "this game has no goal yet; give one, as in `goal F done`");
    return NULL;
}
