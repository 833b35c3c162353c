/* Equilibria as text. */
#include "normal_form.h"
#include "render.h"

enum { SETS_SHOWN = 12, PROFILES_SHOWN = 12, LONGEST_FRACTION = 15 };

void render_payoffs(FILE *out, const char *before, json_t *payoffs)
{
    const char *separator = ":";
    const char *player = NULL;
    const json_t *payoff = NULL;
    fputs(before, out);
    json_object_foreach(payoffs, player, payoff) {
        fprintf(out, "%s %s gets %.10g", separator, player, json_number_value(payoff));
        separator = ",";
    }
    fputs(".\n", out);
}

/* A long fraction says less than its decimals. */
static bool is_short_fraction(const json_t *text)
{
    return json_is_string(text) && json_string_length(text) <= LONGEST_FRACTION;
}

/* `fractions` may be NULL. */
static void render_mixture(FILE *out, json_t *mixture, const json_t *fractions)
{
    const char *separator = " ";
    const char *action = NULL;
    const json_t *share = NULL;
    bool are_short = true;
    json_object_foreach(mixture, action, share)
        are_short &= is_short_fraction(json_object_get(fractions, action));
    json_object_foreach(mixture, action, share) {
        fprintf(out, "%s%s", separator, action);
        if (json_object_size(mixture) > 1 && are_short)
            fprintf(out, " %s", result_get_text(fractions, action));
        else if (json_object_size(mixture) > 1)
            fprintf(out, " %.4g%%", 100 * json_number_value(share));
        separator = ", ";
    }
}

static void render_strategy(FILE *out, const json_t *result, const char *player)
{
    json_t *strategy = json_object_get(json_object_get(result, "strategy"), player);
    const json_t *exact = json_object_get(json_object_get(result, "exact"), "strategy");
    const char *set = NULL;
    json_t *mixture = NULL;
    size_t shown = 0;
    /* A player of a table has one set, which has no name. */
    if (json_object_size(strategy) == 1 && json_object_get(strategy, "#1")) {
        fprintf(out, "%s plays", player);
        render_mixture(out, json_object_get(strategy, "#1"),
                       json_object_get(json_object_get(exact, player), "#1"));
        fputc('\n', out);
        return;
    }
    fprintf(out, json_object_size(strategy) ? "%s plays\n" : "%s never moves.\n", player);
    json_object_foreach(strategy, set, mixture) {
        if (shown++ == SETS_SHOWN) {
            fprintf(out,
                    "  and at %zu more; `play` walks the tree, and `export TREE FILE.csv` writes "
                    "them all\n",
                    json_object_size(strategy) - SETS_SHOWN);
            break;
        }
        fprintf(out, "  [%s]", set);
        render_mixture(out, mixture, json_object_get(json_object_get(exact, player), set));
        fputc('\n', out);
    }
}

static void render_response(FILE *out, const json_t *result)
{
    const json_t *response = json_object_get(result, "response");
    fprintf(out, "%s answers with ", result_get_text(result, "follower"));
    if (result_has(result, "member"))
        fprintf(out, "machine %.0f of %.0f", result_get_number(result, "member"),
                result_get_number(result, "count"));
    else
        fputs("a machine", out);
    fprintf(out, ", kept as '%s': %s.\n", result_get_text(response, "name"),
            result_get_text(response, "summary"));
}

void render_stackelberg(FILE *out, const json_t *result)
{
    const bool done = render_status(out, result);
    if (!result_has(result, "value")) {
        fputs(done ? "No machine of the class is ever a best response. Try a larger class, or "
                     "response=class.\n"
                   : "There is no commitment yet.\n",
              out);
        return;
    }
    render_strategy(out, result, result_get_text(result, "leader"));
    render_response(out, result);
    render_payoffs(out, done ? "The best commitment" : "The best so far",
                   json_object_get(result, "payoffs"));
    if (!done)
        fprintf(out, "None gives the leader more than %.10g.\n",
                result_get_number(result, "upper_bound"));
    fprintf(out, "Exploitability %.10g", result_get_number(result, "exploitability"));
    if (result_has(result, "deviation") && result_has(result, "count"))
        fprintf(out, "; deviation from the exact value %.10g",
                result_get_number(result, "deviation"));
    fputs(".\n", out);
}

static void render_payoff(FILE *out, const json_t *result, const char *player)
{
    const json_t *exact = json_object_get(json_object_get(result, "exact"), "payoffs");
    if (is_short_fraction(json_object_get(exact, player)))
        fputs(result_get_text(exact, player), out);
    else
        fprintf(out, "%.10g", result_get_number(json_object_get(result, "payoffs"), player));
}

void render_nash(FILE *out, const json_t *result)
{
    if (result_has(result, "equilibria")) {
        render_equilibria(out, result);
        return;
    }
    const bool is_done = render_status(out, result);
    if (!result_has(result, "payoffs"))
        return;
    json_t *payoffs = json_object_get(result, "payoffs");
    const char *method = result_get_text(result, "method");
    const bool falls_short = json_is_false(json_object_get(result, "confirmed"));
    const char *player = NULL;
    const json_t *unused = NULL;
    json_object_foreach(payoffs, player, unused)
        render_strategy(out, result, player);
    if (result_has(result, "value") && json_object_size(payoffs) == 2) {
        render_field(out, "The value for ", result, "player", " is ");
        render_payoff(out, result, result_get_text(result, "player"));
    } else {
        const char *separator = "";
        json_object_foreach(payoffs, player, unused) {
            fprintf(out, "%s%s gets ", separator, player);
            render_payoff(out, result, player);
            separator = ", ";
        }
    }
    fprintf(out, "; the gap is %.3g", result_get_number(result, "gap"));
    if (result_has(result, "exploitability"))
        fprintf(out, " within the classes, and %.3g in the game",
                result_get_number(result, "exploitability"));
    if (text_starts_with(method, "cfr") || text_equal(method, "machines"))
        fprintf(out, " after %.0f iteration%s", result_get_number(result, "iterations"),
                text_plural(result_get_index(result, "iterations")));
    fputs(is_done && falls_short ? ".\nThat is no equilibrium; `nash` by itself finds one.\n"
                                 : ".\n",
          out);
}

static void render_recommendation(FILE *out, const json_t *recommendation)
{
    const char *player = NULL;
    const char *set = NULL;
    const char *separator = "";
    json_t *strategy = NULL;
    json_t *mixture = NULL;
    fprintf(out, "%8.4g%% ", 100 * result_get_number(recommendation, "probability"));
    json_object_foreach(json_object_get(recommendation, "strategy"), player, strategy) {
        fprintf(out, "%s %s:", separator, player);
        separator = ";";
        if (json_object_size(strategy) > SETS_SHOWN / 2) {
            fprintf(out, " moves at %zu sets", json_object_size(strategy));
            continue;
        }
        json_object_foreach(strategy, set, mixture) {
            fprintf(out, " [%s]", set);
            render_mixture(out, mixture, NULL);
        }
    }
    fputc('\n', out);
}

void render_efce(FILE *out, const json_t *result)
{
    const bool done = render_status(out, result);
    const json_t *device = json_object_get(result, "device");
    if (!result_has(result, "welfare")) {
        fputs(done ? "No device over these classes would be obeyed. Try larger ones, or "
                     "deviations=class.\n"
                   : "There is no equilibrium yet.\n",
              out);
        return;
    }
    fputs("The device recommends\n", out);
    for (size_t i = 0; i < json_array_size(device) && i < PROFILES_SHOWN; i++)
        render_recommendation(out, json_array_get(device, i));
    if (json_array_size(device) > PROFILES_SHOWN)
        fprintf(out, "  and %zu more; `export result FILE.json` writes them all\n",
                json_array_size(device) - PROFILES_SHOWN);
    fprintf(out, "Welfare %.10g", result_get_number(result, "welfare"));
    render_payoffs(out, done ? "" : " so far", json_object_get(result, "payoffs"));
}

void render_evaluation(FILE *out, const json_t *result)
{
    const char *player = NULL;
    const json_t *payoff = NULL;
    json_object_foreach(json_object_get(result, "payoffs"), player, payoff) {
        const double gain = result_get_number(json_object_get(result, "gains"), player);
        fprintf(out, "%s gets %.10g", player, json_number_value(payoff));
        if (!result_has(json_object_get(result, "gains"), player))
            fputs("; it forgets, and its best response is not known.\n", out);
        else if (gain > 0)
            fprintf(out, "; a best response would get %.10g.\n", json_number_value(payoff) + gain);
        else
            fputs(", and can do no better.\n", out);
    }
}
