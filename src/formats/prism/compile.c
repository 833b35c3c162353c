/* From the syntax tree of an expression to its code: names are looked up and types checked.
 *
 * A constant, a formula or a label is compiled when it is first used, so their order in the file is
 * free. A copied module's renaming reaches into the formulas that it uses, but not into constants.
 */
#include <assert.h>
#include <limits.h>
#include <math.h>

#include "program.h"

enum { DEEPEST = 2 * FORMULA_MAX_DEPTH }; /* with formulas expanded */

static const struct typed_code FAILED = {.code = NO_CODE};

/* What an operation takes and gives. ALIKE is two numbers or two truth values, and WIDEST is an
 * integer if all operands are. */
enum signature { TRUTHS, INTEGERS, NUMBERS, ALIKE, WIDEST };

struct operation {
    const char *name; /* of a function */
    enum op_kind kind;
    enum signature takes, gives;
    int arity; /* of a function; 0 for any */
    bool swaps, negates;
};

static const struct operation OPERATORS[] = {
    [NODE_NOT] = {.kind = OP_NOT, .takes = TRUTHS, .gives = TRUTHS},
    [NODE_NEGATE] = {.kind = OP_NEGATE, .takes = NUMBERS, .gives = WIDEST},
    [NODE_IFF] = {.kind = OP_EQUAL, .takes = TRUTHS, .gives = TRUTHS},
    [NODE_IMPLIES] = {.kind = OP_OR, .takes = TRUTHS, .gives = TRUTHS},
    [NODE_OR] = {.kind = OP_OR, .takes = TRUTHS, .gives = TRUTHS},
    [NODE_AND] = {.kind = OP_AND, .takes = TRUTHS, .gives = TRUTHS},
    [NODE_EQUAL] = {.kind = OP_EQUAL, .takes = ALIKE, .gives = TRUTHS},
    [NODE_UNEQUAL] = {.kind = OP_EQUAL, .takes = ALIKE, .gives = TRUTHS, .negates = true},
    [NODE_LESS] = {.kind = OP_LESS, .takes = NUMBERS, .gives = TRUTHS},
    [NODE_AT_MOST] = {.kind = OP_AT_MOST, .takes = NUMBERS, .gives = TRUTHS},
    [NODE_GREATER] = {.kind = OP_LESS, .takes = NUMBERS, .gives = TRUTHS, .swaps = true},
    [NODE_AT_LEAST] = {.kind = OP_AT_MOST, .takes = NUMBERS, .gives = TRUTHS, .swaps = true},
    [NODE_ADD] = {.kind = OP_ADD, .takes = NUMBERS, .gives = WIDEST},
    [NODE_SUBTRACT] = {.kind = OP_SUBTRACT, .takes = NUMBERS, .gives = WIDEST},
    [NODE_MULTIPLY] = {.kind = OP_MULTIPLY, .takes = NUMBERS, .gives = WIDEST},
    [NODE_DIVIDE] = {.kind = OP_DIVIDE, .takes = NUMBERS, .gives = NUMBERS},
    [NODE_POWER] = {.kind = OP_POWER, .takes = NUMBERS, .gives = WIDEST},
};

static const struct operation FUNCTIONS[] = {
    {.name = "min", .kind = OP_MIN, .takes = NUMBERS, .gives = WIDEST},
    {.name = "max", .kind = OP_MAX, .takes = NUMBERS, .gives = WIDEST},
    {.name = "floor", .kind = OP_FLOOR, .takes = NUMBERS, .gives = INTEGERS, .arity = 1},
    {.name = "ceil", .kind = OP_CEIL, .takes = NUMBERS, .gives = INTEGERS, .arity = 1},
    {.name = "round", .kind = OP_ROUND, .takes = NUMBERS, .gives = INTEGERS, .arity = 1},
    {.name = "pow", .kind = OP_POWER, .takes = NUMBERS, .gives = WIDEST, .arity = 2},
    {.name = "mod", .kind = OP_MODULO, .takes = INTEGERS, .gives = INTEGERS, .arity = 2},
    {.name = "log", .kind = OP_LOG, .takes = NUMBERS, .gives = NUMBERS, .arity = 2},
};

static struct typed_code compile(struct scope *scope, const struct node *node);

bool prism_declare(struct symbols *symbols, const struct definition *definition, const char *name,
                   struct error *error)
{
    const int earlier = names_find(&symbols->names, name);
    if (earlier >= 0) {
        const struct node *other = symbols->list.items[earlier].definition.name;
        return node_fail(definition->name, error, "'%s' is already declared, on line %d%s", name,
                         other->words->origin.line + other->first->line,
                         other->words == definition->name->words ? "" : " of the other file");
    }
    names_intern(&symbols->names, name);
    LIST_PUSH(symbols->list, (struct symbol){.definition = *definition, .meaning = FAILED});
    return true;
}

const char *prism_rename(const struct scope *scope, const char *name)
{
    const int pair = scope->renaming ? names_find(&scope->renamed, name) : -1;
    return pair < 0 ? name : node_part(scope->renaming, 2 * pair + 1)->name;
}

static bool require_type(const struct scope *scope, const struct node *node, enum value_type found,
                         enum value_type wanted)
{
    if (found == wanted || (found == VALUE_INT && wanted == VALUE_DOUBLE))
        return true;
    if (wanted == VALUE_BOOL)
        return node_fail(node, scope->error, "expected a truth value, but this is a number");
    if (found == VALUE_BOOL)
        return node_fail(node, scope->error, "expected a number, but this is a truth value");
    return node_fail(node, scope->error,
                     "expected an integer, but this is a double; `floor` makes an integer of it");
}

int prism_compile(struct scope *scope, const struct node *node, enum value_type type)
{
    const struct typed_code found = compile(scope, node);
    if (found.code == NO_CODE || !require_type(scope, node, found.type, type))
        return NO_CODE;

    /* This bounds the work of a step, which cannot be stopped halfway. */
    if (scope->labels == LABELS_NONE)
        scope->game->expanded += scope->game->code.items[found.code].size;
    if (scope->game->expanded <= PRISM_MAX_EXPANDED)
        return found.code;
    node_fail(node, scope->error, "with formulas expanded, a model may have at most %d operations",
              PRISM_MAX_EXPANDED);
    return NO_CODE;
}

bool prism_evaluate(struct scope *scope, const struct node *node, enum value_type type,
                    double *value)
{
    const int code = prism_compile(scope, node, type);
    if (code == NO_CODE)
        return false;
    struct evaluation evaluation = {.code = scope->game->code.items};
    if (evaluation.code[code].last_variable >= 0 || evaluation.code[code].reads_deadlock)
        return node_fail(node, scope->error, "this must be constant, but it depends on the state");
    *value = code_value(&evaluation, code);
    return !evaluation.failure || code_explain(evaluation.failure, scope->error);
}

static struct typed_code work_out(struct scope *scope, const struct definition *definition)
{
    if (definition->kind == DEFINES_FORMULA)
        return compile(scope, definition->value);
    if (definition->kind == DEFINES_LABEL)
        return (struct typed_code){.code = prism_compile(scope, definition->value, VALUE_BOOL),
                                   .type = VALUE_BOOL};
    double value = 0;
    if (!prism_evaluate(scope, definition->value, definition->type, &value))
        return FAILED;
    return (struct typed_code){.code = code_constant(&scope->game->code, value),
                               .type = definition->type};
}

/* `use` is blamed for a cycle. */
static struct typed_code meaning_of(struct scope *scope, struct symbols *symbols, int number,
                                    const struct node *use)
{
    struct symbol *symbol = &symbols->list.items[number];
    const enum definition_kind kind = symbol->definition.kind;
    const bool is_renamed = kind == DEFINES_FORMULA && scope->renaming;
    struct typed_code meaning = symbol->meaning;
    if (is_renamed)
        meaning = (struct typed_code){.code = map_find(&scope->formulas, number),
                                      .type = map_find(&scope->types, number)};
    if (meaning.code != NO_CODE)
        return meaning;
    if (kind == DEFINES_VARIABLE || symbol->is_open) {
        node_fail(use, scope->error, "'%s' is %s", names_at(&symbols->names, number),
                  symbol->is_open ? "defined in terms of itself"
                                  : "a variable, but a constant is needed here");
        return FAILED;
    }
    struct scope plain = {.game = scope->game,
                          .error = scope->error,
                          .labels = kind == DEFINES_LABEL ? LABELS_QUOTED : LABELS_NONE,
                          .depth = scope->depth};
    symbol->is_open = true;
    meaning = work_out(is_renamed ? scope : &plain, &symbol->definition);
    symbol->is_open = false;
    if (!is_renamed) {
        symbol->meaning = meaning;
    } else if (meaning.code != NO_CODE) {
        map_intern(&scope->formulas, number, meaning.code);
        map_intern(&scope->types, number, meaning.type);
    }
    return meaning;
}

bool prism_define(struct prism_game *self, enum definition_kind kind, struct error *error)
{
    struct scope scope = {.game = self, .error = error};
    struct symbols *symbols = kind == DEFINES_LABEL ? &self->labels : &self->symbols;
    for (int i = 0; i < symbols->list.count; i++) {
        const struct definition *definition = &symbols->list.items[i].definition;
        if (definition->kind == kind &&
            meaning_of(&scope, symbols, i, definition->name).code == NO_CODE)
            return false;
    }
    return true;
}

static struct typed_code fail_unknown(const struct scope *scope, const struct node *node,
                                      const char *name)
{
    const struct prism_game *game = scope->game;
    const bool is_label = node->kind == NODE_FACT;
    if (names_find(&game->labels.names, name) >= 0 || (is_label && scope->labels == LABELS_NONE)) {
        node_fail(node, scope->error, "\"%s\" is a label, which %s", name,
                  scope->labels == LABELS_NONE ? "only a property can use" : "needs quotes here");
        return FAILED;
    }
    struct near_miss miss = {.word = name};
    for (int i = 0; (is_label || scope->labels == LABELS_BARE) && i < game->labels.list.count; i++)
        near_miss_consider(&miss, names_at(&game->labels.names, i));
    for (int i = 0; !is_label && i < game->symbols.list.count; i++)
        near_miss_consider(&miss, names_at(&game->symbols.names, i));
    node_fail(node, scope->error, "unknown %s '%s'", is_label ? "label" : "name", name);
    error_suggest(scope->error, &miss);
    return FAILED;
}

/* Whether a name is an operand of arithmetic or of a comparison. */
static bool is_counted(const struct node *node)
{
    const struct node *parent = node->parent;
    while (parent && parent->kind == NODE_TUPLE)
        parent = parent->parent;
    return parent && (parent->kind == NODE_REDUCE || parent->kind == NODE_NEGATE ||
                      (parent->kind >= NODE_EQUAL && parent->kind <= NODE_POWER));
}

static struct typed_code compile_name(struct scope *scope, const struct node *node)
{
    struct prism_game *game = scope->game;
    const char *name = prism_rename(scope, node->name);
    const bool is_bare = scope->labels == LABELS_BARE;
    const bool is_quoted = node->kind == NODE_FACT;
    const int symbol = is_bare || !is_quoted ? names_find(&game->symbols.names, name) : -1;
    const bool is_number =
        symbol >= 0 && game->symbols.list.items[symbol].meaning.type != VALUE_BOOL;
    const bool may_be_label =
        is_quoted ? scope->labels != LABELS_NONE : is_bare && !(is_number && is_counted(node));
    const int label = may_be_label ? names_find(&game->labels.names, name) : -1;
    if (label >= 0)
        return meaning_of(scope, &game->labels, label, node);
    if (symbol >= 0)
        return meaning_of(scope, &game->symbols, symbol, node);
    if (may_be_label && text_equal(name, "init"))
        return (struct typed_code){.code = game->is_start, .type = VALUE_BOOL};
    if (may_be_label && text_equal(name, "deadlock"))
        return (struct typed_code){.code = code_add(&game->code, (struct op){.kind = OP_DEADLOCK}),
                                   .type = VALUE_BOOL};
    return fail_unknown(scope, node, name);
}

/* Compiles the parts of a node, and finds the widest of their types. */
static bool compile_parts(struct scope *scope, const struct node *node, enum signature takes,
                          int *parts, enum value_type *widest)
{
    enum value_type wanted = takes == TRUTHS     ? VALUE_BOOL
                             : takes == INTEGERS ? VALUE_INT
                                                 : VALUE_DOUBLE;
    for (int i = 0; i < node->parts.count; i++) {
        const struct typed_code part = compile(scope, node_part(node, i));
        if (i == 0 && takes == ALIKE && part.type == VALUE_BOOL)
            wanted = VALUE_BOOL;
        if (part.code == NO_CODE || !require_type(scope, node_part(node, i), part.type, wanted))
            return false;
        parts[i] = part.code;
        if (i == 0 || part.type > *widest)
            *widest = part.type;
    }
    return true;
}

static int negation(op_list *code, int condition)
{
    return code_add(code, (struct op){.kind = OP_NOT, .part_count = 1, .parts = {condition}});
}

static struct typed_code combine(op_list *code, const struct operation *operation,
                                 const struct node *node, int *parts, enum value_type widest)
{
    const enum value_type types[] = {
        [TRUTHS] = VALUE_BOOL, [INTEGERS] = VALUE_INT, [NUMBERS] = VALUE_DOUBLE, [WIDEST] = widest};
    const enum op_kind kind = operation->kind;
    const int count = node->parts.count;
    struct typed_code whole = {.code = parts[0], .type = types[operation->gives]};
    if (node->kind == NODE_IMPLIES)
        parts[0] = negation(code, parts[0]);
    if (kind == OP_AND || kind == OP_OR || kind == OP_MIN || kind == OP_MAX) {
        whole.code = code_join(code, kind, parts, count);
        return whole;
    }
    assert(count == 1 || count == 2);
    struct op op = {
        .kind = kind, .part_count = count, .is_whole = whole.type == VALUE_INT, .source = node};
    for (int i = 0; i < count; i++)
        op.parts[i] = parts[operation->swaps ? 1 - i : i];
    whole.code = code_add(code, op);
    if (operation->negates)
        whole.code = negation(code, whole.code);
    return whole;
}

static struct typed_code compile_operation(struct scope *scope, const struct node *node,
                                           const struct operation *operation)
{
    int *parts = memory_new(node->parts.count, sizeof(*parts));
    enum value_type widest = VALUE_BOOL;
    struct typed_code whole = FAILED;
    if (compile_parts(scope, node, operation->takes, parts, &widest))
        whole = combine(&scope->game->code, operation, node, parts, widest);
    free(parts);
    return whole;
}

static struct typed_code compile_call(struct scope *scope, const struct node *node)
{
    struct near_miss miss = {.word = prism_rename(scope, node->name)};
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        const struct operation *function = &FUNCTIONS[i];
        near_miss_consider(&miss, function->name);
        if (!text_equal(function->name, miss.word))
            continue;
        if (function->arity == 0 || function->arity == node->parts.count)
            return compile_operation(scope, node, function);
        node_fail(node, scope->error, "`%s` takes %d argument%s", function->name, function->arity,
                  text_plural(function->arity));
        return FAILED;
    }
    node_fail(node, scope->error, "unknown function '%s'", miss.word);
    error_suggest(scope->error, &miss);
    return FAILED;
}

static struct typed_code compile_choice(struct scope *scope, const struct node *node)
{
    struct op op = {.kind = OP_IF,
                    .part_count = 3,
                    .parts = {prism_compile(scope, node_part(node, 0), VALUE_BOOL)}};
    enum value_type widest = VALUE_BOOL;
    if (op.parts[0] == NO_CODE ||
        !compile_parts(scope, node_part(node, 1), ALIKE, op.parts + 1, &widest))
        return FAILED;
    return (struct typed_code){.code = code_add(&scope->game->code, op), .type = widest};
}

static struct typed_code compile_number(const struct scope *scope, const struct node *node)
{
    const double value = strtod(node->words->origin.text + node->first->offset, NULL);
    const bool is_integer = node->kind == NODE_NUMBER;
    if (is_integer ? value > INT_MAX : isinf(value)) {
        node_fail(node, scope->error, "this number is too large for %s",
                  is_integer ? "an integer, which has 32 bits" : "a double");
        return FAILED;
    }
    return (struct typed_code){.code = code_constant(&scope->game->code, value),
                               .type = is_integer ? VALUE_INT : VALUE_DOUBLE};
}

static struct typed_code compile_by_kind(struct scope *scope, const struct node *node)
{
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_DECIMAL:
        return compile_number(scope, node);
    case NODE_TRUTH:
        return (struct typed_code){.code = code_constant(&scope->game->code, (double)node->value),
                                   .type = VALUE_BOOL};
    case NODE_NAME:
    case NODE_FACT:
        return compile_name(scope, node);
    case NODE_TUPLE:
        return compile(scope, node_part(node, 0));
    case NODE_REDUCE:
        return compile_call(scope, node);
    case NODE_IF:
        return compile_choice(scope, node);
    case NODE_MODAL:
        node_fail(node, scope->error, "a definition cannot hold the operator '%s'", node->name);
        return FAILED;
    default:
        assert(node->kind < COUNT_OF(OPERATORS) && OPERATORS[node->kind].kind != OP_CONSTANT);
        return compile_operation(scope, node, &OPERATORS[node->kind]);
    }
}

static struct typed_code compile(struct scope *scope, const struct node *node)
{
    const op_list *code = &scope->game->code;
    if (scope->depth <= DEEPEST) {
        scope->depth++;
        const struct typed_code whole = compile_by_kind(scope, node);
        scope->depth--;
        if (whole.code == NO_CODE)
            return FAILED;
        const bool is_full = code->count > PRISM_MAX_OPERATIONS;
        if (is_full || code->items[whole.code].size > PRISM_MAX_OPERATIONS) {
            node_fail(node, scope->error, "%s may have at most %d operations",
                      is_full ? "with modules copied, a model"
                              : "with formulas expanded, an expression",
                      PRISM_MAX_OPERATIONS);
            return FAILED;
        }
        if (code->items[whole.code].depth <= DEEPEST)
            return whole;
    }
    node_fail(node, scope->error, "with formulas expanded, an expression may nest at most %d deep",
              DEEPEST);
    return FAILED;
}
