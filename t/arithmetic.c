/* ISPL's arithmetic in both engines, against exact fractions. */
#include <unistd.h>

#include "support/bench.h"
#include "support/tap.h"

enum { VALUES = 7 * 6 };

/* Its value for each x from -3 to 3 and y from 1 to 6; a denominator of zero is a division by zero.
 */
struct column {
    long numerators[VALUES], denominators[VALUES];
};

static struct column sample_leaf(struct random *random, FILE *out)
{
    struct column column;
    const int kind = random_below(random, 3);
    const int constant = random_between(random, -4, 9);
    if (kind < 2)
        fputs(kind ? "Environment.x" : "Environment.y", out);
    else
        fprintf(out, "(%d + 0)", constant);
    for (int i = 0; i < VALUES; i++) {
        column.numerators[i] = kind == 2 ? constant : kind ? i % 7 - 3 : i / 7 + 1;
        column.denominators[i] = 1;
    }
    return column;
}

static struct column sample(struct random *random, int depth, FILE *out)
{
    if (depth == 0)
        return sample_leaf(random, out);
    const char sign = "+-*/"[random_below(random, 4)];
    fputc('(', out);
    struct column left = sample(random, random_below(random, depth), out);
    fprintf(out, " %c ", sign);
    const struct column right = sample(random, depth - 1, out);
    fputc(')', out);
    for (int i = 0; i < VALUES; i++) {
        const long crossed = right.numerators[i] * left.denominators[i];
        left.numerators[i] *= sign == '*' ? right.numerators[i] : right.denominators[i];
        left.numerators[i] += sign == '+' ? crossed : sign == '-' ? -crossed : 0;
        left.denominators[i] *= sign != '/'             ? right.denominators[i]
                                : right.denominators[i] ? right.numerators[i]
                                                        : 0;
    }
    return left;
}

static void check_counts(struct bench *bench, const char *path, int starts, int fitting)
{
    ask(bench, "load %s", path);
    for (int engine = 0; engine < 2; engine++) {
        const json_t *result = ask(bench, "reachable engine=%s", engine ? "symbolic" : "explicit");
        EXPECT(strtol(result_get_text(result, "states"), NULL, 10) == starts + fitting);
        EXPECT(result_has(result, "warning") == (starts == 0 || fitting < starts));
    }
}

/* The starts are where a comparison holds, and each has a successor if the value fits. */
static void agrees(uint64_t seed)
{
    static const char *const signs[] = {"<", "=", ">", "<=", "<>", ">="};
    struct bench bench = bench_new(seed);
    char *path = text_format("%s/sums.ispl", bench.folder);
    FILE *out = memory_checked(fopen(path, "w"));
    fputs("Agent Environment Vars: x : -3..3; y : 1..6; z : -2..8; done : boolean; end Vars "
          "Evolution: done = true and z = ",
          out);
    const struct column value = sample(&bench.random, 2, out);
    fputs(" if done = false; end Evolution end Agent InitStates Environment.done = false and "
          "Environment.z = 0 and ",
          out);
    const struct column tested = sample(&bench.random, 2, out);
    const int sign = random_below(&bench.random, COUNT_OF(signs));
    fprintf(out, " %s 2; end InitStates Formulae end Formulae\n", signs[sign]);
    fclose(out);
    int starts = 0;
    int fitting = 0;
    for (int i = 0; i < VALUES; i++) {
        const long excess =
            (tested.numerators[i] - 2 * tested.denominators[i]) * tested.denominators[i];
        const bool truths[] = {excess<0, excess == 0, excess> 0, excess <= 0, excess != 0,
                               excess >= 0};
        const long quotient =
            value.denominators[i] ? value.numerators[i] / value.denominators[i] : 99;
        const bool starts_here = tested.denominators[i] && truths[sign];
        starts += starts_here;
        fitting += starts_here && quotient >= -2 && quotient <= 8 &&
                   quotient * value.denominators[i] == value.numerators[i];
    }
    check_counts(&bench, path, starts, fitting);
    unlink(path);
    free(path);
    bench_free(&bench);
}

int main(void)
{
    tap_property("comparisons and assignments are exact", agrees, 500);
    return tap_done();
}
