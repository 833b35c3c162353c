/* How a run enters the session, and what it reports when it stops. */
#include "entente/base/guard.h"
#include "findings.h"
#include "listings.h"
#include "run_object.h"

/* After `seek` and `why`, `trace` is still that of the search. Under `start`, any run is the one
 * that the user means. */
static bool stands_aside(const struct run_object *self)
{
    return self->run->type->is_aside && !self->watched;
}

/* A run that has ended stays for `trace` until another begins, unless the user named it. */
static void drop_ended_runs(struct session *session)
{
    for (int i = session->work.objects.count - 1; i >= 0; i--) {
        struct object *object = session->work.objects.items[i];
        const struct run_object *old =
            object->kind == &run_kind ? (struct run_object *)object : NULL;
        if (old && !old->kept && run_at_end(old->run))
            session_drop(session, object);
    }
}

void call_add_run(const struct call *call, struct run_object *self)
{
    struct session *session = call->session;
    if (!stands_aside(self))
        drop_ended_runs(session);
    char *hint = text_format("run%d", ++session->work.runs_made);
    session_add(session, &self->object, self->kept ? call->name : NULL, hint);
    free(hint);
}

void call_report_stop(struct call *call, enum stop stop, const char *status)
{
    const bool limited = stop != STOP_NONE && stop != STOP_INTERRUPT;
    result_put_text(call->result, "status", limited ? "limit" : status);
    if (stop)
        result_put_text(call->result, "reason", watchdog_reason());
    if (limited)
        call->outcome = OUTCOME_LIMIT;
}

enum stop call_advance(struct call *call, struct run *run, long count, const char *kind)
{
    const long from = run->position;
    enum stop stop = STOP_NONE;
    if (!call->replay && count == 0)
        stop = run_finish(run, call->session->swept ? 1 : call_job_count(call));
    else if (!call->replay)
        stop = run_advance(run, count, kind);
    else if (call->replay->events > 0)
        stop = run_advance(run, call->replay->events, NULL);
    call->steps = run->position - from;
    if (!call->replay || stop || run_at_end(run))
        return stop;
    /* A replay stops where the original was stopped, and for the same reason. */
    return call->replay->at_limit ? STOP_TIME : STOP_INTERRUPT;
}

static bool report(struct call *call, struct run_object *self, enum stop stop)
{
    call_report_stop(call, stop, run_object_status(self));
    if (stop && call->replay && !watchdog_poll())
        result_put_text(call->result, "reason", "the replay ends here");
    run_report(self->run, call->result);
    if (run_object_is_outdated(self, call->session))
        result_put_text(call->result, "warning",
                        "this is for the game, goal and costs as they were when the run began");
    const bool concluded = self->command->conclude ? self->command->conclude(call, self)
                                                   : conclude_or_fail(call, self);
    DISCARD(json_decref, self->run->product);
    /* A sweep prints nothing, and with no memory left the answer must not be put at risk. */
    if (concluded && !call->session->swept && stop != STOP_MEMORY)
        report_listings(self->subject, call->result);
    struct object *subject = session_find(call->session, self->subject->name);
    if (concluded && subject && subject->kind == self->subject->kind &&
        !run_object_is_outdated(self, call->session))
        findings_note(subject, topic_of(self->command->name, call->result), self->options,
                      call->result);
    return concluded;
}

/* A run that ran out of room cannot go on, and is dropped. */
bool call_report_run(struct call *call, struct run_object *self, enum stop stop)
{
    const bool concluded = report(call, self, stop);
    call->cut_short |= stop == STOP_INTERRUPT || stop == STOP_TIME;
    if (stop == STOP_MEMORY || stop == STOP_SIZE) {
        session_drop(call->session, &self->object);
        session_shed(call->session);
    } else if (!run_at_end(self->run)) {
        result_put_text(call->result, "run", self->object.name);
    } else if (!self->kept && stands_aside(self)) {
        session_drop(call->session, &self->object);
    }
    return concluded;
}

static void free_object(void *object)
{
    object_free(object);
}

/* A run that stands aside joins the session only if it is stopped. */
bool call_run(struct call *call)
{
    struct run_object *self = run_object_begin(call, NULL);
    if (!self)
        return false;
    if (!stands_aside(self))
        call_add_run(call, self);
    else
        guard_hold(free_object, self);
    const enum stop stop = call_advance(call, self->run, 0, NULL);
    guard_let_go(self);
    if (stands_aside(self) && !stop) {
        const bool concluded = report(call, self, stop);
        object_free(&self->object);
        return concluded;
    }
    if (stands_aside(self))
        call_add_run(call, self);
    return call_report_run(call, self, stop);
}

bool call_note_name(struct call *call, const struct kind *kind)
{
    const char *name = call->watched ? NULL : call->name;
    if (!session_may_name(call->session, name, kind, call->error))
        return false;
    if (!call->memo)
        call->memo = json_pack("{so}", "name", result_text(name));
    return true;
}

const char *call_memo_name(const struct call *call, const json_t *memo, const struct kind *kind)
{
    const char *name = json_string_value(json_object_get(memo, "name"));
    const struct object *namesake = name ? session_find(call->session, name) : NULL;
    return !namesake || namesake->kind == kind ? name : NULL;
}

bool conclude_or_fail(struct call *call, struct run_object *self)
{
    (void)self;
    /* An oracle can stop its search only through the watchdog, but this is no limit. */
    if (result_has(call->result, "failure"))
        call->outcome = OUTCOME_FAILURE;
    if (result_has(call->result, "fault"))
        return result_to_error(json_object_get(call->result, "fault"), call->error);
    if (result_has(call->result, "failure"))
        return error_set(call->error, "%s", result_get_text(call->result, "failure"));
    return true;
}
