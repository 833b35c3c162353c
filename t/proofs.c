/* True proofs pass the audit, and one that passes after tampering still claims only what is true.
 */
#include "support/bench.h"
#include "support/tap.h"

enum { FORGERIES = 25 };

/* Changes or removes one value, somewhere below a list or an object. */
static void tamper(json_t *value, struct random *random)
{
    const size_t size = json_is_array(value) ? json_array_size(value) : json_object_size(value);
    if (size == 0)
        return;
    const size_t index = random_below(random, (int)size);
    void *field = json_object_iter(value);
    for (size_t i = 0; field && i < index; i++)
        field = json_object_iter_next(value, field);
    json_t *part = field ? json_object_iter_value(field) : json_array_get(value, index);
    if (json_is_integer(part) && random_chance(random, 0.8))
        json_integer_set(part, json_integer_value(part) + random_between(random, -2, 2));
    else if ((json_is_array(part) || json_is_object(part)) && random_chance(random, 0.85))
        tamper(part, random);
    else if (field)
        json_object_iter_set_new(value, field, json_null());
    else
        json_array_remove(value, index);
}

static bool is_valid(struct bench *bench, const json_t *proof, const char *path)
{
    json_dump_file(proof, path, 0);
    return result_get_flag(ask(bench, "audit %s", path), "valid");
}

static bool check(struct bench *bench, unsigned coalition)
{
    return result_get_flag(ask(bench, "check %s engine=symbolic", braces(coalition)), "winning");
}

static void expect_true_claims(struct bench *bench, const json_t *proof, const json_t *original)
{
    const json_t *cores = json_object_get(proof, "cores");
    EXPECT(json_equal(json_object_get(proof, "cost"), json_object_get(original, "cost")));
    EXPECT(!result_has(proof, "coalition") ||
           check(bench, mask_of_names(json_object_get(proof, "coalition"))));
    for (size_t i = 0; i < json_array_size(cores); i++)
        EXPECT(!check(bench, bench->everyone & ~mask_of_names(json_object_get(
                                                   json_array_get(cores, i), "agents"))));
}

/* Each of these claims something false with true parts. */
static void expect_refusals(struct bench *bench, const json_t *proof, const char *path)
{
    if (result_get_number(proof, "cost") == 0)
        return;
    json_t *forgery = json_deep_copy(proof);
    json_t *coalition = json_object_get(forgery, "coalition");
    double wage = 0;
    while (wage == 0) {
        wage = result_get_number(json_object_get(proof, "wages"),
                                 json_string_value(json_array_get(coalition, 0)));
        json_array_remove(coalition, 0);
    }
    result_put_number(forgery, "cost", result_get_number(proof, "cost") - wage);
    EXPECT(!is_valid(bench, forgery, path));
    json_decref(forgery);
    forgery = json_deep_copy(proof);
    json_t *cores = json_object_get(forgery, "cores");
    json_array_clear(json_object_get(json_array_get(cores, 0), "agents"));
    EXPECT(!is_valid(bench, forgery, path));
    json_array_clear(cores);
    EXPECT(!is_valid(bench, forgery, path));
    json_decref(forgery);
}

static void try_proofs(struct bench *bench, int forgeries)
{
    char *path = text_format("%s/proof.json", bench->folder);
    ask(bench, "cost hire a0=%d *=2", random_below(&bench->random, 5));
    const long cost = result_get_index(
        ask(bench, "seek method=%s", bench->everyone < 1000 ? "position" : "auto"), "cost");
    ask(bench, "certify %s", path);
    json_t *proof = json_load_file(path, 0, NULL);
    EXPECT(result_get_index(proof, "cost") == cost && is_valid(bench, proof, path));
    expect_refusals(bench, proof, path);
    for (int i = 0; i < forgeries; i++) {
        json_t *forgery = json_deep_copy(proof);
        tamper(forgery, &bench->random);
        if (!json_equal(forgery, proof) && is_valid(bench, forgery, path))
            expect_true_claims(bench, forgery, proof);
        json_decref(forgery);
    }
    json_decref(proof);
    remove(path);
    free(path);
}

static void choose_goal(struct bench *bench, uint64_t seed)
{
    const struct test safe = sample_test(bench);
    if (seed % 3 == 0)
        ask(bench, "goal %s U goal", safe.text);
}

static void with_positions(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    choose_goal(&bench, seed);
    try_proofs(&bench, FORGERIES);
    bench_free(&bench);
}

static void with_diagrams(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    ask(&bench, "generate random agents=12 props=20 goals=7 seed=%d", (int)seed);
    bench.everyone = (1 << 12) - 1;
    choose_goal(&bench, seed);
    try_proofs(&bench, FORGERIES / 2);
    bench_free(&bench);
}

static void with_many_agents(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    ask(&bench, "generate hitting agents=70 sets=40 seed=%d", (int)seed);
    bench.everyone = ~0U;
    try_proofs(&bench, 0);
    bench_free(&bench);
}

int main(void)
{
    tap_property("proofs on positions are valid, and cannot be forged", with_positions, 200);
    tap_property("so are proofs on diagrams", with_diagrams, 9);
    tap_property("so are bounds that take GLPK", with_many_agents, 3);
    return tap_done();
}
