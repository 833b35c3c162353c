/* The symbolic engine on sums and on agents that answer each other: its answers against the
 * explicit engine's, and its counted work, which must have no cliffs. */
#include "entente/game/layout.h"
#include "support/bench.h"
#include "support/tap.h"

static void write_sum(FILE *out, int terms, int first, int stride)
{
    for (int i = first; i < terms; i += stride)
        fprintf(out, "%sEnvironment.x%d", i > first ? " + " : "", i);
}

struct tally {
    int terms, most; /* each agent raises and lowers one term */
    int sums;        /* which take the terms in rotation */
};

/* Each agent also has a flag, which depends on its neighbours', so that the tight edges make a
 * ring. */
static char *tally_text(struct tally tally)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("Semantics = SingleAssignment;\nAgent Environment Obsvars:", out);
    for (int i = 0; i < tally.terms; i++)
        fprintf(out, " x%d : 0..%d;", i, tally.most);
    for (int i = 0; i < tally.terms; i++)
        fprintf(out, " f%d : boolean;", i);
    for (int i = 0; i < tally.sums; i++)
        fprintf(out, " high%d : boolean;", i);
    fputs(" end Obsvars Evolution:\n", out);
    for (int i = 0; i < tally.terms; i++)
        fprintf(out,
                "x%d = x%d + 1 if x%d < %d and A%d.Action = up; x%d = 0 if A%d.Action = down;\n"
                "f%d = true if f%d = true and f%d = false;\n",
                i, i, i, tally.most, i, i, i, i, (i + 1) % tally.terms, (i + 2) % tally.terms);
    for (int i = 0; i < tally.sums; i++) {
        fprintf(out, "high%d = true if ", i);
        write_sum(out, tally.terms, i, tally.sums);
        fprintf(out, " > %d;\n", tally.terms / tally.sums * tally.most / 2);
    }
    fputs("end Evolution end Agent\n", out);
    for (int i = 0; i < tally.terms; i++)
        fprintf(out,
                "Agent A%d Actions = {up, down}; Protocol: Environment.f%d = true : {up};\n"
                "Other : {up, down}; end Protocol end Agent\n",
                i, i);
    fputs("Evaluation p if Environment.high0 = true; end Evaluation InitStates", out);
    for (int i = 0; i < tally.terms; i++)
        fprintf(out, " Environment.x%d = 0 and", i);
    for (int i = 0; i < tally.sums; i++)
        fprintf(out, "%s Environment.high%d = false", i ? " and" : "", i);
    fputs("; end InitStates Groups g = {A0, A1}; end Groups\n"
          "Formulae AG EF p; AF p; <g>F p; <g>G !p; end Formulae\n",
          out);
    return text_end(&builder);
}

/* Takes over the text. */
static long effort_of(char *text)
{
    dd_shut_down();
    struct bench bench = bench_new(1);
    EXPECT(bench_load(&bench, "model.ispl", text));
    const long began = watchdog_effort();
    ask(&bench, "holds engine=symbolic");
    const long effort = watchdog_effort() - began;
    bench_free(&bench);
    free(text);
    return effort;
}

/* Takes over the text. */
static void compare_engines(char *text)
{
    struct bench bench = bench_new(1);
    EXPECT(bench_load(&bench, "model.ispl", text));
    json_t *listed = json_incref(ask(&bench, "holds engine=explicit"));
    const json_t *symbolic = ask(&bench, "holds engine=symbolic");
    static const char *const fields[] = {"states", "verdicts"};
    for (int i = 0; i < COUNT_OF(fields); i++)
        EXPECT(
            json_equal(json_object_get(listed, fields[i]), json_object_get(symbolic, fields[i])));
    json_decref(listed);
    bench_free(&bench);
    free(text);
}

static void sums_agree(uint64_t seed)
{
    compare_engines(tally_text((struct tally){.terms = 2 + (int)(seed % 4),
                                              .most = 1 + (int)(seed / 4 % 2),
                                              .sums = 1 + (seed % 3 == 0)}));
}

static void fewer_terms_are_no_harder(uint64_t seed)
{
    const int most = (int)seed;
    const long longest =
        effort_of(tally_text((struct tally){.terms = 14, .most = most, .sums = 1}));
    for (int terms = 4; terms < 14; terms++)
        EXPECT(effort_of(tally_text((struct tally){.terms = terms, .most = most, .sums = 1})) <=
               2 * longest);
}

/* Each agent steps through its phases, mostly when some others take a given action. */
static char *conversation_text(uint64_t seed, int agents, int phases)
{
    struct random random = {seed};
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int agent = 0; agent < agents; agent++) {
        fprintf(out, "Agent A%d Vars: at : 0..%d; tries : 0..2; end Vars Actions = {m0", agent,
                phases - 1);
        for (int action = 1; action <= phases; action++)
            fprintf(out, ", m%d", action);
        fputs("}; Protocol:\n", out);
        for (int at = 0; at < phases; at++)
            fprintf(out, "at = %d : {m%d, m%d};\n", at, at, at + 1);
        fputs("end Protocol Evolution:\n", out);
        for (int line = 0; line < 2 * phases; line++) {
            const int at = line / 2;
            const int next = line % 2 ? random_below(&random, phases) : (at + 1) % phases;
            static const char *const counts[] = {"", "", " and tries = 0",
                                                 " and tries = tries + 1"};
            fprintf(out, "at = %d%s if at = %d and Action = m%d", next,
                    counts[random_below(&random, COUNT_OF(counts))], at, at + line % 2);
            for (int others = random_below(&random, 3); others > 0; others--)
                fprintf(out, " and %s(A%d.Action = m%d)", random_chance(&random, 0.2) ? "!" : "",
                        (agent + random_between(&random, 1, agents - 1)) % agents,
                        at + random_below(&random, 2));
            fputs(";\n", out);
        }
        fputs("end Evolution end Agent\n", out);
    }
    fprintf(out, "Evaluation p if A0.at = %d; end Evaluation InitStates", phases - 1);
    for (int agent = 0; agent < agents; agent++)
        fprintf(out, "%s A%d.at = 0 and A%d.tries = 0", agent ? " and" : "", agent, agent);
    fputs("; end InitStates Groups g = {A0, A1}; end Groups\n"
          "Formulae EF p; AG EF p; <g>F p; <g>G !p; end Formulae\n",
          out);
    return text_end(&builder);
}

static void conversations_agree(uint64_t seed)
{
    compare_engines(conversation_text(seed, 2 + (int)(seed % 2), 1 + (int)(seed % 5)));
}

static struct layout layout_of(char *text)
{
    struct error error = {0};
    struct model *model = memory_checked(ispl_read(text, "model.ispl", &error));
    const struct layout layout = layout_new(model);
    game_release(&model->game);
    free(text);
    return layout;
}

static int top_of(const struct layout *layout, int item)
{
    return layout->bits[item].items[layout->bits[item].count - 1];
}

/* The terms are the first variables. Sums that overlap in the order would multiply. */
static void sums_are_kept_apart(uint64_t seed)
{
    const int sums = 2 + (int)(seed % 3);
    const int terms = sums * (4 + (int)seed);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("Agent Environment Vars:", out);
    for (int i = 0; i < terms; i++)
        fprintf(out, " x%d : 0..3;", i);
    fputs(" end Vars end Agent InitStates ", out);
    for (int i = 0; i < sums; i++) {
        fputs(i ? " and " : "", out);
        write_sum(out, terms, i, sums);
        fputs(" = 5", out);
    }
    fputs("; end InitStates Formulae end Formulae\n", out);
    struct layout layout = layout_of(text_end(&builder));
    for (int i = 0; i < terms; i++)
        for (int j = 0; j < terms; j++)
            if (i % sums != j % sums)
                EXPECT((top_of(&layout, i) < top_of(&layout, j)) ==
                       (top_of(&layout, i % sums) < top_of(&layout, j % sums)));
    layout_free(&layout);
}

/* Each agent has two variables, and the actions are the last items. */
static void an_action_is_beside_its_agent(uint64_t seed)
{
    enum { TALKERS = 12 };
    struct layout layout = layout_of(conversation_text(seed, TALKERS, 3));
    for (int agent = 0; agent < TALKERS; agent++) {
        const int action = top_of(&layout, layout.item_count - TALKERS + agent);
        for (int variable = 0; variable < 2 * TALKERS; variable++) {
            const int top = top_of(&layout, variable);
            EXPECT(variable / 2 == agent || (top < action) == (top < top_of(&layout, 2 * agent)));
        }
    }
    layout_free(&layout);
}

int main(void)
{
    tap_property("the engines agree on sums", sums_agree, 15);
    tap_property("and on agents that answer each other", conversations_agree, 200);
    tap_property("a sum of fewer terms is no harder", fewer_terms_are_no_harder, 2);
    tap_property("sums of any length are kept apart", sums_are_kept_apart, 20);
    tap_property("an action is beside its agent's variables", an_action_is_beside_its_agent, 20);
    return tap_done();
}
