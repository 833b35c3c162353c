/* Reads the text form of a circuit, by recursive descent.
 *
 *     statement = "agents" agent {"," agent} | "goal" ["="] formula | NAME [label] "=" formula
 *     agent     = NAME ["cost" NUMBER] ["odds" PROBABILITY] [label]
 *     label     = "label" TEXT
 *     formula   = operands joined by "and", which binds more tightly, and "or"
 *     operand   = NAME | "true" | "false" | "not" operand | "(" formula ")"
 *               | NUMBER "of" "(" formula [":" NUMBER] {"," formula [":" NUMBER]} ")"
 *
 * A statement begins a line, and goes on for as long as the grammar lets it. Names may be used
 * before they are declared, but all must be, so that a mistyped one cannot become an agent.
 */
#include <string.h>
#include <strings.h>

#include "decimal.h"
#include "entente/base/exact.h"
#include "entente/base/scanner.h"
#include "entente/formats/circuit_files.h"
#include "reading.h"

enum { MOST_NESTING = 1000, NAMES_SHOWN = 8 };

static const double MOST_WAGE = 1e12;

static const struct token_syntax SYNTAX = {.separators = "", .symbols = "(),:="};
static const char *const KEYWORDS[] = {"agent", "agents", "goal", "and",  "or",
                                       "not",   "of",     "true", "false"};

const struct option_spec circuit_text_options[] = {
    {.name = "goal", .type = OPTION_TEXT, .help = "the gate to achieve, in place of the file's"},
    {0},
};

/* A name gets a gate when it is first met. If it turns out to be an agent's, that gate is bypassed.
 */
struct symbol {
    int node;
    int declared_at; /* a line, or 0 */
};

struct parser {
    struct error *error;
    struct line_reader lines;
    token_list tokens; /* of the current line; none at the end of the file */
    int next;
    bool is_broken; /* a line could not be scanned, and the error says why */
    int last_line;  /* of the token before the next */
    int depth;

    struct circuit *circuit;
    struct names names;
    LIST(struct symbol) symbols;
    int_list bypassed;
    int goal, goal_line;
};

bool circuit_text_is_bare(const char *name)
{
    double number = 0;
    for (int i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (strcasecmp(name, KEYWORDS[i]) == 0)
            return false;
    return *name && !strpbrk(name, SYNTAX.symbols) && !text_to_number(name, &number);
}

/* Tokens. */

/* NULL at the end of the file. */
static const struct token *peek(const struct parser *parser)
{
    return parser->next < parser->tokens.count ? &parser->tokens.items[parser->next] : NULL;
}

static void advance(struct parser *parser)
{
    parser->last_line = parser->lines.place.line;
    parser->next++;
    while (!peek(parser) && !parser->is_broken && line_reader_next(&parser->lines)) {
        parser->is_broken =
            !tokens_scan(&parser->tokens, &parser->lines.place, 0, &SYNTAX, parser->error);
        parser->next = parser->is_broken ? parser->tokens.count : 0;
    }
}

static bool is_at(const struct parser *parser, const char *keyword)
{
    return peek(parser) && token_is(peek(parser), keyword);
}

static bool is_within_line(const struct parser *parser)
{
    return peek(parser) && parser->next > 0;
}

static bool accept(struct parser *parser, const char *keyword)
{
    if (!is_at(parser, keyword))
        return false;
    advance(parser);
    return true;
}

/* Reports a fault at the next token, or at a line if one is given. The first fault stands. */
PRINTF_LIKE(3)
static bool fail(const struct parser *parser, int line, const char *format, ...)
{
    if (parser->is_broken)
        return false;
    va_list arguments;
    va_start(arguments, format);
    error_vset(parser->error, format, arguments);
    va_end(arguments);
    if (!line && peek(parser))
        return error_locate(parser->error, &parser->lines.place, peek(parser)->offset);
    const struct place place = {.file = parser->lines.place.file,
                                .line = line ? line : parser->last_line};
    return error_locate(parser->error, &place, -1);
}

static bool expected(const struct parser *parser, const char *what)
{
    if (!peek(parser))
        return fail(parser, 0, "expected %s before the end", what);
    return fail(parser, 0, "expected %s, not '%s'", what, peek(parser)->text);
}

static bool is_at_number(const struct parser *parser)
{
    double number = 0;
    return peek(parser) && !peek(parser)->quoted && text_to_number(peek(parser)->text, &number);
}

static struct circuit_node *node_at(const struct parser *parser, int node)
{
    return &parser->circuit->nodes.items[node];
}

/* Names. */

/* The symbol of the next token, which is not yet passed; or -1. */
static int read_symbol(struct parser *parser, const char *what)
{
    const struct token *token = peek(parser);
    if (!token || token->symbol || !*token->text) {
        expected(parser, what);
        return -1;
    }
    if (!token->quoted && !circuit_text_is_bare(token->text)) {
        fail(parser, 0, "expected %s, not '%s'; if that is a name, put it in quotes", what,
             token->text);
        return -1;
    }
    const int symbol = names_intern(&parser->names, token->text);
    if (symbol == parser->symbols.count)
        LIST_PUSH(parser->symbols, (struct symbol){.node = -1});
    return symbol;
}

static int node_of(struct parser *parser, int symbol)
{
    int *node = &parser->symbols.items[symbol].node;
    if (*node < 0)
        *node = circuit_add_gate(parser->circuit, names_at(&parser->names, symbol),
                                 parser->lines.place.line);
    return *node;
}

/* The same as `read_symbol`, for one that is new. */
static int declare(struct parser *parser, const char *what)
{
    const int symbol = read_symbol(parser, what);
    if (symbol < 0)
        return -1;
    int *line = &parser->symbols.items[symbol].declared_at;
    if (*line) {
        fail(parser, 0, "'%s' is already declared, on line %d", peek(parser)->text, *line);
        return -1;
    }
    *line = parser->lines.place.line;
    return symbol;
}

/* Formulas. These return a literal, or -1. A formula's own gate is the last that it adds. */

static int read_formula(struct parser *parser);

static bool read_decimal(struct parser *parser, struct decimal *number)
{
    if (!is_at_number(parser) || !decimal_read(peek(parser)->text, number))
        return expected(parser, "a number of at most 18 digits that is not negative");
    advance(parser);
    return true;
}

struct vote {
    struct decimal threshold;
    int_list literals;
    LIST(struct decimal) weights; /* of each literal, or of none */
};

static bool read_vote_inputs(struct parser *parser, struct vote *vote)
{
    if (!accept(parser, "("))
        return expected(parser, "'(' after `of`");
    do {
        const int literal = read_formula(parser);
        if (literal < 0)
            return false;
        LIST_PUSH(vote->literals, literal);
        if (accept(parser, ":")) {
            struct decimal weight = {0};
            if (!read_decimal(parser, &weight))
                return false;
            LIST_PUSH(vote->weights, weight);
        }
        if (vote->weights.count > 0 && vote->weights.count != vote->literals.count)
            return fail(parser, parser->last_line, "give a weight to every input, or to none");
    } while (accept(parser, ","));
    return accept(parser, ")") || expected(parser, "',' or ')'");
}

static int add_vote(const struct parser *parser, const struct vote *vote, int line)
{
    const int count = vote->literals.count;
    const bool has_weights = vote->weights.count > 0;
    if (!has_weights && (vote->threshold.places > 0 || vote->threshold.digits > count)) {
        fail(parser, line, "`of` has %d input%s, so it takes a whole number up to that", count,
             text_plural(count));
        return -1;
    }
    const char *repeat = circuit_find_repeat(parser->circuit, vote->literals.items, count);
    if (repeat) {
        fail(parser, line, "`of` has '%s' twice; to count it more, give the inputs weights",
             repeat);
        return -1;
    }
    int places = vote->threshold.places;
    for (int i = 0; i < vote->weights.count; i++)
        if (vote->weights.items[i].places > places)
            places = vote->weights.items[i].places;
    const int gate = circuit_add_gate(parser->circuit, NULL, line);
    for (int i = 0; i < count; i++) {
        const int64_t weight = has_weights ? decimal_digits(vote->weights.items[i], places) : 1;
        if (weight < 0) {
            fail(parser, line, "the weights together need more than 18 digits; round them");
            return -1;
        }
        circuit_connect(parser->circuit, gate, vote->literals.items[i], weight);
    }
    /* All thresholds that are out of reach are alike. */
    struct circuit_node *node = node_at(parser, gate);
    const int64_t threshold = decimal_digits(vote->threshold, places);
    node->threshold = threshold < 0 || threshold > node->total ? node->total + 1 : threshold;
    node->decimals = places;
    return literal_of(gate);
}

static int read_vote(struct parser *parser)
{
    const int line = parser->lines.place.line;
    struct vote vote = {0};
    if (!read_decimal(parser, &vote.threshold))
        return -1;
    if (!accept(parser, "of")) {
        fail(parser, line,
             "expected `of` after a number; a name that is a number needs quotes, "
             "and a weight has no comma in it");
        return -1;
    }
    const int literal = read_vote_inputs(parser, &vote) ? add_vote(parser, &vote, line) : -1;
    free(vote.literals.items);
    free(vote.weights.items);
    return literal;
}

static int read_atom(struct parser *parser)
{
    if (is_at_number(parser))
        return read_vote(parser);
    if (accept(parser, "(")) {
        const int inner = read_formula(parser);
        if (inner < 0 || accept(parser, ")"))
            return inner;
        expected(parser, "`and`, `or` or ')'");
        return -1;
    }
    int node = 0;
    if (is_at(parser, "true") || is_at(parser, "false")) {
        node = circuit_add_gate(parser->circuit, NULL, parser->lines.place.line);
        node_at(parser, node)->threshold = is_at(parser, "true") ? 0 : 1;
    } else {
        const int symbol = read_symbol(parser, "a name");
        if (symbol < 0)
            return -1;
        node = node_of(parser, symbol);
    }
    advance(parser);
    return literal_of(node);
}

static int read_operand(struct parser *parser)
{
    if (parser->circuit->nodes.count > CIRCUIT_MAX_NODES) {
        fail(parser, 0, "there may be at most %d gates and agents", CIRCUIT_MAX_NODES);
        return -1;
    }
    bool is_negated = false;
    while (accept(parser, "not"))
        is_negated = !is_negated;
    const int literal = read_atom(parser);
    return literal >= 0 && is_negated ? literal_not(literal) : literal;
}

/* Operands joined by `and`, or such conjunctions joined by `or`. */
static int read_junction(struct parser *parser, bool is_and)
{
    const int line = parser->lines.place.line;
    int_list literals = {0};
    int literal = 0;
    do {
        literal = is_and ? read_operand(parser) : read_junction(parser, true);
        LIST_PUSH(literals, literal);
    } while (literal >= 0 && accept(parser, is_and ? "and" : "or"));
    if (literal >= 0 && literals.count > 1) {
        const int gate = circuit_add_gate(parser->circuit, NULL, line);
        for (int i = 0; i < literals.count; i++)
            circuit_connect(parser->circuit, gate, literals.items[i], 1);
        node_at(parser, gate)->threshold = is_and ? literals.count : 1;
        literal = literal_of(gate);
    }
    free(literals.items);
    return literal;
}

static int read_formula(struct parser *parser)
{
    if (parser->depth > MOST_NESTING) {
        fail(parser, 0, "brackets may be nested at most %d deep", MOST_NESTING);
        return -1;
    }
    parser->depth++;
    const int literal = read_junction(parser, false);
    parser->depth--;
    return literal;
}

/* Statements. */

/* `cost`, `odds` and `label` are keywords only after a name on its line. */
static bool read_label(struct parser *parser, int node)
{
    if (!is_within_line(parser) || !accept(parser, "label"))
        return true;
    if (!is_within_line(parser) || !peek(parser)->quoted)
        return fail(parser, parser->last_line, "expected a text in quotes after `label`");
    node_at(parser, node)->label = text_copy(peek(parser)->text);
    advance(parser);
    return true;
}

static bool read_cost(struct parser *parser, int agent)
{
    if (!is_within_line(parser) || !accept(parser, "cost"))
        return true;
    accept(parser, "=");
    double *wage = &node_at(parser, agent)->wage;
    if (!peek(parser) || !text_to_number(peek(parser)->text, wage) || *wage < 0 ||
        *wage > MOST_WAGE)
        return fail(parser, 0, "a cost is a number from 0 to %g, with a dot for decimals",
                    MOST_WAGE);
    if (!exact_fits(peek(parser)->text, "cost", NULL))
        return fail(parser, 0, "the cost %s has too many digits; round it to %d",
                    peek(parser)->text, EXACT_DIGITS);
    advance(parser);
    return true;
}

static bool read_odds(struct parser *parser, int agent)
{
    if (!is_within_line(parser) || !accept(parser, "odds"))
        return true;
    accept(parser, "=");
    if (!peek(parser) || !text_to_probability(peek(parser)->text, &node_at(parser, agent)->odds))
        return fail(parser, 0, "a chance is from 0 to 1, such as 0.05, 5%% or 1/20");
    advance(parser);
    return true;
}

static bool read_agent(struct parser *parser)
{
    const int number = declare(parser, "an agent's name");
    if (number < 0)
        return false;
    struct symbol *symbol = &parser->symbols.items[number];
    const int agent = circuit_add_agent(parser->circuit, peek(parser)->text, symbol->declared_at);
    if (symbol->node >= 0) {
        circuit_connect(parser->circuit, symbol->node, literal_of(agent), 1);
        LIST_PUSH(parser->bypassed, symbol->node);
    }
    symbol->node = agent;
    advance(parser);
    /* The cost and the odds may come in either order. */
    if (!read_odds(parser, agent) || !read_cost(parser, agent))
        return false;
    if (node_at(parser, agent)->odds < 0 && !read_odds(parser, agent))
        return false;
    return read_label(parser, agent);
}

static bool read_agents(struct parser *parser)
{
    accept(parser, ":");
    do {
        if (!read_agent(parser))
            return false;
    } while (accept(parser, ","));
    return !is_within_line(parser) ||
           expected(parser, "',', `cost`, `odds`, `label`, or quotes around a name with blanks");
}

static bool end_formula(const struct parser *parser)
{
    return !is_within_line(parser) ||
           expected(parser, "`and`, `or`, or quotes around a name with blanks or brackets");
}

static bool read_goal(struct parser *parser)
{
    if (parser->goal_line)
        return fail(parser, parser->last_line, "there is already a goal, on line %d",
                    parser->goal_line);
    parser->goal_line = parser->last_line;
    if (!accept(parser, "="))
        accept(parser, ":");
    parser->goal = read_formula(parser);
    return parser->goal >= 0 && end_formula(parser);
}

static bool read_definition(struct parser *parser)
{
    const int symbol = declare(parser, "`agents`, `goal` or a definition");
    if (symbol < 0)
        return false;
    const int node = node_of(parser, symbol);
    const int line = parser->lines.place.line;
    advance(parser);
    if (!read_label(parser, node))
        return false;
    if (!accept(parser, "="))
        return fail(parser, line,
                    "expected '=' after '%s'; a name with blanks needs quotes, and a formula goes "
                    "on over lines by `and` or `or`",
                    names_at(&parser->names, symbol));
    const int literal = read_formula(parser);
    if (literal < 0)
        return false;

    struct circuit_node *gate = node_at(parser, node);
    const struct circuit_node *body = circuit_at(parser->circuit, literal);
    if (literal == literal_of(parser->circuit->nodes.count - 1) && !body->name) {
        /* The formula's own gate takes the name. */
        struct circuit_node named = *body;
        named.name = gate->name;
        named.label = gate->label;
        *gate = named;
        parser->circuit->nodes.count--;
    } else {
        circuit_connect(parser->circuit, node, literal, 1);
        gate->threshold = 1;
    }
    gate->line = line;
    return end_formula(parser);
}

static bool read_statement(struct parser *parser)
{
    if (accept(parser, "agents") || accept(parser, "agent"))
        return read_agents(parser);
    if (accept(parser, "goal"))
        return read_goal(parser);
    return read_definition(parser);
}

/* The whole. */

static bool refuse_undeclared(const struct parser *parser)
{
    int first = 0;
    while (first < parser->symbols.count && parser->symbols.items[first].declared_at)
        first++;
    if (first == parser->symbols.count)
        return true;
    struct near_miss miss = {.word = names_at(&parser->names, first)};
    struct set *undeclared = set_new(parser->symbols.count);
    for (int symbol = 0; symbol < parser->symbols.count; symbol++) {
        if (parser->symbols.items[symbol].declared_at)
            near_miss_consider(&miss, names_at(&parser->names, symbol));
        else
            set_add(undeclared, symbol);
    }
    fail(parser, node_at(parser, parser->symbols.items[first].node)->line,
         "'%s' is neither defined nor listed after `agents`", miss.word);
    if (set_count(undeclared) > 1) {
        struct text_builder builder;
        FILE *out = text_begin(&builder);
        fputs("  These names are not declared: ", out);
        names_write_set(out, &parser->names, undeclared, NAMES_SHOWN);
        fputc('\n', out);
        parser->error->note = text_end(&builder);
    }
    free(undeclared);
    return error_suggest(parser->error, &miss);
}

static int bypass(const struct parser *parser, const struct set *bypassed, int literal)
{
    if (!set_has(bypassed, literal_variable(literal)))
        return literal;
    return circuit_input(parser->circuit, literal, 0).literal;
}

/* Wires each agent in where its name was used before it was declared. */
static void bypass_early_uses(struct parser *parser)
{
    struct set *bypassed = set_new(parser->circuit->nodes.count);
    for (int i = 0; i < parser->bypassed.count; i++) {
        struct circuit_node *gate = node_at(parser, parser->bypassed.items[i]);
        free(gate->name);
        gate->name = NULL;
        set_add(bypassed, parser->bypassed.items[i]);
    }
    for (int node = 0; node < parser->circuit->nodes.count; node++) {
        const struct circuit_node *gate = node_at(parser, node);
        for (int i = 0; i < gate->inputs.count; i++)
            gate->inputs.items[i].literal = bypass(parser, bypassed, gate->inputs.items[i].literal);
    }
    if (parser->goal_line)
        parser->goal = bypass(parser, bypassed, parser->goal);
    free(bypassed);
}

/* A literal, or -1. */
static int find_goal(const struct parser *parser, const json_t *options)
{
    if (result_has(options, "goal")) {
        const int symbol =
            names_require(&parser->names, result_get_text(options, "goal"), "gate", parser->error);
        return symbol < 0 ? -1 : literal_of(parser->symbols.items[symbol].node);
    }
    if (parser->goal_line)
        return parser->goal;
    const int_list tops = circuit_find_tops(parser->circuit);
    if (tops.count == 0) {
        error_at(
            parser->error, &(struct place){.file = parser->lines.place.file}, -1,
            "there is no top gate; define one, as in `top = a or b`, or add a line `goal NAME`");
        return -1;
    }
    const int top = circuit_require_top(parser->circuit, &tops, parser->lines.place.file,
                                        "join them, or add a line `goal NAME`", parser->error);
    free(tops.items);
    return top < 0 ? -1 : literal_of(top);
}

/* What was typed and has no bearing on the goal may have been forgotten in some formula. */
static void add_notes(const struct parser *parser)
{
    struct circuit *circuit = parser->circuit;
    struct set *unused = set_new_full(parser->symbols.count);
    struct set *wired = circuit_find_inputs(circuit);
    set_add(wired, literal_variable(circuit->goal));
    SET_EACH(node, wired)
        if (node_at(parser, node)->name)
            set_remove(unused, names_find(&parser->names, node_at(parser, node)->name));

    struct names ignored = {0};
    SET_EACH(symbol, unused) {
        if (names_find(&circuit->agents, names_at(&parser->names, symbol)) >= 0)
            continue;
        names_intern(&ignored, names_at(&parser->names, symbol));
        set_remove(unused, symbol);
    }
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (circuit->has_cycles)
        fputs("; there are cycles, which derive nothing", out);
    if (!set_is_empty(unused)) {
        fputs("; no use is made of ", out);
        names_write_set(out, &parser->names, unused, NAMES_SHOWN);
    }
    char *remark = text_end(&builder);
    const char *goal =
        literal_is_negated(circuit->goal) ? NULL : circuit_at(circuit, circuit->goal)->name;
    char *formula = text_format("the formula of line %d", parser->goal_line);
    circuit_summarize_gates(circuit, &ignored, goal ? goal : formula, remark);
    free(formula);
    free(remark);
    names_free(&ignored);
    free(wired);
    free(unused);
}

static bool read_circuit(struct parser *parser, const json_t *options)
{
    advance(parser);
    while (peek(parser))
        if (!read_statement(parser))
            return false;
    if (parser->is_broken || !refuse_undeclared(parser))
        return false;
    bypass_early_uses(parser);
    const int goal = find_goal(parser, options);
    if (goal < 0 ||
        !circuit_finish(parser->circuit, goal, true, parser->lines.place.file, parser->error))
        return false;
    add_notes(parser);
    return true;
}

struct circuit *circuit_text_read(const char *text, const char *file, const json_t *options,
                                  struct error *error)
{
    struct parser parser = {
        .error = error, .lines = {.rest = text, .place.file = file}, .circuit = circuit_new()};
    if (!read_circuit(&parser, options)) {
        circuit_release(parser.circuit);
        parser.circuit = NULL;
    }
    line_reader_free(&parser.lines);
    tokens_free(&parser.tokens);
    names_free(&parser.names);
    free(parser.symbols.items);
    free(parser.bypassed.items);
    return parser.circuit;
}
