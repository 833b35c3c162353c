/* What all plays share. The list of decisions is the play, and the rules' own state only follows
 * from it: to take a move back, to reopen a session, and to recover from work that was stopped or
 * abandoned are all done by restarting the rules and replaying that list. */
#include "entente/base/play.h"

#include <assert.h>
#include <limits.h>

#include "entente/base/guard.h"
#include "entente/base/watchdog.h"

enum { MOST_REPLIES = 200 }; /* in moves or steps, where a play can be endless */

void play_free(struct play *play)
{
    if (!play)
        return;
    json_decref(play->start);
    json_decref(play->report);
    free(play->choices.items);
    free(play->decisions.items);
    play->ops->free(play);
}

bool play_is_users_turn(const struct play *play)
{
    if (play->decider == PLAY_OVER || (play->ops->is_concurrent && play->choices.count == 1))
        return false;
    if (play->decider == PLAY_TEAM)
        return play->control.team;
    if (play->decider < 0)
        return play->decider == PLAY_START ? play->control.start : play->control.outcomes;
    return play->control.agents && set_has(play->control.agents, play->decider);
}

/* One who only watches a game of turns steps back through every move. */
static bool counts_for_undo(const struct play *play)
{
    const struct play_control *control = &play->control;
    const bool watches =
        !control->outcomes && !control->team && (!control->agents || set_is_empty(control->agents));
    return play_is_users_turn(play) || (watches && !play->ops->is_concurrent);
}

static bool is_legal(const struct play *play, int choice)
{
    for (int i = 0; i < play->choices.count; i++)
        if (play->choices.items[i] == choice)
            return !play->ops->objection || !play->ops->objection(play, choice);
    return false;
}

/* A stored play may go on with a move that the rules no longer allow. It is cut off there. */
static void replay(struct play *play)
{
    int done = 0;
    play->is_in_step = false;
    play->ops->restart(play);
    for (; done < play->committed && !watchdog_poll(); done++) {
        struct play_decision *decision = &play->decisions.items[done];
        if (!is_legal(play, decision->choice))
            break;
        decision->is_users |= counts_for_undo(play);
        play->ops->decide(play, decision->choice);
    }
    if (watchdog_poll())
        return;
    play->decisions.count = play->committed = done;
    play->is_in_step = true;
}

bool play_prepare(struct play *play)
{
    if (!play->is_solved) {
        play->is_in_step = false;
        play->is_solved = !play->ops->solve || play->ops->solve(play);
        return false;
    }
    if (!play->is_in_step || play->decisions.count > play->committed)
        replay(play);
    return play->is_in_step;
}

void play_decide(struct play *play, int choice, bool by_hand)
{
    assert(play->is_in_step && is_legal(play, choice));
    LIST_PUSH(play->decisions, (struct play_decision){
                                   .choice = choice, .is_users = by_hand || counts_for_undo(play)});
    play->is_in_step = false;
    play->ops->decide(play, choice);
    play->is_in_step = !watchdog_poll();
}

static int reply_of(const struct play *play)
{
    return (play->ops->reply ? play->ops->reply : play->ops->advise)(play);
}

bool play_is_stuck(const struct play *play)
{
    return play->decider != PLAY_OVER && !play_is_users_turn(play) && reply_of(play) < 0;
}

void play_reply(struct play *play)
{
    const int from = play->length;
    while (play->is_in_step && play->decider != PLAY_OVER && !play_is_users_turn(play)) {
        if (play->ops->repeats_since &&
            (play->length - from >= MOST_REPLIES || play->ops->repeats_since(play, from)))
            return;
        const int choice = reply_of(play);
        if (choice < 0 || watchdog_poll())
            return;
        play_decide(play, choice, false);
    }
}

bool play_commit(struct play *play)
{
    if (watchdog_poll())
        return false;
    assert(play->is_in_step);
    json_t *report = json_object();
    play->ops->report(play, report);
    if (watchdog_poll()) {
        json_decref(report);
        return false;
    }
    json_decref(play->report);
    play->report = report;
    play->committed = play->decisions.count;
    return true;
}

bool play_undo(struct play *play, long count)
{
    int kept = -1;
    for (int i = play->committed - 1; i >= 0 && count > 0; i--) {
        if (play->decisions.items[i].is_users) {
            kept = i;
            count--;
        }
    }
    if (kept < 0)
        return false;
    play->committed = kept;
    DISCARD(json_decref, play->report);
    return true;
}

json_t *play_describe_choices(const struct play *play)
{
    json_t *choices = json_array();
    for (int i = 0; i < play->choices.count; i++) {
        char *name = play->ops->name(play, play->choices.items[i]);
        json_array_append_new(choices, json_pack("{so}", "move", result_text(name)));
        free(name);
    }
    return choices;
}

void play_number_choices(struct play *play, int count)
{
    play->choices.count = 0;
    for (int i = 0; i < count; i++)
        LIST_PUSH(play->choices, i);
}

int play_find_choice(const struct play *play, const char *word, struct error *error)
{
    const int count = play->choices.count;
    text_list names = {0};
    int found = -1;
    for (int i = 0; i < count && found < 0; i++) {
        LIST_PUSH(names, play->ops->name(play, play->choices.items[i]));
        found = text_equal(word, names.items[i]) ? i : -1;
    }
    double number = 0;
    if (found < 0 && text_to_number(word, &number) && number >= 1 && number <= count &&
        number == (int)number)
        found = (int)number - 1;
    if (found < 0) {
        struct near_miss miss = {.word = word};
        for (int i = 0; i < names.count; i++)
            near_miss_consider(&miss, names.items[i]);
        if (play->decider == PLAY_TEAM)
            error_set(error, "'%s' is not applicable here; %d action%s", word, count,
                      count == 1 ? " is" : "s are");
        else if (play->decider < 0)
            error_set(error, "'%s' is not one of the %d choices of the %s", word, count,
                      play->decider == PLAY_START ? "start" : "outcome");
        else
            error_set(error, "'%s' is not a legal move of %s; there %s %d", word,
                      names_at(play->agents, play->decider), count == 1 ? "is" : "are", count);
        error_suggest(error, &miss);
    }
    text_list_clear(&names);
    return found < 0 ? -1 : play->choices.items[found];
}

json_t *play_scene(const struct play *play)
{
    if (play->ops->scene && play->is_in_step)
        return play->ops->scene(play);
    /* The `play` view can say that there is nothing to show yet. */
    const bool has_facts = play->report && !play->ops->scene;
    json_t *facts = json_pack("{ss}", "shows", has_facts ? play->ops->view : "play");
    if (has_facts)
        json_object_update(facts, play->report);
    return facts;
}

/* Whether a report has a place for who wins, which takes a solver to fill. */
static bool has_outlook(const json_t *report)
{
    return json_object_get(report, "winning") != NULL;
}

void play_save(const struct play *play, json_t *saved)
{
    json_t *decisions = json_array();
    json_t *users = json_array();
    for (int i = 0; i < play->committed; i++) {
        json_array_append_new(decisions, json_integer(play->decisions.items[i].choice));
        if (play->decisions.items[i].is_users)
            json_array_append_new(users, json_integer(i));
    }
    result_put(saved, "decisions", decisions);
    result_put(saved, "users", users);
    json_object_set(saved, "start", play->start);
    if (play->ops->is_concurrent || has_outlook(play->report))
        json_object_set(saved, "report", play->report);
}

bool play_restore(struct play *play, const json_t *saved)
{
    const json_t *decisions = json_object_get(saved, "decisions");
    const json_t *users = json_object_get(saved, "users");
    const int count = (int)json_array_size(decisions);
    for (int i = 0; i < count; i++) {
        const long choice = result_index(json_array_get(decisions, i));
        LIST_PUSH(play->decisions,
                  (struct play_decision){.choice = choice <= INT_MAX ? (int)choice : -1});
    }
    for (size_t i = 0; i < json_array_size(users); i++) {
        const long place = result_index(json_array_get(users, i));
        if (place >= 0 && place < count)
            play->decisions.items[place].is_users = true;
    }
    play->committed = count;
    play->start = json_deep_copy(json_object_get(saved, "start"));
    if (play->ops->is_concurrent) {
        play->report = json_deep_copy(json_object_get(saved, "report"));
        return true;
    }
    replay(play);
    if (!play_commit(play) || play->committed < count)
        return false;
    /* Solving could take any time, so the outlook is the one that was saved, if any was. */
    const json_t *report = json_object_get(saved, "report");
    if (has_outlook(play->report) && has_outlook(report)) {
        json_t *copy = json_deep_copy(report);
        json_decref(play->report);
        play->report = copy;
    }
    return true;
}
