/* The events of a search within a budget, and the sentences that explain them. Each has the whole
 * front, so that a view needs no earlier one. */
#include <string.h>

#include "staircase.h"

enum { NAMES_IN_A_SENTENCE = 12 };

const char *const staircase_event_kinds[] = {"attack", "improvement", "bound", "step", NULL};

struct corner {
    int64_t price, level;
};

/* The corners of the front follow it, and then the fix and the attack, if it has those. */
struct staircase_event {
    struct corner own;
    int64_t lower;
    enum source source;
    int corner_count;
    size_t fix_size, attack_size;
    struct corner corners[];
};

/* An attack on moves is known by the moves that it takes. */
void staircase_emit(struct staircase *self, const char *kind, const struct point *point)
{
    const struct set *attack = point->attack.moves ? point->attack.moves : point->attack.agents;
    const struct staircase_event head = {.own = {point->price, point->attack.total},
                                         .lower = self->lower,
                                         .source = self->source,
                                         .corner_count = self->front.count,
                                         .fix_size = point->fix ? set_bytes(point->fix) : 0,
                                         .attack_size = attack ? set_bytes(attack) : 0};
    struct staircase_event *event =
        run_emit(&self->run, kind,
                 sizeof(head) + head.corner_count * sizeof(struct corner) + head.fix_size +
                     head.attack_size);
    if (!event)
        return;
    *event = head;
    for (int i = 0; i < head.corner_count; i++)
        event->corners[i] =
            (struct corner){self->front.items[i].price, self->front.items[i].attack.total};
    char *sets = (char *)(event->corners + head.corner_count);
    if (point->fix)
        memcpy(sets, point->fix, head.fix_size);
    if (attack)
        memcpy(sets + head.fix_size, attack, head.attack_size);
}

void staircase_emit_bound(struct staircase *self, int64_t level)
{
    staircase_emit(self, "bound", &(struct point){.attack.total = level});
}

void staircase_set_scene(const struct run *run, json_t *scene)
{
    result_put_text(scene, "shows", "budget");
    result_put_number(scene, "budget", ((const struct staircase *)run)->budget);
}

static void write_field(FILE *out, const char *before, const json_t *fields, const char *field)
{
    fputs(before, out);
    result_write_value(out, json_object_get(fields, field));
}

static void describe_bound(FILE *out, const struct staircase *self,
                           const struct staircase_event *event, json_t *fields)
{
    if (event->lower < self->ceiling)
        write_field(out, "no fix that costs less than ", fields, "proven_below");
    else
        fputs("no fix within the budget", out);
    if (event->own.level == LOWEST_LEVEL) {
        fputs(" is allowed", out);
        return;
    }
    result_put(fields, "attack_cost", terms_value(self->attacker->terms, event->own.level));
    write_field(out, " makes the attack cost more than ", fields, "attack_cost");
}

static void describe_point(FILE *out, const struct staircase *self, const char *kind,
                           const struct staircase_event *event, json_t *fields)
{
    static const char *const reasons[] = {
        [SOURCE_NOTHING] = "as things are",
        [SOURCE_EXACT] = "a cheapest that hits the attacks so far",
        [SOURCE_WIDER] = "the last fix with all of its attack",
        [SOURCE_GUESS] = "a guess that hits the attacks so far",
        [SOURCE_FEWER] = "a good fix without a member that is free"};
    const char *sets = (const char *)(event->corners + event->corner_count);
    const struct set *fix = (const struct set *)sets;
    const struct set *attack =
        event->attack_size > 0 ? (const struct set *)(sets + event->fix_size) : NULL;
    result_put(fields, "coalition", result_members(self->fixables, fix));
    result_put(fields, "cost", staircase_price(self, event->own.price));
    result_put(fields, self->attacker->moves ? "attack_moves" : "attack",
               result_members(self->fixables, attack));
    result_put(fields, "attack_cost", terms_value(self->attacker->terms, event->own.level));
    names_write_set(out, self->fixables, fix, NAMES_IN_A_SENTENCE);
    const bool is_trial = text_equal(kind, "attack");
    write_field(out,
                is_trial                   ? " for "
                : text_equal(kind, "step") ? " is proven the best for "
                                           : " is the best so far for ",
                fields, "cost");
    fputs(is_trial ? " leaves " : ": it leaves ", out);
    if (attack && is_trial)
        names_write_set(out, self->fixables, attack, NAMES_IN_A_SENTENCE);
    else
        fputs(attack ? "an attack" : "no attack", out);
    if (attack)
        write_field(out, " at cost ", fields, "attack_cost");
    if (is_trial) {
        result_put_text(fields, "why", reasons[event->source]);
        fprintf(out, " (%s)", reasons[event->source]);
    }
}

void staircase_describe(const struct run *run, const struct event *recorded, json_t *fields)
{
    const struct staircase *self = (const struct staircase *)run;
    const struct staircase_event *event = (const struct staircase_event *)recorded->payload;
    result_put(fields, "proven_below",
               event->lower < self->ceiling ? staircase_price(self, event->lower) : json_null());
    json_t *corners = json_array();
    result_put(fields, "corners", corners);
    for (int i = 0; i < event->corner_count; i++)
        json_array_append_new(
            corners, json_pack("[oo]", staircase_price(self, event->corners[i].price),
                               terms_value(self->attacker->terms, event->corners[i].level)));
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (text_equal(recorded->kind, "bound"))
        describe_bound(out, self, event, fields);
    else
        describe_point(out, self, recorded->kind, event, fields);
    result_put_built(fields, "text", &builder);
}
