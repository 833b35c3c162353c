/* Finds the answers in a session of version 1 that cannot be trusted.
 *
 * That version let a play that stops lose, let a coalition win by overflow, by unfairness or for
 * want of a start, took a fact called `goal` for the goal, and rounded costs. It also let
 * every strategy see the whole state. Whether an answer hung on any of that is as hard to tell as
 * the answer itself, so this goes by what the game and its goal could do. */
#include "outdated.h"

#include <string.h>

#include "../arguments.h"
#include "../commands/candidates.h"
#include "entente/solve/logic.h"
#include "information.h"
#include "result_object.h"
#include "setup.h"
#include "sittings.h"

enum { MOST_STEPS = 1000 };

static const double MOST_SAFE_UNITS = 1e10;

static bool is_among(const char *word, const char *const *words)
{
    while (*words && !text_equal(*words, word))
        words++;
    return *words != NULL;
}

/* These bring goals of their own. */
static bool is_logical(const char *command)
{
    return is_among(command, (const char *const[]){"holds", "verify", "synthesize", NULL});
}

static bool is_verdict(const char *command)
{
    static const char *const commands[] = {"check",     "why",      "seek",    "winners",
                                           "power",     "strategy", "certify", "bargain",
                                           "knowledge", "play",     "move",    NULL};
    return is_logical(command) || is_among(command, commands);
}

/* A deadlock, an overflow or the want of a start. A model that is too large to look through at once
 * is taken to have one. */
static bool has_irregularity(const struct game_object *self)
{
    struct model_checker *checker =
        model_checker_new(arena_spaces(self->arena, NULL),
                          &(struct logic_options){.engine = "auto", .memory = MEMORY_PERFECT});
    bool is_explored = false;
    for (int step = 0; !is_explored && step < MOST_STEPS && !watchdog_poll(); step++)
        is_explored = model_checker_step(checker);
    json_t *findings = json_object();
    model_checker_report_warnings(checker, findings);
    const bool found = !is_explored || result_has(findings, "warning");
    json_decref(findings);
    model_checker_free(checker);
    return found;
}

static bool is_observed(const struct object *subject)
{
    return subject->kind == &game_kind &&
           game_own_reading((const struct game_object *)subject) == READING_OBSERVED;
}

bool outdated_knowledge(const struct object *subject)
{
    if (subject->kind != &game_kind || is_observed(subject))
        return is_observed(subject);
    const struct game_object *self = (const struct game_object *)subject;
    const struct model *model = self->base->model;
    const bool has_goal = self->setup->goal != NULL;
    if (!model)
        return self->setup->commitments.count > 0 ||
               !arena_stated_goal(self->arena)->is_reachability ||
               (has_goal && names_find(self->base->facts, "goal") >= 0);
    return model->fairness.count > 0 || has_irregularity(self) ||
           (model->lexicon && has_goal && strstr(self->setup->goal, "goal"));
}

/* That version kept nine decimals, and compared within a tolerance of 10^-11 at the coarsest. */
static bool needs_exactness(struct terms *terms)
{
    double units = 0;
    for (int agent = 0; agent < terms->agent_count; agent++)
        units += (double)terms->wages[agent] * (double)terms->grain;
    bool needs = terms->rounding || terms->cost || terms->scale > 1e9 || units >= MOST_SAFE_UNITS;
    for (int i = 0; i < terms->requirements.count; i++) {
        const struct formula *formula = terms->requirements.items[i];
        struct ranges *ranges = ranges_new(formula);
        needs |= ranges->may_divide_by_zero;
        for (int j = 0; j < formula->terms.count; j++)
            needs |= mpz_cmp_ui(ranges->of[j].denominator, 1) > 0 ||
                     mpz_cmp_d(ranges->of[j].numerator, MOST_SAFE_UNITS) >= 0;
        ranges_free(ranges);
    }
    terms_release(terms);
    return needs;
}

static bool has_delicate_list(const double *costs, int count)
{
    return costs &&
           needs_exactness(terms_new(&(struct tariff){.agent_count = count, .wages = costs}));
}

static bool has_delicate_costs(const struct object *subject)
{
    const struct hiring hiring = object_hiring(subject);
    struct error ignored = {0};
    struct terms *terms = hiring.agents ? hiring_terms(&hiring, &ignored) : NULL;
    error_clear(&ignored);
    if (!terms)
        return false;
    double *prices = hiring_prices(&hiring);
    const bool is_delicate = needs_exactness(terms) ||
                             has_delicate_list(prices, names_count(hiring.actions)) ||
                             needs_exactness(offers_terms(&hiring.setup->offers));
    free(prices);
    return is_delicate;
}

static bool weighs_costs(const char *command)
{
    static const char *const commands[] = {"seek",    "winners", "power",   "why", "strategy",
                                           "certify", "audit",   "bargain", NULL};
    return is_among(command, commands);
}

bool outdated_answer(const struct object *subject, const char *command)
{
    if (weighs_costs(command) && has_delicate_costs(subject))
        return true;
    if (is_observed(subject) &&
        is_among(command, (const char *const[]){"pure-nash", "audit", NULL}))
        return true;
    if (subject->kind != &game_kind || !is_verdict(command))
        return false;
    return outdated_knowledge(subject) ||
           (is_logical(command) && !((const struct game_object *)subject)->base->model);
}

static int count_commands(const struct workspace *work, const char *name)
{
    char *opening = text_format("[\"%s", name);
    int count = 0;
    for (int i = 0; i < work->journal.count; i++)
        count += text_starts_with(work->journal.items[i], opening);
    free(opening);
    return count;
}

/* A goal or a game that the session no longer has may have been behind a result. */
static bool has_lost_subjects(const struct workspace *work)
{
    int goals = 0;
    for (int i = 0; i < work->objects.count; i++)
        if (work->objects.items[i]->kind == &game_kind)
            goals += ((const struct game_object *)work->objects.items[i])->setup->goal != NULL;
    return count_commands(work, "goal ") > goals || count_commands(work, "commit reset") ||
           count_commands(work, "drop") || count_commands(work, "reload");
}

static bool may_be_outdated(const struct workspace *work, const char *command)
{
    for (int i = 0; i < work->objects.count; i++)
        if (outdated_answer(work->objects.items[i], command))
            return true;
    return is_verdict(command) && has_lost_subjects(work);
}

/* The old fields are kept, where no script will take them for an answer. */
static bool set_aside(const struct workspace *work, json_t *result)
{
    if (!may_be_outdated(work, result_get_text(result, "command")))
        return false;
    json_t *earlier = json_copy(result);
    json_object_clear(result);
    json_object_set(result, "command", json_object_get(earlier, "command"));
    result_put_text(result, "status", "outdated");
    result_put(result, "was", earlier);
    return true;
}

void outdated_set_results_aside(struct workspace *work, struct names *names)
{
    for (int i = 0; i < work->objects.count; i++) {
        struct object *object = work->objects.items[i];
        /* Runs and plays keep the perfect information that they began with, and say so. */
        if (is_observed(object))
            game_set_reading((struct game_object *)object, READING_OBSERVED);
        if (object->kind == &result_kind && set_aside(work, result_object_fields(object)))
            names_intern(names, object->name);
    }
    if (work->last_result && set_aside(work, work->last_result))
        names_intern(names, "result");
}

char *outdated_describe(const struct names *names)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("rules of winning and of costs have been corrected since this was saved, so the answers "
          "in ",
          out);
    for (int i = 0; i < names_count(names); i++)
        fprintf(out, "%s%s", i ? ", " : "", names_at(names, i));
    fputs(
        " must be worked out again: ask again, `continue` a run, and `verify` a strategy that was "
        "made from them",
        out);
    return text_end(&builder);
}
