/* Costs and requirements that floating point would get wrong, against brute force in fractions. */
#include <math.h>
#include <string.h>

#include "entente/syntax/range.h"
#include "support/bench.h"
#include "support/tap.h"

enum { COALITIONS = 1 << 7, MANY = 70 };

static const char *const WAYS[] = {"", "method=hitting", "method=coalition", "method=position"};

/* Its value for each coalition. */
struct column {
    mpq_t values[COALITIONS];
    bool divides_by_zero[COALITIONS];
};

static int refusals, answers;

static struct column *column_new(void)
{
    struct column *column = memory_new(1, sizeof(*column));
    for (int i = 0; i < COALITIONS; i++)
        mpq_init(column->values[i]);
    return column;
}

static void column_free(struct column *column)
{
    for (int i = 0; i < COALITIONS; i++)
        mpq_clear(column->values[i]);
    free(column);
}

/* A constant, or the sum of some agents with weights. */
static struct column *sample_leaf(struct random *random, int agents, FILE *out)
{
    static const char *const numbers[][2] = {
        {"3", "3"},      {"7", "7"}, {"1", "1"},         {"0.1", "1/10"},
        {"2e-1", "1/5"}, {"0", "0"}, {"1e6", "1000000"}, {"1.0000001", "10000001/10000000"}};
    struct column *column = column_new();
    if (random_chance(random, 0.35)) {
        const int which = random_below(random, COUNT_OF(numbers));
        fputs(numbers[which][0], out);
        for (int i = 0; i < COALITIONS; i++)
            mpq_set_str(column->values[i], numbers[which][1], 10);
        return column;
    }
    const int count = random_chance(random, 0.2) ? 7 : random_between(random, 1, 2);
    for (int part = 0; part < count; part++) {
        const int agent = random_below(random, agents);
        const int weight = count == 7 ? random_between(random, 1, 40) : 1;
        fprintf(out, "%s%d*a%d", part ? " + " : "(", weight, agent);
        for (int i = 0; i < COALITIONS; i++)
            mpz_add_ui(mpq_numref(column->values[i]), mpq_numref(column->values[i]),
                       i >> agent & 1 ? weight : 0);
    }
    fputc(')', out);
    return column;
}

static void apply(const char *sign, mpq_t left, const mpq_t right)
{
    const int order = mpq_cmp(left, right);
    if (strchr("+-*", *sign))
        (*sign == '+' ? mpq_add : *sign == '-' ? mpq_sub : mpq_mul)(left, left, right);
    else if (*sign == '/' && mpq_sgn(right) != 0)
        mpq_div(left, left, right);
    else if (*sign == 'm' && (order > 0) == (sign[1] == 'i'))
        mpq_set(left, right);
    else if (strchr("<>=", *sign))
        mpq_set_ui(left, strchr(sign, order < 0 ? '<' : order > 0 ? '>' : '=') != NULL, 1);
}

static struct column *sample(struct random *random, int agents, int depth, bool compares, FILE *out)
{
    static const char *const signs[] = {"<", "<=", "==", ">=", ">", "+",   "+",  "-",
                                        "*", "/",  "/",  "/",  "+", "min", "max"};
    if (depth == 0)
        return sample_leaf(random, agents, out);
    const char *sign =
        signs[compares ? random_below(random, 5) : random_between(random, 4, COUNT_OF(signs) - 1)];
    fprintf(out, "%s(", *sign == 'm' ? sign : "");
    struct column *left = sample(random, agents, random_below(random, depth), false, out);
    fprintf(out, " %s ", *sign == 'm' ? "," : sign);
    struct column *right = sample(random, agents, depth - 1, false, out);
    fputc(')', out);
    for (int i = 0; i < COALITIONS; i++) {
        left->divides_by_zero[i] |=
            right->divides_by_zero[i] || (*sign == '/' && mpq_sgn(right->values[i]) == 0);
        apply(sign, left->values[i], right->values[i]);
    }
    column_free(right);
    return left;
}

/* Each value lies within the range of every interval of sets around it, and is as fine as told. */
static void ranges_contain_values(uint64_t seed)
{
    struct random random = {seed};
    struct names agents = {0};
    for (int agent = 0; agent < 7; agent++)
        names_intern(&agents, (char[]){'a', (char)('0' + agent), 0});
    struct text_builder builder;
    struct column *column = sample(&random, 7, 3, seed % 3 == 0, text_begin(&builder));
    char *text = text_end(&builder);
    const struct grammar grammar = {.vocabulary = &agents, .arithmetic = true, .numeric = true};
    struct formula *formula = formula_parse(text, &grammar, NULL);
    struct ranges *ranges = ranges_new(formula);
    const struct range *range = &ranges->of[formula_root(formula)];
    for (unsigned coalition = 0; coalition < COALITIONS; coalition++) {
        const unsigned open = random_chance(&random, 0.5) ? random_below(&random, COALITIONS) : 0;
        struct set *surely = set_of_mask(7, coalition & ~open);
        struct set *possibly = set_of_mask(7, coalition | open);
        ranges_decide(ranges, surely, possibly);
        free(surely);
        free(possibly);
        if (column->divides_by_zero[coalition]) {
            EXPECT(open ? ranges->may_divide_by_zero : ranges->must_divide_by_zero);
            continue;
        }
        mpq_srcptr value = column->values[coalition];
        EXPECT(!ranges->must_divide_by_zero && (open || range->is_point));
        EXPECT(mpq_cmp(range->least, value) <= 0 && mpq_cmp(value, range->most) <= 0);
        EXPECT(mpz_divisible_p(range->common, mpq_denref(value)));
        EXPECT(mpz_cmp(mpq_denref(value), range->denominator) <= 0);
        EXPECT(mpz_cmpabs(mpq_numref(value), range->numerator) <= 0);
    }
    ranges_free(ranges);
    formula_free(formula);
    free(text);
    column_free(column);
    names_free(&agents);
}

/* `costs` rules a coalition out by saying that it divides by zero. */
static void expect_cheapest(struct bench *bench, struct column *costs)
{
    int best = -1;
    size_t ties = 0;
    for (unsigned coalition = 0; coalition <= bench->everyone; coalition++) {
        costs->divides_by_zero[coalition] |= !plain_wins(&bench->plain, coalition);
        if (costs->divides_by_zero[coalition])
            continue;
        const int order = best < 0 ? -1 : mpq_cmp(costs->values[coalition], costs->values[best]);
        best = order < 0 ? (int)coalition : best;
        ties = order < 0 ? 1 : ties + (order == 0);
    }
    for (int i = 0; i < COUNT_OF(WAYS); i++) {
        ask(bench, "forget");
        const json_t *found = ask(bench, "seek %s", WAYS[i]);
        if (!EXPECT(result_has(found, "coalition") == (best >= 0)) || best < 0)
            continue;
        const unsigned coalition = mask_of_names(json_object_get(found, "coalition"));
        const double cost = mpq_get_d(costs->values[best]);
        EXPECT(!costs->divides_by_zero[coalition] &&
               mpq_equal(costs->values[coalition], costs->values[best]));
        EXPECT(fabs(result_get_number(found, "cost") - cost) <= 1e-6 * fmax(1, fabs(cost)));
    }
    const json_t *cheapest = json_object_get(ask(bench, "winners limit=200"), "cheapest");
    EXPECT(json_array_size(cheapest) == ties);
    for (size_t i = 0; best >= 0 && i < json_array_size(cheapest); i++)
        EXPECT(mpq_equal(costs->values[mask_of_names(json_array_get(cheapest, i))],
                         costs->values[best]));
}

static void formulas_are_exact(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    struct text_builder builder;
    fputs("cost formula ", text_begin(&builder));
    struct column *costs = sample(&bench.random, bench.plain.agent_count, 3, false, builder.stream);
    char *line = text_end(&builder);
    const bool is_taken = bench_try(&bench, line);
    free(line);
    if (seed % 2) {
        fputs("require ", text_begin(&builder));
        struct column *met =
            sample(&bench.random, bench.plain.agent_count, 2, true, builder.stream);
        line = text_end(&builder);
        ask(&bench, "%s", line);
        for (int i = 0; i < COALITIONS; i++)
            costs->divides_by_zero[i] |= met->divides_by_zero[i] || mpq_sgn(met->values[i]) == 0;
        column_free(met);
        free(line);
    }
    if (is_taken)
        expect_cheapest(&bench, costs);
    answers += is_taken;
    refusals += !is_taken;
    column_free(costs);
    bench_free(&bench);
}

/* Wages of 15 digits that differ in the last, at several places of the point. */
static void wages_are_exact(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    struct column *costs = column_new();
    const int places = random_between(&bench.random, 3, 22);
    ask(&bench, "cost hire *=0");
    for (int agent = 0; agent < bench.plain.agent_count; agent++) {
        const long digits =
            333333333333330L * random_between(&bench.random, 0, 3) + random_below(&bench.random, 3);
        ask(&bench, "cost hire a%d=%lde-%d", agent, digits, places);
        for (int i = 0; i < COALITIONS; i++)
            mpz_add_ui(mpq_numref(costs->values[i]), mpq_numref(costs->values[i]),
                       i >> agent & 1 ? digits : 0);
    }
    for (int i = 0; i < COALITIONS; i++) {
        mpz_ui_pow_ui(mpq_denref(costs->values[i]), 10, places);
        mpq_canonicalize(costs->values[i]);
    }
    expect_cheapest(&bench, costs);
    ask(&bench, "certify %s/proof.json", bench.folder);
    EXPECT(result_get_flag(ask(&bench, "audit %s/proof.json", bench.folder), "valid"));
    char *path = text_format("%s/proof.json", bench.folder);
    remove(path);
    free(path);
    column_free(costs);
    bench_free(&bench);
}

/* A circuit that needs one of each pair of neighbours in a row. */
static void load_row(struct bench *bench, const long *wages, int count)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int agent = 0; agent < count; agent++)
        fprintf(out, "agents a%d cost %lde-3\n", agent, wages[agent]);
    fputs("goal top\ntop = (a0 or a1)", out);
    for (int agent = 2; agent < count; agent++)
        fprintf(out, " and (a%d or a%d)", agent - 1, agent);
    char *text = text_end(&builder);
    EXPECT(bench_load(bench, "row.circuit", text));
    free(text);
}

/* Every winner that takes every other agent has nearly the least cost. Each is claimed to be the
 * cheapest, with cores and without. */
static void audits_are_exact(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const int count = seed % 2 ? MANY : 10;
    const long base = (long)pow(10, random_between(&bench.random, 2, 14)) + 12345;
    long wages[MANY] = {0};
    long with = 0; /* the least cost so far, if the last agent is hired */
    long without = 0;
    for (int agent = 0; agent < count; agent++) {
        wages[agent] = base + (random_chance(&bench.random, 4.0 / count) ? 1 : 0);
        const long hired = (with < without ? with : without) + wages[agent];
        without = with;
        with = hired;
    }
    load_row(&bench, wages, count);
    char *path = text_format("%s/proof.json", bench.folder);
    ask(&bench, "certify %s", path);
    EXPECT(result_get_flag(ask(&bench, "audit %s", path), "valid"));
    json_t *proof = json_load_file(path, 0, NULL);
    for (int round = 0; round < 4; round++) {
        const int turn = 2 * random_below(&bench.random, count / 2 + 1);
        json_t *coalition = json_array();
        long cost = 0;
        for (int agent = 0; agent < count; agent++) {
            if (agent % 2 != (agent < turn))
                continue;
            json_array_append_new(coalition, json_sprintf("a%d", agent));
            cost += wages[agent];
        }
        json_t *cores = json_array();
        for (int agent = 1; round % 2 && agent < count; agent++)
            json_array_append_new(cores,
                                  json_pack("{s[oo]}", "agents", json_sprintf("a%d", agent - 1),
                                            json_sprintf("a%d", agent)));
        result_put(proof, "coalition", coalition);
        result_put(proof, "cores", cores);
        result_put_text(proof, "bound", round % 2 ? "cores" : "programme");
        result_put_number(proof, "cost", (double)cost / 1000);
        json_dump_file(proof, path, JSON_REAL_PRECISION(15));
        const json_t *verdict = ask(&bench, "audit %s", path);
        EXPECT(result_get_flag(verdict, "valid") == (cost == (with < without ? with : without)));
        EXPECT(result_get_flag(verdict, "valid") ||
               strstr(result_get_text(verdict, "flaw"), "cheaper"));
    }
    json_decref(proof);
    remove(path);
    free(path);
    bench_free(&bench);
}

int main(void)
{
    tap_property("a formula's ranges contain its values", ranges_contain_values, 1000);
    tap_property("formulas and requirements are exact, ties included", formulas_are_exact, 400);
    tap_tally("and few formulas are refused", answers > 5 * refusals);
    tap_property("so are wages that differ in the fifteenth digit", wages_are_exact, 60);
    tap_property("an audit accepts the cheapest, and nothing a thousandth dearer", audits_are_exact,
                 60);
    return tap_done();
}
