/* The text of `check`, `seek`, `block` and `knowledge`. */
#include "chance.h"
#include "entente/ui/canvas.h"
#include "information.h"
#include "render.h"

enum { ALTERNATIVES_SHOWN = 100 };

void render_necessity(FILE *out, const json_t *result)
{
    render_fixed(out, json_object_get(result, "attackers"));
    if (!result_get_flag(result, "winning")) {
        render_field(out, "", result, "coalition", " does not block: ");
        if (json_array_size(json_object_get(result, "core")) > 0)
            render_field(out, "", result, "core", " can still win.\n");
        else
            fputs("the goal is met whatever is taken away.\n", out);
        return;
    }
    render_field(out, "", result, "coalition", " blocks: all the rest together lose.\n");
    const char *name = NULL;
    const json_t *attack = NULL;
    json_object_foreach(json_object_get(result, "needs"), name, attack) {
        fputs(json_is_null(attack) ? "  " : "  Only ", out);
        text_write_name(out, name);
        fputs(json_is_null(attack) ? " is not needed" : " stops ", out);
        if (!json_is_null(attack))
            result_write_value(out, attack);
        fputs(".\n", out);
    }
}

void render_check(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    if (result_get_flag(result, "blocking")) {
        render_necessity(out, result);
        render_information(out, result);
        return;
    }
    render_field(out, "", result, "coalition",
                 result_get_flag(result, "winning") ? " wins.\n" : " loses.\n");
    render_side(out, result);
    if (json_array_size(json_object_get(result, "barricade")) > 0)
        render_field(out, "Every winner needs one of ", result, "barricade", ".\n");
    render_information(out, result);
}

void render_bounds(FILE *out, const json_t *result)
{
    const long checks = (long)result_get_number(result, "checks");
    const bool proven =
        json_equal(json_object_get(result, "cost"), json_object_get(result, "lower_bound"));
    if (result_has(result, "cost"))
        render_field(out, "Cost ", result, "cost", "");
    else
        fprintf(out, "No %s found so far",
                result_get_flag(result, "blocking") ? "block" : "winner");
    if (result_has(result, "play_cost"))
        render_field(out, " (of which the play ", result, "play_cost", ")");
    render_field(out, ", lower bound ", result, "lower_bound", "");
    if (result_has(result, "cost"))
        fputs(proven                                                  ? ": proven"
              : text_equal(result_get_text(result, "status"), "done") ? ": within the gap"
                                                                      : ": not proven",
              out);
    fprintf(out, " (%ld check%s).\n", checks, text_plural(checks));
}

static void render_ranking(FILE *out, const json_t *result)
{
    const json_t *ranking = json_object_get(result, "ranking");
    const size_t count = json_array_size(ranking);
    int width = 4;
    for (size_t i = 0; i < count; i++) {
        char *cost = result_format_value(json_object_get(json_array_get(ranking, i), "cost"));
        width = text_width(cost) > width ? text_width(cost) : width;
        free(cost);
    }
    if (count > 0)
        fprintf(out, "Rank  %*s\n", width, "Cost");
    for (size_t i = 0; i < count && i < ALTERNATIVES_SHOWN; i++) {
        char *cost = result_format_value(json_object_get(json_array_get(ranking, i), "cost"));
        fprintf(out, "%4zu  %*s", i + 1, width, cost);
        render_field(out, "  ", json_array_get(ranking, i), "coalition", "\n");
        free(cost);
    }
    if (count > ALTERNATIVES_SHOWN)
        fprintf(out, "and %zu more; `export result` has them all\n", count - ALTERNATIVES_SHOWN);
    if (count > 0 && result_get_flag(result, "exhausted"))
        fputs("There is no other minimal answer.\n", out);
}

static void render_alternatives(FILE *out, const json_t *result)
{
    render_ranking(out, result);
    const char *name = NULL;
    const json_t *rival = NULL;
    json_object_foreach(json_object_get(result, "without"), name, rival) {
        fputs("Without ", out);
        text_write_name(out, name);
        if (!result_has(rival, "cost")) {
            fputs(" there is no answer.\n", out);
            continue;
        }
        render_field(out, " it costs ", rival, "cost", ": ");
        render_field(out, "", rival, "coalition", "\n");
    }
}

json_t *ranking_rows(const json_t *result)
{
    if (!result_has(result, "ranking"))
        return NULL;
    const json_t *ranking = json_object_get(result, "ranking");
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(ranking); i++) {
        json_t *row = json_pack("{si}", "rank", (int)i + 1);
        json_object_update(row, json_array_get(ranking, i));
        json_array_append_new(rows, row);
    }
    return rows;
}

static void render_shard(FILE *out, const json_t *result)
{
    const char *noun = result_get_flag(result, "blocking") ? "block" : "winner";
    const long checks = (long)result_get_number(result, "checks");
    render_status(out, result);
    render_fixed(out, json_object_get(result, "attackers"));
    if (result_has(result, "coalition")) {
        fprintf(out, "Best %s found, at cost ", noun);
        render_field(out, "", result, "cost", ": ");
        render_field(out, "", result, "coalition", "\n");
    }
    render_field(out, "Shard ", result, "shard_number", " of ");
    render_field(out, "", result, "shard_count", " has no ");
    fputs(noun, out);
    if (result_has(result, "shard_bound"))
        render_field(out, " that costs less than ", result, "shard_bound", "");
    fprintf(out, " (%ld check%s). Nothing is proven of the other shards.\n", checks,
            text_plural(checks));
}

static void render_cheapest_block(FILE *out, const json_t *result)
{
    if (result_has(result, "shard_count")) {
        render_shard(out, result);
        return;
    }
    if (result_has(result, "budget")) {
        render_budget(out, result);
        return;
    }
    const bool done = render_status(out, result);
    const bool proven =
        json_equal(json_object_get(result, "cost"), json_object_get(result, "lower_bound"));
    render_fixed(out, json_object_get(result, "attackers"));
    if (!result_has(result, "coalition") && done) {
        fputs(result_get_flag(result, "constrained") ? "No block that is allowed stops everyone.\n"
              : result_has(result, "attackers")
                  ? "Nothing blocks: those who are always there win.\n"
              : text_equal(result_get_text(result, "what"), "moves")
                  ? "Nothing blocks: the goal is met without a move that could be forbidden.\n"
                  : "Nothing blocks: the goal is met with nobody.\n",
              out);
        return;
    }
    if (result_has(result, "coalition") &&
        json_array_size(json_object_get(result, "coalition")) == 0)
        fputs("Nobody wins as it is, so nothing need be blocked.\n", out);
    else if (result_has(result, "coalition"))
        render_field(out,
                     !proven                       ? (done ? "Block: " : "Best so far: ")
                     : result_has(result, "moves") ? "Cheapest moves to forbid: "
                                                   : "Cheapest block: ",
                     result, "coalition", "\n");
    render_bounds(out, result);
    render_alternatives(out, result);
}

void render_block(FILE *out, const json_t *result)
{
    render_cheapest_block(out, result);
    render_information(out, result);
}

void render_seek(FILE *out, const json_t *result)
{
    if (result_has(result, "shard_count")) {
        render_shard(out, result);
        return;
    }
    const bool done = render_status(out, result);
    const bool proven =
        json_equal(json_object_get(result, "cost"), json_object_get(result, "lower_bound"));
    if (result_has(result, "coalition"))
        render_field(out,
                     proven ? "Cheapest winning coalition: "
                     : done ? "Winning coalition: "
                            : "Best so far: ",
                     result, "coalition", "\n");
    if (result_has(result, "coalition") || !done)
        render_bounds(out, result);
    else if (result_get_flag(result, "constrained"))
        fputs("No coalition that is allowed wins.\n", out);
    else
        fputs("No coalition wins, not even everyone together.\n", out);
    render_alternatives(out, result);
    render_information(out, result);
}

void render_knowledge(FILE *out, const json_t *result)
{
    if (render_status(out, result)) {
        render_field(out, "Coalitions: ", result, "winning_count", " known to win, ");
        render_field(out, "", result, "losing_count", " known to lose, ");
        render_field(out, "", result, "unknown_count", " unknown.\n");
    } else {
        render_field(out, "Known winners: ", result, "winners", "; ");
        render_field(out, "cores: ", result, "cores", ".\n");
    }
}
