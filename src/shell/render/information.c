/* Says what an answer is proven for: which information, and which memory. */
#include "information.h"

#include "entente/solve/information.h"

static void render_bound(FILE *out, const json_t *result)
{
    if (result_get_flag(result, "without_history")) {
        fputs("That holds only if a coalition within the formula forgets how it came there.\n",
              out);
        return;
    }
    if (result_has(result, "memory"))
        fprintf(out, "That holds only for memory=%.0f", result_get_number(result, "memory"));
    else
        fprintf(out, "That holds only if members who see different things have memory=%d",
                MEMORY_OF_SEVERAL);
    fputs("; with more, a loser might win.\n", out);
}

void render_information(FILE *out, const json_t *result)
{
    const char *status = result_get_text(result, "status");
    if (!result_has(result, "information") || result_has(result, "started"))
        return;
    if (result_get_flag(result, "assumed"))
        fputs("That assumes perfect information; information=observed does not.\n", out);
    if (json_is_false(json_object_get(result, "final"))) {
        render_bound(out, result);
        return;
    }
    if (!text_equal(result_get_text(result, "information"), "observed") ||
        !text_equal(status, "done"))
        return;
    const json_t *verdict =
        json_object_get(result, result_has(result, "winning") ? "winning" : "holds");
    if (!verdict || result_get_flag(result, "blocking"))
        fputs("That is for agents who use only what they observe, and more memory would not "
              "change it.\n",
              out);
    else if (json_is_true(verdict) || text_equal(result_get_text(result, "command"), "verify"))
        return;
    else if (result_get_flag(result, "seeing_all"))
        fputs("That is final: it is so even if they see everything.\n", out);
    else
        fputs("That is final: no memory makes up for what they cannot see.\n", out);
}
