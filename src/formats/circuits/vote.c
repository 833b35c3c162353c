/* Makes a weighted voting game, or a Boolean combination of several, from a table and a quota or a
 * rule. Each comparison is one threshold gate over the members, with plain gates above those. */
#include <assert.h>
#include <string.h>
#include <strings.h>

#include "entente/formats/circuit_files.h"
#include "entente/syntax/formula.h"
#include "reading.h"
#include "vote_table.h"

enum { LONGEST_RULE = 4000 };

/* In place of a column: each member counts as one. */
enum { MEMBERS = -1 };

const struct option_spec vote_options[] = {
    {.name = "quota",
     .type = OPTION_TEXT,
     .help = "the weight that wins: a number, a share such as `55%` or `2/3`, or `majority`"},
    {.name = "rule",
     .type = OPTION_TEXT,
     .help = "in place of a quota, as in `\"members >= 55% and population >= 65%\"`"},
    {.name = "weights",
     .type = OPTION_TEXT,
     .help = "the column that the quota counts, if several have numbers"},
    {.name = "names",
     .type = OPTION_TEXT,
     .help = "the column that names the members; by default the first with text"},
    {.name = "total",
     .type = OPTION_TEXT,
     .help = "the name of a row that sums the others and is no member, or `none`"},
    SHEET_OPTIONS,
    {0},
};

/* The sum of a column over the coalition must reach, or pass, a bound. */
struct comparison {
    int column;
    bool is_strict;
    char *bound;          /* as it is written */
    struct decimal value; /* the bound; or, of a share, what is above the line */
    int64_t divisor;      /* of a share of the column's total; 0 for a plain number */
    int gate;
};

struct reader {
    struct error *error;
    struct vote_table table;
    struct names vocabulary;
    struct formula *rule; /* NULL with a quota */
    LIST(struct comparison) comparisons;
    struct circuit *circuit;
};

bool vote_claims(const char *text, const json_t *typed)
{
    (void)text;
    return result_has(typed, "quota") || result_has(typed, "rule") || result_has(typed, "weights");
}

/* Reads `12`, `55%` or `2/3`. */
static bool read_bound(struct comparison *comparison)
{
    const char *rest = comparison->bound + strcspn(comparison->bound, "%/");
    char *number = text_slice(comparison->bound, rest - comparison->bound);
    const bool is_number = decimal_read(number, &comparison->value);
    free(number);
    if (!is_number || !*rest)
        return is_number;
    struct decimal divisor = {.digits = 100};
    if (*rest == '%' ? rest[1] != 0 : !decimal_read(rest + 1, &divisor))
        return false;
    comparison->divisor = divisor.digits;
    return divisor.digits > 0 && divisor.places == 0;
}

static bool add_comparison(struct reader *reader, int column, bool is_strict, const char *bound)
{
    const bool is_majority = strcasecmp(bound, "majority") == 0;
    if (is_majority && is_strict)
        return error_set(reader->error, "write `>= majority`, which is more than half");
    LIST_PUSH(reader->comparisons,
              (struct comparison){.column = column,
                                  .is_strict = is_strict || is_majority,
                                  .bound = text_copy(is_majority ? "50%" : bound)});
    if (!read_bound(&reader->comparisons.items[reader->comparisons.count - 1]))
        return error_set(reader->error,
                         "a quota is a number of at most 18 digits such as 270, a share such as "
                         "55%% or 2/3, or `majority`; not '%s'",
                         bound);
    if (column != MEMBERS)
        reader->table.columns.items[column].is_used = true;
    return true;
}

/* A column of that name comes before `members`. */
static bool find_column(const struct reader *reader, const char *name, int *column)
{
    if (strcasecmp(name, "members") == 0 && !vote_table_has_column(&reader->table, name)) {
        *column = MEMBERS;
        return true;
    }
    *column = vote_table_find_column(&reader->table, name, reader->error);
    return *column >= 0;
}

static bool read_quota(struct reader *reader, const json_t *options)
{
    int column = 0;
    if (result_has(options, "weights")) {
        if (!find_column(reader, result_get_text(options, "weights"), &column))
            return false;
    } else {
        column = vote_table_find_weights(&reader->table, reader->error);
        if (column < 0)
            return false;
    }
    return add_comparison(reader, column, false, result_get_text(options, "quota"));
}

/* Rules. */

static void add_spelling(struct names *vocabulary, const char *text, size_t length)
{
    char *word = text_slice(text, length);
    names_intern(vocabulary, word);
    free(word);
}

/* Adds a name, and each other letter case in which the rule has it. */
static void add_name(struct names *vocabulary, const char *rule, const char *name)
{
    names_intern(vocabulary, name);
    const size_t length = strlen(name);
    for (const char *at = rule; *at; at++)
        if (strncasecmp(at, name, length) == 0)
            add_spelling(vocabulary, at, length);
}

/* To the parser of formulas, a percentage is a name like the others. */
static void gather_vocabulary(struct reader *reader, const char *rule)
{
    for (int column = 0; column < reader->table.columns.count; column++)
        add_name(&reader->vocabulary, rule, reader->table.columns.items[column].name);
    add_name(&reader->vocabulary, rule, "members");
    add_name(&reader->vocabulary, rule, "majority");
    for (const char *at = rule; *at;) {
        const size_t digits = strspn(at, "0123456789.");
        if (digits > 0 && at[digits] == '%')
            add_spelling(&reader->vocabulary, at, digits + 1);
        at += digits > 0 ? digits : 1;
    }
}

static const struct term *term_at(const struct reader *reader, int index)
{
    return &reader->rule->terms.items[index];
}

static bool blame_term(const struct reader *reader, const struct term *term)
{
    return error_locate(reader->error, &(struct place){.text = reader->rule->text}, term->offset);
}

/* A new text for a name, a number or a fraction, with its digits as typed; or NULL. */
static char *spell_term(const struct reader *reader, const struct term *term)
{
    if (term->connective == TERM_NAME)
        return text_copy(names_at(&reader->vocabulary, term->name));
    if (term->connective == TERM_NUMBER) {
        const char *digits = reader->rule->text + term->offset;
        return text_slice(digits, strspn(digits, "0123456789.eE+-"));
    }
    if (term->connective != TERM_DIVIDE || term_at(reader, term->left)->connective != TERM_NUMBER ||
        term_at(reader, term->right)->connective != TERM_NUMBER)
        return NULL;
    char *above = spell_term(reader, term_at(reader, term->left));
    char *below = spell_term(reader, term_at(reader, term->right));
    char *fraction = text_format("%s/%s", above, below);
    free(above);
    free(below);
    return fraction;
}

static bool read_sum(const struct reader *reader, const struct term *term, int *column)
{
    /* A year is a number, and may be a heading as well. */
    if ((term->connective != TERM_NAME && term->connective != TERM_NUMBER) || term->name < 0)
        return error_set(reader->error, "a comparison begins with a column or `members`");
    const char *name = names_at(&reader->vocabulary, term->name);
    if (!find_column(reader, name, column))
        return false;
    if (*column == MEMBERS || strcasecmp(name, "members") != 0 ||
        reader->rule->text[term->offset] == '"')
        return true;
    if (reader->table.columns.items[*column].has_numbers)
        return error_set(reader->error,
                         "`members` may be the number of rows or the column of that name; put it "
                         "in quotes for the column, or rename the column");
    *column = MEMBERS;
    return true;
}

static bool read_comparison(struct reader *reader, const struct term *term)
{
    int column = 0;
    if (!read_sum(reader, term_at(reader, term->left), &column))
        return blame_term(reader, term_at(reader, term->left));
    char *bound = spell_term(reader, term_at(reader, term->right));
    const bool valid = bound
                           ? add_comparison(reader, column, term->connective == TERM_GREATER, bound)
                           : error_set(reader->error, "a comparison ends with a number or a share");
    free(bound);
    return valid || blame_term(reader, term_at(reader, term->right));
}

static bool is_comparison(const struct term *term)
{
    return term->connective == TERM_AT_LEAST || term->connective == TERM_GREATER;
}

static bool is_junction(const struct term *term)
{
    return term->connective == TERM_AND || term->connective == TERM_OR;
}

static bool require_condition(const struct reader *reader, int index)
{
    const struct term *term = term_at(reader, index);
    if (is_comparison(term) || is_junction(term))
        return true;
    error_set(
        reader->error,
        "a rule is comparisons by >= or >, such as `seats >= 50%%`, joined by `and` and `or`");
    return blame_term(reader, term);
}

static bool read_rule(struct reader *reader, const char *text)
{
    if (strlen(text) > LONGEST_RULE)
        return error_set(reader->error, "a rule may have at most %d bytes", LONGEST_RULE);
    gather_vocabulary(reader, text);
    const struct grammar grammar = {
        .vocabulary = &reader->vocabulary, .noun = "column", .arithmetic = true};
    reader->rule = formula_parse(text, &grammar, reader->error);
    if (!reader->rule || !require_condition(reader, formula_root(reader->rule)))
        return false;
    for (int index = 0; index < reader->rule->terms.count; index++) {
        const struct term *term = term_at(reader, index);
        if (is_comparison(term) && !read_comparison(reader, term))
            return false;
        if (is_junction(term) &&
            (!require_condition(reader, term->left) || !require_condition(reader, term->right)))
            return false;
    }
    return true;
}

/* Gates. */

static struct decimal total_of(const struct reader *reader, int column)
{
    if (column == MEMBERS)
        return (struct decimal){.digits = reader->table.rows.count};
    return reader->table.columns.items[column].total;
}

/* The least whole weight that meets a comparison. Past any that can be, all are alike. */
static int64_t threshold_of(const struct comparison *comparison, struct decimal total)
{
    mpz_t above, below;
    mpz_inits(above, below, NULL);
    mpz_ui_pow_ui(below, 10, comparison->value.places);
    if (comparison->divisor > 0) {
        mpz_set_si(above, total.digits);
        mpz_mul_si(below, below, comparison->divisor);
    } else {
        mpz_ui_pow_ui(above, 10, total.places);
    }
    mpz_mul_si(above, above, comparison->value.digits);
    if (comparison->is_strict) {
        mpz_fdiv_q(above, above, below);
        mpz_add_ui(above, above, 1);
    } else {
        mpz_cdiv_q(above, above, below);
    }
    const int64_t threshold =
        mpz_cmp_si(above, CIRCUIT_MAX_WEIGHT) > 0 ? total.digits + 1 : mpz_get_si(above);
    mpz_clears(above, below, NULL);
    return threshold;
}

static double approximate(struct decimal number)
{
    double value = (double)number.digits;
    for (int i = 0; i < number.places; i++)
        value /= 10;
    return value;
}

/* Whether a bound is such as `75.000`, where the point may mark the thousands. */
static bool looks_grouped(const char *bound)
{
    const size_t before = strspn(bound, "0123456789");
    return before >= 1 && before <= 3 && *bound != '0' && bound[before] == '.' &&
           strspn(bound + before + 1, "0123456789") == 3 && !bound[before + 4];
}

/* Refuses a bound that was likely meant in another way than it would be read. */
static bool check_bound(const struct reader *reader, const struct comparison *comparison)
{
    const struct decimal total = total_of(reader, comparison->column);
    const double value = approximate(comparison->value);
    if (comparison->divisor == 0 && total.places == 0 && value > 0 && value < 1)
        return error_set(reader->error,
                         "the weights are whole numbers, so any one of them would meet %s; for a "
                         "share, write %g%%",
                         comparison->bound, 100 * value);
    const double sum = approximate(total);
    if (looks_grouped(comparison->bound) && total.places < 3 && 1000 * value <= sum)
        return error_set(reader->error,
                         "the point in %s may mark decimals or thousands; write %s0 or %.0f",
                         comparison->bound, comparison->bound, 1000 * value);
    const bool has_percentages = comparison->column != MEMBERS &&
                                 reader->table.columns.items[comparison->column].has_percentages;
    /* Rounded percentages may miss 100 by a little. */
    if (has_percentages && comparison->divisor > 0 && (sum < 99.5 || sum > 100.5))
        return error_set(reader->error,
                         "the weights add up to %g%%, so %s may be a share of that or of 100%%; "
                         "give the percentage points that win as a plain number",
                         sum, comparison->bound);
    return true;
}

static const char *sum_name(const struct reader *reader, int column)
{
    if (column == MEMBERS)
        return "members";
    return reader->table.columns.items[column].name;
}

static void add_gate(struct reader *reader, struct comparison *comparison)
{
    struct vote_table *table = &reader->table;
    const int column = comparison->column;
    const struct decimal total = total_of(reader, column);
    char *name = text_format("%s %s %s", sum_name(reader, column),
                             comparison->is_strict ? ">" : ">=", comparison->bound);
    comparison->gate = circuit_add_gate(reader->circuit, name, 0);
    for (int member = 0; member < table->rows.count; member++)
        circuit_connect(reader->circuit, comparison->gate, literal_of(member),
                        column == MEMBERS
                            ? 1
                            : table->columns.items[column].weights[table->rows.items[member]]);
    struct circuit_node *gate = &reader->circuit->nodes.items[comparison->gate];
    assert(gate->total == total.digits);
    gate->decimals = total.places;
    gate->threshold = threshold_of(comparison, total);
    if (gate->threshold > gate->total && !table->warning)
        table->warning = text_format("even all members together do not meet %s", name);
    free(name);
}

/* The gate of the whole rule. A chain of `and`, or of `or`, becomes one gate. */
static int add_junctions(const struct reader *reader)
{
    struct circuit *circuit = reader->circuit;
    int *gates = memory_new(reader->rule->terms.count, sizeof(int));
    int comparisons = 0;
    for (int index = 0; index < reader->rule->terms.count; index++) {
        const struct term *term = term_at(reader, index);
        if (is_comparison(term))
            gates[index] = reader->comparisons.items[comparisons++].gate;
        if (!is_junction(term))
            continue;
        if (term_at(reader, term->left)->connective == term->connective) {
            gates[index] = gates[term->left];
        } else {
            gates[index] = circuit_add_gate(circuit, NULL, 0);
            circuit_connect(circuit, gates[index], literal_of(gates[term->left]), 1);
        }
        circuit_connect(circuit, gates[index], literal_of(gates[term->right]), 1);
        struct circuit_node *gate = &circuit->nodes.items[gates[index]];
        gate->threshold = term->connective == TERM_AND ? gate->total : 1;
    }
    const int root = gates[formula_root(reader->rule)];
    free(gates);
    return root;
}

/* A new text that says what each comparison comes to, while its gate has not been moved. */
static char *spell_thresholds(const struct reader *reader)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < reader->comparisons.count; i++) {
        const struct circuit_node *gate =
            &reader->circuit->nodes.items[reader->comparisons.items[i].gate];
        char *threshold = decimal_format((struct decimal){gate->threshold, gate->decimals});
        char *total = decimal_format((struct decimal){gate->total, gate->decimals});
        fprintf(out, "%s%s needs %s of %s", i ? ", " : "", gate->name, threshold, total);
        free(threshold);
        free(total);
    }
    return text_end(&builder);
}

static void add_notes(const struct reader *reader, const char *thresholds)
{
    const struct vote_table *table = &reader->table;
    struct circuit *circuit = reader->circuit;
    json_t *weights = json_array();
    for (int column = 0; column < table->columns.count; column++)
        if (table->columns.items[column].is_used)
            json_array_append_new(weights, result_text(table->columns.items[column].name));
    const char *names =
        table->name_column < 0 ? NULL : table->columns.items[table->name_column].name;
    result_put(circuit->notes, "used",
               json_pack("{soso}", "names", result_text(names), "weights", weights));
    result_put_text(circuit->notes, "goal",
                    reader->rule ? reader->rule->text : circuit_at(circuit, circuit->goal)->name);
    if (table->warning)
        result_put_text(circuit->notes, "warning", table->warning);
    circuit_summarize(circuit, &table->ignored, ", named by %s; %s", names ? names : "their rows",
                      thresholds);
}

static bool build(struct reader *reader)
{
    const struct vote_table *table = &reader->table;
    for (int member = 0; member < table->rows.count; member++)
        circuit_add_agent(reader->circuit, names_at(&table->members, member),
                          table->sheet.rows.items[table->rows.items[member]].line);
    for (int i = 0; i < reader->comparisons.count; i++) {
        if (!check_bound(reader, &reader->comparisons.items[i]))
            return false;
        add_gate(reader, &reader->comparisons.items[i]);
    }
    const int goal = reader->rule ? add_junctions(reader) : reader->comparisons.items[0].gate;
    char *thresholds = spell_thresholds(reader);
    const bool finished =
        circuit_finish(reader->circuit, literal_of(goal), true, table->sheet.file, reader->error);
    if (finished)
        add_notes(reader, thresholds);
    free(thresholds);
    return finished;
}

static bool read_vote(struct reader *reader, const char *text, const char *file,
                      const json_t *options)
{
    const bool has_rule = result_has(options, "rule");
    if (has_rule == result_has(options, "quota"))
        return error_set(reader->error, "a vote needs either quota= or rule=%s",
                         has_rule ? ", not both" : "");
    if (has_rule && result_has(options, "weights"))
        return error_set(reader->error, "weights= goes with quota=; a rule names its own columns");
    if (!vote_table_open(&reader->table, text, file, options, reader->error))
        return false;
    if (has_rule ? !read_rule(reader, result_get_text(options, "rule"))
                 : !read_quota(reader, options))
        return false;
    if (!vote_table_read(&reader->table, reader->error))
        return false;
    return build(reader);
}

struct circuit *vote_read(const char *text, const char *file, const json_t *options,
                          struct error *error)
{
    struct reader reader = {.error = error, .circuit = circuit_new()};
    if (!read_vote(&reader, text, file, options)) {
        circuit_release(reader.circuit);
        reader.circuit = NULL;
    }
    for (int i = 0; i < reader.comparisons.count; i++)
        free(reader.comparisons.items[i].bound);
    free(reader.comparisons.items);
    formula_free(reader.rule);
    names_free(&reader.vocabulary);
    vote_table_free(&reader.table);
    return reader.circuit;
}
