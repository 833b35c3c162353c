/* True proofs pass the audit, and one that passes after tampering still claims only what is true.
 */
#include "support/forgery.h"
#include "support/structure.h"
#include "support/tap.h"

enum { FORGERIES = 25 };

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

/* The claim that nobody wins, with the true losers and with every state as one. */
static void expect_someone_to_win(struct bench *bench, const json_t *proof, const char *path)
{
    json_t *forgery = json_deep_copy(proof);
    result_put(forgery, "cost", json_null());
    result_put(forgery, "coalition", json_null());
    EXPECT(!is_valid(bench, forgery, path));
    result_put(forgery, "losers", json_pack("[O]", json_object_get(proof, "states")));
    EXPECT(!is_valid(bench, forgery, path));
    json_decref(forgery);
}

/* Each of these claims something false with true parts. */
static void expect_refusals(struct bench *bench, const json_t *proof, const char *path)
{
    if (result_has(proof, "losers") && result_has(proof, "coalition"))
        expect_someone_to_win(bench, proof, path);
    /* What is demanded needs no bound. */
    const char *demanded = json_string_value(json_array_get(json_object_get(proof, "demanded"), 0));
    const double least =
        demanded ? result_get_number(json_object_get(proof, "wages"), demanded) : 0;
    if (result_get_number(proof, "cost") <= least)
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
    json_array_clear(json_object_get(forgery, "losers"));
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

static void with_simultaneous_moves(uint64_t seed)
{
    static const char *const goals[] = {
        "F p0", "G p0", "p1 U p0", "p1 R p0", "!(p0 U (p0 <-> p1))", "!G (p0 | !p1)", "p0 & p1"};
    struct structure game = structure_new(
        seed, (struct shape){.branches = true, .stops = seed % 3 == 0, .overflows = seed % 4 > 0});
    ask(&game.bench, "goal %s", goals[seed % COUNT_OF(goals)]);
    if (seed % 5 == 0)
        ask(&game.bench, "require %s", seed % 2 ? "a1" : "not a1");
    game.bench.everyone = JOINTS - 1;
    try_proofs(&game.bench, FORGERIES / 2);
    bench_free(&game.bench);
}

static void with_a_safety_goal(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct test safe = sample_test(&bench);
    ask(&bench, seed % 2 ? "goal G %s" : "goal goal R %s", safe.text);
    try_proofs(&bench, FORGERIES / 5);
    bench_free(&bench);
}

/* Its cores would be all the sets of 26. */
static void of_a_large_vote(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    char *path = text_format("%s/proof.json", bench.folder);
    const char *rules = "agents v(1..51) fluent passed actions yes, no goal F passed\n";
    char *majority = text_format("%s next passed = count(a does yes) > 25\n", rules);
    char *minority = text_format("%s next passed = count(a does yes) > 24\n", rules);
    EXPECT(bench_load(&bench, "vote.game", majority));
    EXPECT(result_get_index(ask(&bench, "certify %s", path), "cost") == 26);
    EXPECT(result_get_flag(ask(&bench, "audit %s", path), "valid"));
    EXPECT(bench_load(&bench, "other.game", minority));
    EXPECT(!result_get_flag(ask(&bench, "audit %s", path), "valid"));
    remove(path);
    free(minority);
    free(majority);
    free(path);
    bench_free(&bench);
}

/* One of each pair is needed, so a dual ascent pays the cheaper of each. */
static void of_a_dual_ascent(uint64_t seed)
{
    enum { PAIRS = 40 };
    struct bench bench = bench_new(seed);
    char *path = text_format("%s/proof.json", bench.folder);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < PAIRS; i++)
        fprintf(out, "agents a%d cost 0.5, b%d cost 0.75\n", i, i);
    fputs("goal true", out);
    for (int i = 0; i < PAIRS; i++)
        fprintf(out, " and (a%d or b%d)", i, i);
    char *text = text_end(&builder);
    EXPECT(bench_load(&bench, "pairs.circuit", text));
    ask(&bench, "certify %s", path);
    json_t *proof = json_load_file(path, 0, NULL);
    const json_t *cores = json_object_get(proof, "cores");
    EXPECT(json_array_size(cores) == PAIRS && is_valid(&bench, proof, path));
    for (size_t i = 0; i < json_array_size(cores); i++)
        EXPECT(result_get_index(json_array_get(cores, i), "amount") == 2);
    json_decref(proof);
    remove(path);
    free(text);
    free(path);
    bench_free(&bench);
}

int main(void)
{
    tap_property("proofs on positions are valid, and cannot be forged", with_positions, 200);
    tap_property("so are proofs on diagrams", with_diagrams, 9);
    tap_property("so are bounds that take GLPK", with_many_agents, 3);
    tap_property("so are proofs with simultaneous moves", with_simultaneous_moves, 280);
    tap_property("so are proofs of safety in a game of turns", with_a_safety_goal, 60);
    tap_property("a vote of 51 has a proof, which is none of another vote", of_a_large_vote, 1);
    tap_property("the cores of a dual ascent have their amounts", of_a_dual_ascent, 1);
    return tap_done();
}
