/* The events of a model checker, for any run that drives one. */
#include "model_checker.h"

static void tell_subformula(const struct model_checker *checker, struct run *run,
                            const json_t *states)
{
    const struct clause *clause = sentence_at(checker->sentence, checker->latest);
    if (!checker->is_ready || clause->end == 0 || run->trace_limit == 0 ||
        checker->method >= BY_HISTORY_TREE)
        return;
    const int mark = space_mark(checker->space);
    const region value = checker->values[checker->latest];
    json_t *count = region_count(
        checker->space,
        clause->is_dual ? region_minus(checker->space, checker->universe, value) : value);
    json_t *claim = describe_claim(checker->sentence, checker->latest, !clause->is_dual);
    run_say(run, "subformula", json_pack("{sO}", "states", count), "%s in %s of %s states",
            json_string_value(claim), json_string_value(count), json_string_value(states));
    json_decref(claim);
    json_decref(count);
    space_release(checker->space, mark);
}

void model_checker_tell_step(const struct model_checker *checker, struct run *run, json_t **states)
{
    if (checker->space && !*states) {
        *states = region_count(checker->space, checker->space->all);
        const char *count = json_string_value(*states);
        run_say(run, "reach", json_pack("{sO}", "states", *states),
                "%s state%s can be reached (%s engine)", count, text_equal(count, "1") ? "" : "s",
                model_checker_engine(checker));
    }
    if (checker->news)
        run_tell(run, "attempt", json_incref(checker->news));
    if (checker->latest >= 0)
        tell_subformula(checker, run, *states);
}
