/* The run of `verify`. Each case is a question to the logic: whether the goal is sure, once the
 * agents are held to their strategies. The steps of the first counterexample come last, so that
 * `back` leads into them. */
#include <assert.h>
#include <math.h>

#include "entente/base/guard.h"
#include "entente/formats/rules.h"
#include "entente/solve/commitment.h"

enum { MOST_CASES = 10000 };

struct verifier {
    struct run run;
    struct verification request;
    text_list copies; /* of its texts */
    long case_count;
    struct run *inner; /* of the case in hand */
    long relayed;      /* of its events */
    json_t *parameters, *notes;
    json_t *cases;
    json_t *answer; /* of the first case that fails, or else of the last */
    json_t *fault;
    json_t *untold; /* the events of the counterexample */
};

static bool has_ranges(const struct verifier *self)
{
    return self->request.ranges.values.count > 0;
}

static struct game *game_of_case(const struct verifier *self, struct error *error)
{
    const struct verification *request = &self->request;
    if (!has_ranges(self))
        return game_keep(request->base);
    json_t *given = grid_at(&request->ranges, (long long)json_array_size(self->cases));
    json_object_update_missing(given, request->parameters);
    struct model *model = rules_read(request->text, request->path, given, error);
    if (!model && !watchdog_poll()) {
        struct text_builder builder;
        fputs("That is with ", text_begin(&builder));
        write_values(builder.stream, given);
        fputs(".\n", builder.stream);
        error->note = text_end(&builder);
    }
    json_decref(given);
    return model ? &model->game : NULL;
}

static bool open_case(struct verifier *self, struct error *error)
{
    const struct verification *request = &self->request;
    struct game *base = game_of_case(self, error);
    if (!base)
        return false;
    struct model *fork = fork_committed(base, &request->commitments, self->notes, error);
    game_release(base);
    if (!fork)
        return false;
    /* The goal is read before the fork is finished, since it may need last actions to be kept. */
    struct sentence *goal =
        request->offset < 0
            ? model_read_goal(fork, request->goal, error)
            : sentence_read_goal(fork, &request->place, request->offset, request->end, error);
    if (!goal) {
        game_release(&fork->game);
        return false;
    }
    DISCARD(json_decref, self->parameters);
    self->parameters = rules_parameters(fork);
    struct space_cache *spaces = space_cache_of_fork(fork, error);
    if (!spaces) {
        sentence_free(goal);
        return false;
    }
    struct logic_options options = logic_options_for(request->engine, request->information);
    options.omits_blocks = true;
    self->inner = holds_start(spaces, goal, 0, &options,
                              result_has(self->answer, "counterexample") ? SHOW_NOTHING
                                                                         : SHOW_COUNTEREXAMPLES);
    run_prepare(self->inner, SIZE_MAX);
    space_cache_release(spaces);
    return true;
}

static void keep_play(struct verifier *self)
{
    for (long i = 1; i <= run_event_count(self->inner); i++) {
        json_t *event = run_event(self->inner, i);
        if (result_has(event, "values"))
            json_array_append(self->untold, event);
        json_decref(event);
    }
}

/* A case that is the only one tells how it is decided. Of many, each tells only its verdict. */
static void relay_progress(struct verifier *self)
{
    while (!has_ranges(self) && self->relayed < run_event_count(self->inner)) {
        const char *kind = run_event_kind(self->inner, ++self->relayed);
        if (text_equal(kind, "reach") || text_equal(kind, "subformula") ||
            text_equal(kind, "attempt"))
            run_tell(&self->run, kind, run_event(self->inner, self->relayed));
    }
}

static void tell_case(struct verifier *self, json_t *row)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    write_values(out, self->parameters);
    fprintf(out, "%s%s on %s states", json_object_size(self->parameters) ? ": " : "",
            result_get_flag(row, "holds") ? "holds" : "fails", result_get_text(row, "states"));
    char *text = text_end(&builder);
    json_t *fields = json_copy(row);
    result_put_text(fields, "text", text);
    run_tell(&self->run, "verdict", fields);
    free(text);
}

static void close_case(struct verifier *self)
{
    json_t *answer = json_pack("{sO}", "parameters", self->parameters);
    run_report(self->inner, answer);
    json_t *row =
        json_pack("{sOsOsO}", "parameters", self->parameters, "holds",
                  json_object_get(answer, "holds"), "states", json_object_get(answer, "states"));
    if (result_has(answer, "failure") || !json_is_false(json_object_get(self->answer, "holds"))) {
        json_decref(self->answer);
        self->answer = json_incref(answer);
        keep_play(self);
    }
    if (!result_has(answer, "failure"))
        tell_case(self, row);
    json_array_append_new(self->cases, row);
    json_decref(answer);
    run_free(self->inner);
    self->inner = NULL;
}

static void advance_case(struct verifier *self)
{
    const bool is_decided = self->inner->type->step(self->inner);
    relay_progress(self);
    if (is_decided)
        close_case(self);
}

static bool step(struct run *run)
{
    struct verifier *self = (struct verifier *)run;
    struct error error = {0};
    if (self->inner)
        advance_case(self);
    else if (!open_case(self, &error) && !watchdog_poll())
        self->fault = result_error(&error);
    error_clear(&error);
    const bool done = (long)json_array_size(self->cases) == self->case_count;
    for (size_t i = 0; done && i < json_array_size(self->untold); i++)
        run_tell(run, result_has(json_array_get(self->untold, i), "step") ? "move" : "state",
                 json_copy(json_array_get(self->untold, i)));
    return done || self->fault || result_has(self->answer, "failure");
}

static void report(const struct run *run, json_t *result)
{
    const struct verifier *self = (const struct verifier *)run;
    const commitment_list *commitments = &self->request.commitments;
    const commitment_list earlier = {.items = commitments->items, .count = commitments->count - 1};
    int failed = 0;
    for (size_t i = 0; i < json_array_size(self->cases); i++)
        failed += !result_get_flag(json_array_get(self->cases, i), "holds");
    json_object_update(result, self->answer);
    json_object_set(result, "fault",
                    self->fault ? self->fault : json_object_get(self->answer, "fault"));
    result_put(result, "strategies", result_texts(&commitments->items[earlier.count]->names));
    if (earlier.count > 0)
        result_put(result, "committed", commitments_names(&earlier));
    json_object_update(result, self->notes);
    if (!failed || has_ranges(self))
        json_object_del(result, "warning");
    result_put(result, "holds", failed ? json_false() : run->finished ? json_true() : json_null());
    if (!has_ranges(self))
        return;
    result_put(result, "cases", json_copy(self->cases));
    result_put_number(result, "checked", (double)json_array_size(self->cases));
    result_put_number(result, "failed", failed);
    result_put(
        result, "scope",
        json_sprintf("only %s checked; nothing follows for other values of the parameters",
                     json_array_size(self->cases) == 1 ? "this case was" : "these cases were"));
}

static void set_scene(const struct run *run, json_t *scene)
{
    (void)run;
    result_put_text(scene, "shows", "evidence");
}

static void free_verifier(struct run *run)
{
    struct verifier *self = (struct verifier *)run;
    json_t *const values[] = {self->request.parameters,
                              self->parameters,
                              self->notes,
                              self->cases,
                              self->answer,
                              self->fault,
                              self->untold};
    for (int i = 0; i < COUNT_OF(values); i++)
        json_decref(values[i]);
    run_free(self->inner);
    grid_free(&self->request.ranges);
    commitments_clear(&self->request.commitments);
    game_release(self->request.base);
    text_list_clear(&self->copies);
    free(self);
}

struct run *verification_start(struct verification request, struct error *error)
{
    static const char *const kinds[] = {"reach", "subformula", "attempt", "verdict",
                                        "state", "move",       NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report,
                                         .free = free_verifier,
                                         .set_scene = set_scene};
    assert(request.commitments.count > 0);
    struct verifier *self = memory_new(1, sizeof(*self));
    *self = (struct verifier){.run = {.type = &type},
                              .request = request,
                              .case_count = (long)fmin(grid_size(&request.ranges), MOST_CASES + 1),
                              .notes = json_object(),
                              .cases = json_array(),
                              .untold = json_array()};
    struct verification *own = &self->request;
    game_keep(own->base);
    json_incref(own->parameters);
    if (!has_ranges(self))
        own->text = NULL;
    const char **texts[] = {&own->text,       &own->path, &own->place.file,
                            &own->place.text, &own->goal, &own->engine};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        LIST_PUSH(self->copies, *texts[i] ? text_copy(*texts[i]) : NULL);
        *texts[i] = self->copies.items[i];
    }
    if (self->case_count > MOST_CASES)
        error_set(error, "verify takes at most 10,000 cases");
    else if (open_case(self, error))
        return &self->run;
    free_verifier(&self->run);
    return NULL;
}
