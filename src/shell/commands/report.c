/* `report`: an account of the current game, for someone who has never seen the program. */
#include "../render/render.h"
#include "../report/account.h"
#include "../session/hiring.h"
#include "../session/information.h"
#include "../session/journal.h"
#include "../session/overwrite.h"
#include "../session/worlds.h"
#include "commands.h"

static void write_report(FILE *out, const struct call *call, const struct account *account,
                         const char *path)
{
    struct text_builder builder;
    journal_write_work(text_begin(&builder), &call->session->work, path);
    char *script = text_end(&builder);
    account_write(&(struct page){.out = out, .is_html = !file_has_extension(path, "md")}, account,
                  script);
    free(script);
}

static void add_gaps(struct call *call, const struct account *account, bool is_timeout)
{
    json_t *gaps = json_object();
    for (int i = 0; i < account->gaps.count; i++)
        result_put_text(gaps, account->gaps.items[i].what, account->gaps.items[i].why);
    result_put(call->result, "unfinished", gaps);
    result_put_flag(call->result, "proven",
                    account->found[TOPIC_WINNER] &&
                        finding_is_proven(account->found[TOPIC_WINNER]));
    /* The report's own allowance is no limit of the user's. */
    const bool is_limited = is_timeout && account->has_run_out;
    result_put_text(call->result, "status", is_limited ? "limit" : "done");
    if (!is_limited)
        return;
    result_put_text(call->result, "reason", "the time limit was reached");
    call->outcome = OUTCOME_LIMIT;
}

static bool report_to(struct call *call, struct object *subject, const char *path)
{
    if (!file_has_extension(path, "html") && !file_has_extension(path, "htm") &&
        !file_has_extension(path, "md"))
        return call_fail(call, 0, "a report is written as .html or .md");
    struct file_draft draft;
    if (!output_open(&draft, call->session, call_output(call, path, CONTENT_REPORT), call->error))
        return call_blame(call, 0);
    const double timeout = result_get_number(call->session->settings, "timeout");
    const double seconds = result_get_number(call->options, "seconds");
    const bool is_timeout = timeout > 0 && timeout < seconds;
    json_t *deadline = json_object_get(call->options, "deadline");
    struct account *account =
        account_gather(call->session, subject, json_is_integer(deadline) ? deadline : NULL,
                       is_timeout ? timeout : seconds);
    write_report(draft.stream, call, account, path);
    result_put_text(call->result, "file", path);
    add_gaps(call, account, is_timeout);
    account_free(account);
    const bool is_written = file_draft_commit(&draft, call->error);
    file_draft_discard(&draft);
    return is_written || call_blame(call, 0);
}

static bool report(struct call *call)
{
    struct object *subject = session_for_hire(call->session, call->error);
    if (!subject || !journal_is_whole(&call->session->work.journal, call->error))
        return false;
    if (result_has(call->options, "deadline") && subject->kind != &world_kind)
        return error_set(call->error, "deadline= is for a Tileworld");
    char *path = call_path(call, 0);
    /* Another reading has none of the subject's findings, and leaves none. */
    struct object *other = NULL;
    const struct game_object *game =
        subject->kind == &game_kind ? (struct game_object *)subject : NULL;
    if (game && game_reading(game, call->options) != game->reading) {
        other = game_kind.snapshot(subject);
        game_set_reading((struct game_object *)other, game_reading(game, call->options));
    }
    const bool is_written = report_to(call, other ? other : subject, path);
    object_free(other);
    free(path);
    return is_written;
}

static void render_report(FILE *out, const json_t *result)
{
    render_export(out, result);
    const char *what = NULL;
    const json_t *why = NULL;
    json_object_foreach(json_object_get(result, "unfinished"), what, why)
        fprintf(out, "  %s: %s.\n", what,
                result_get_text(json_object_get(result, "unfinished"), what));
}

static const struct option_spec report_options[] = {
    {.name = "seconds",
     .type = OPTION_NUMBER,
     .fallback = "20",
     .help = "the time for working out what has not been asked yet",
     .most = 1e9},
    DEADLINE_OPTION,
    INFORMATION_OPTION,
    REPLACE_OPTION,
    {0},
};

const struct command report_commands[] = {
    {.name = "report",
     .parameters = {{.name = "FILE", .type = PARAMETER_FILE}},
     .options = report_options,
     .summary = "write an account of the game and its answers, as .html or .md",
     .details =
         "It works out the cheapest winner, why each member is needed, a few alternatives and "
         "the cheapest block. It adds what `power`, `risk`, `block what=moves` and `block "
         "budget=` have found, if that still holds. What cannot be finished in time is shown "
         "with its bounds. There is a drawing if Graphviz is installed.",
     .example = "report findings.html",
     .transparent = true,
     .takes_no_input = true,
     .execute = report,
     .render = render_report},
    {0},
};
