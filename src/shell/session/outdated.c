/* Finds the answers in a session of version 1 that cannot be trusted.
 *
 * That version let a play that stops lose, let a coalition win by overflow, by unfairness or for
 * want of a start, and took a fact called `goal` for the goal. Whether an answer hung on any of
 * that is as hard to tell as the answer itself, so this goes by what the game and its goal could
 * do. */
#include "outdated.h"

#include <string.h>

#include "../command.h"
#include "../setup.h"
#include "entente/logic.h"

enum { MOST_STEPS = 1000 };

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
    struct inquiry *inquiry =
        inquiry_new(arena_atlas(self->arena, NULL),
                    &(struct logic_options){.engine = "auto", .memory = MEMORY_PERFECT});
    bool is_explored = false;
    for (int step = 0; !is_explored && step < MOST_STEPS && !watchdog_poll(); step++)
        is_explored = inquiry_step(inquiry);
    json_t *findings = json_object();
    inquiry_report_warnings(inquiry, findings);
    const bool found = !is_explored || result_has(findings, "warning");
    json_decref(findings);
    inquiry_free(inquiry);
    return found;
}

static bool has_goal_to_reach(const struct game_object *self)
{
    struct formula *goal = setup_goal(self);
    int safe = -1;
    int target = -1;
    const bool reaches = !goal || formula_is_reachability(goal, &safe, &target);
    formula_free(goal);
    return reaches;
}

bool outdated_knowledge(const struct object *subject)
{
    if (subject->kind != &game_kind)
        return false;
    const struct game_object *self = (const struct game_object *)subject;
    const struct model *model = self->base->model;
    const bool has_goal = result_has(self->setup, "goal");
    if (!model)
        return result_has(self->setup, "commit") || !has_goal_to_reach(self) ||
               (has_goal && names_find(self->base->facts, "goal") >= 0);
    return model->fairness.count > 0 || has_irregularity(self) ||
           (model->lexicon && strstr(result_get_text(self->setup, "goal"), "goal"));
}

bool outdated_answer(const struct object *subject, const char *command)
{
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
            goals +=
                result_has(((const struct game_object *)work->objects.items[i])->setup, "goal");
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
        const struct object *object = work->objects.items[i];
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
    fputs("rules of winning have been corrected since this was saved, so the answers in ", out);
    for (int i = 0; i < names_count(names); i++)
        fprintf(out, "%s%s", i ? ", " : "", names_at(names, i));
    fputs(
        " must be worked out again: ask again, `continue` a run, and `verify` a strategy that was "
        "made from them",
        out);
    return text_end(&builder);
}
