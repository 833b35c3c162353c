/* The declarations of PRISM's model and property files, by recursive descent. The dialect reads
 * their expressions. */
#include <ctype.h>

#include "source.h"

#define WHAT_IS_READ "only turn-based games (smg), MDPs (mdp) and Markov chains (dtmc) are read"

static const struct model_keyword {
    const char *text;
    enum prism_type type;
    const char *refused; /* what it marks, if that is not read */
} MODEL_KEYWORDS[] = {
    {.text = "smg", .type = PRISM_SMG},
    {.text = "mdp", .type = PRISM_MDP},
    {.text = "nondeterministic", .type = PRISM_MDP},
    {.text = "dtmc", .type = PRISM_DTMC},
    {.text = "probabilistic", .type = PRISM_DTMC},
    {.text = "csg", .refused = "a concurrent game"},
    {.text = "stpg", .refused = "a game in the older two-player form"},
    {.text = "pta", .refused = "a timed automaton"},
    {.text = "tptg", .refused = "a timed game"},
    {.text = "ctmc", .refused = "a continuous-time chain"},
    {.text = "stochastic", .refused = "a continuous-time chain"},
    {.text = "ctmdp", .refused = "a continuous-time decision process"},
    {.text = "pomdp", .refused = "a partially observable model"},
    {.text = "popta", .refused = "a partially observable timed automaton"},
    {.text = "observables", .refused = "a partially observable model"},
    {.text = "observable", .refused = "a partially observable model"},
};

static bool refuse(struct words *words, const char *what)
{
    error_set(words->error, "'%s' marks %s; " WHAT_IS_READ, words->next->text, what);
    return words_refuse(words, words->next);
}

static struct node *parse_word(struct parser *self, enum word_kind kind, const char *what)
{
    const struct word *word = self->words->next;
    if (word->kind != kind || !*word->text ||
        (kind == WORD_NAME && (isdigit((unsigned char)*word->text) || prism_is_keyword(word))))
        return parser_expected(self, what);
    if (text_is_utf8(word->text))
        return node_new(self, NODE_NAME, self->words->next++);
    words_fail(self->words, word, "a name must be UTF-8 text");
    return NULL;
}

static struct node *parse_identifier(struct parser *self)
{
    return parse_word(self, WORD_NAME, "a name");
}

/* An expression and the sign after it. */
static struct node *parse_until(struct parser *self, const char *sign)
{
    struct node *node = parse_term(self);
    return node && words_expect(self->words, sign) ? node : NULL;
}

/* A missing semicolon is blamed on its own line, and not on the next. */
static bool parse_end(struct parser *self)
{
    struct words *words = self->words;
    if (take(words, ";"))
        return true;
    struct word gap = words->next[-1];
    if (gap.line == words->next->line)
        return words_expect(words, ";");
    gap.offset = gap.end;
    return words_fail(words, &gap, "expected ';' at the end of this line");
}

static bool begins_definition(const struct word *word)
{
    return word_is_exactly(word, "const") || word_is_exactly(word, "formula") ||
           word_is_exactly(word, "label") ||
           ((word_is_exactly(word, "rate") || word_is_exactly(word, "prob")) &&
            word[1].kind == WORD_NAME);
}

/* A constant, a formula or a label, without its semicolon. */
static bool parse_definition(struct prism_source *source, struct parser *self)
{
    struct words *words = self->words;
    struct definition definition = {.kind = DEFINES_CONSTANT, .type = VALUE_DOUBLE};
    if (take(words, "formula"))
        definition.kind = DEFINES_FORMULA;
    else if (take(words, "label"))
        definition.kind = DEFINES_LABEL;
    else if (!take(words, "const"))
        words->next++;
    else if (take(words, "bool"))
        definition.type = VALUE_BOOL;
    else if (take(words, "int") || !take(words, "double"))
        definition.type = VALUE_INT;

    definition.name = definition.kind == DEFINES_LABEL
                          ? parse_word(self, WORD_QUOTED, "a label's name in quotes")
                          : parse_identifier(self);
    if (!definition.name)
        return false;
    if (definition.kind != DEFINES_CONSTANT || word_is(words->next, "=")) {
        definition.value = words_expect(words, "=") ? parse_term(self) : NULL;
        if (!definition.value)
            return false;
    }
    LIST_PUSH(source->definitions, definition);
    return true;
}

static bool parse_variable(definition_list *variables, struct parser *self)
{
    struct words *words = self->words;
    struct definition variable = {
        .kind = DEFINES_VARIABLE, .type = VALUE_INT, .name = parse_identifier(self)};
    if (!variable.name || !words_expect(words, ":"))
        return false;
    if (word_is_exactly(words->next, "clock"))
        return refuse(words, "a timed model");
    if (take(words, "bool")) {
        variable.type = VALUE_BOOL;
    } else if (take(words, "[")) {
        variable.low = parse_until(self, "..");
        variable.high = variable.low ? parse_until(self, "]") : NULL;
        if (!variable.high)
            return false;
    } else if (!take(words, "int")) {
        return words_expected(words, "a range such as [0..5], 'bool' or 'int'");
    }
    if (take(words, "init")) {
        variable.value = parse_term(self);
        if (!variable.value)
            return false;
    }
    LIST_PUSH(*variables, variable);
    return parse_end(self);
}

/* What follows an opening bracket. */
static bool parse_action(struct parser *self, const struct node **action)
{
    struct words *words = self->words;
    if (take(words, "]"))
        return true;
    *action = parse_word(self, WORD_NAME, "an action or ']'");
    if (*action && word_is(words->next, ","))
        return refuse(words, "a joint action of a concurrent game");
    return *action && words_expect(words, "]");
}

static struct node *parse_assignment(struct parser *self)
{
    struct words *words = self->words;
    if (!take(words, "("))
        return parser_expected(self, "an update such as (x'=1)");
    struct node *node = parse_identifier(self);
    if (!node || !words_expect(words, "'") || !words_expect(words, "="))
        return NULL;
    node->kind = NODE_ASSIGN;
    return node_add(self, node, parse_until(self, ")"));
}

static struct node *parse_branch(struct parser *self, bool is_certain)
{
    struct words *words = self->words;
    if (word_is(words->next, "[")) {
        refuse(words, "an interval of probabilities");
        return NULL;
    }
    struct node *branch = node_new(self, NODE_ALL, words->next);
    branch = node_add(self, branch,
                      is_certain ? node_new(self, NODE_ANY, words->next) : parse_until(self, ":"));
    if (!branch || take(words, "true"))
        return branch;
    do
        branch = node_add(self, branch, parse_assignment(self));
    while (branch && take(words, "&"));
    return branch;
}

/* Whether an update comes next, and no chance before it. `(x=1);` is one that lacks its prime. */
static bool begins_update(const struct word *word)
{
    if (word_is_exactly(word, "true"))
        return !word_is(word + 1, "?");
    return word_is(word, "(") && (word_is(word + 2, "'") || word_is(prism_closing(word) + 1, ";"));
}

static bool parse_command(struct written_module *module, struct parser *self)
{
    struct words *words = self->words;
    struct node *whole = node_new(self, NODE_MOVE, words->next++);
    struct written_command command = {.whole = whole};
    if (!parse_action(self, &command.action))
        return false;
    command.guard = parse_until(self, "->");
    if (!command.guard)
        return false;
    const bool is_certain = begins_update(words->next);
    do {
        if (!node_add(self, whole, parse_branch(self, is_certain)))
            return false;
    } while (!is_certain && take(words, "+"));
    LIST_PUSH(module->commands, command);
    return parse_end(self);
}

static bool parse_renaming(struct written_module *module, struct parser *self)
{
    struct words *words = self->words;
    struct node *base = parse_identifier(self);
    if (!base || !words_expect(words, "["))
        return false;
    module->base = base;
    do {
        if (!node_add(self, base, parse_identifier(self)) || !words_expect(words, "=") ||
            !node_add(self, base, parse_identifier(self)))
            return false;
    } while (take(words, ","));
    return words_expect(words, "]") && words_expect(words, "endmodule");
}

static bool parse_module(struct prism_source *source, struct parser *self)
{
    struct words *words = self->words;
    LIST_PUSH(source->modules, (struct written_module){0});
    struct written_module *module = &source->modules.items[source->modules.count - 1];
    module->name = parse_identifier(self);
    if (!module->name)
        return false;
    if (take(words, "="))
        return parse_renaming(module, self);
    while (!take(words, "endmodule")) {
        if (word_is_exactly(words->next, "invariant"))
            return refuse(words, "a timed model");
        const bool is_command = word_is(words->next, "[");
        if (!is_command && (words->next->kind != WORD_NAME || prism_is_keyword(words->next)))
            return words_expected(words, "a variable, a command or 'endmodule'");
        if (is_command ? !parse_command(module, self) : !parse_variable(&module->variables, self))
            return false;
    }
    return true;
}

static struct node *parse_holding(struct parser *self)
{
    if (!take(self->words, "["))
        return parse_word(self, WORD_NAME, "a module or an [action]");
    struct node *action = parse_word(self, WORD_NAME, "an action");
    if (action)
        action->kind = NODE_ACTION;
    return parse_closing(self, action, "]");
}

static bool parse_player(struct prism_source *source, struct parser *self)
{
    struct node *player = parse_identifier(self);
    if (!player)
        return false;
    LIST_PUSH(source->players, player);
    return take(self->words, "endplayer") ||
           (parse_list(self, player, parse_holding) && words_expect(self->words, "endplayer"));
}

static bool parse_rewards(struct prism_source *source, struct parser *self)
{
    struct words *words = self->words;
    const bool is_named = words->next->kind == WORD_QUOTED;
    struct node *name = is_named ? parse_word(self, WORD_QUOTED, "a name")
                                 : node_new(self, NODE_NAME, words->next - 1);
    if (!name)
        return false;
    name->name = is_named ? name->name : "";
    LIST_PUSH(source->structures, name);
    while (!take(words, "endrewards")) {
        struct written_reward reward = {.structure = source->structures.count - 1,
                                        .is_for_moves = take(words, "[")};
        if (reward.is_for_moves && !parse_action(self, &reward.action))
            return false;
        reward.guard = parse_until(self, ":");
        reward.value = reward.guard ? parse_term(self) : NULL;
        if (!reward.value || !parse_end(self))
            return false;
        LIST_PUSH(source->rewards, reward);
    }
    return true;
}

static bool parse_model_type(struct prism_source *source, struct words *words)
{
    for (int i = 0; i < COUNT_OF(MODEL_KEYWORDS); i++) {
        const struct model_keyword *keyword = &MODEL_KEYWORDS[i];
        if (!word_is_exactly(words->next, keyword->text))
            continue;
        if (keyword->refused)
            return refuse(words, keyword->refused);
        if (source->type != PRISM_UNSTATED)
            return words_fail(words, words->next, "the model's type is stated twice");
        source->type = keyword->type;
        words->next++;
        return true;
    }
    return words_expected(words, "the model's type, 'module', 'player', 'const', 'global', "
                                 "'formula', 'label', 'rewards' or 'init'");
}

static bool parse_declaration(struct prism_source *source, struct parser *self)
{
    struct words *words = self->words;
    if (begins_definition(words->next))
        return parse_definition(source, self) && parse_end(self);
    if (take(words, "global"))
        return parse_variable(&source->definitions, self);
    if (take(words, "module"))
        return parse_module(source, self);
    if (take(words, "player"))
        return parse_player(source, self);
    if (take(words, "rewards"))
        return parse_rewards(source, self);
    if (word_is_exactly(words->next, "system")) {
        error_set(words->error, "`system ... endsystem` is not read; without it, all modules run "
                                "in parallel and share their actions");
        return words_refuse(words, words->next);
    }
    if (!take(words, "init"))
        return parse_model_type(source, words);
    if (source->starts)
        return words_fail(words, words->next - 1, "there is a second `init ... endinit`");
    source->starts = parse_until(self, "endinit");
    return source->starts != NULL;
}

bool prism_parse_model(struct prism_source *source, struct parser *parser)
{
    struct words *words = parser->words;
    while (words->next->kind != WORD_END)
        if (!parse_declaration(source, parser))
            return false;
    if (source->modules.count == 0)
        return words_fail(words, words->next, "the model has no module");
    if (source->type == PRISM_UNSTATED)
        source->type = source->players.count > 0 ? PRISM_SMG : PRISM_MDP;
    return true;
}

static bool parse_property(struct prism_source *source, struct parser *self)
{
    struct words *words = self->words;
    struct written_property property = {0};
    if (words->next->kind == WORD_QUOTED && word_is(words->next + 1, ":")) {
        property.name = node_new(self, NODE_NAME, words->next);
        words->next += 2;
    }
    property.body = parse_term(self);
    if (!property.body)
        return false;
    LIST_PUSH(source->properties, property);
    return true;
}

bool prism_parse_properties(struct prism_source *source, struct parser *parser)
{
    struct words *words = parser->words;
    while (words->next->kind != WORD_END) {
        if (take(words, ";"))
            continue;
        if (begins_definition(words->next) ? !parse_definition(source, parser)
                                           : !parse_property(source, parser))
            return false;
    }
    return true;
}

void prism_source_free(struct prism_source *source)
{
    for (int i = 0; i < source->modules.count; i++) {
        free(source->modules.items[i].variables.items);
        free(source->modules.items[i].commands.items);
    }
    free(source->definitions.items);
    free(source->modules.items);
    free(source->players.items);
    free(source->structures.items);
    free(source->rewards.items);
    free(source->properties.items);
}
