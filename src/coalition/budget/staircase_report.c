/* A search within a budget as a result, and as it is saved. */
#include "staircase.h"

json_t *staircase_price(const struct staircase *self, int64_t grains)
{
    return terms_value(self->prices, grains * self->prices->grain);
}

static void put_attack(const struct staircase *self, const struct attack *attack, json_t *fields)
{
    const struct attacker *attacker = self->attacker;
    result_put(fields, "attack", result_members(attacker->agents, attack->agents));
    result_put(fields, "attack_cost",
               attack->agents ? terms_value(attacker->terms, attack->total) : json_null());
    if (attacker->moves)
        result_put(fields, "attack_moves", result_members(attacker->moves, attack->moves));
}

static void add_step(const struct staircase *self, const struct point *point, json_t *curve)
{
    json_t *step = json_pack("{soso}", "cost", staircase_price(self, point->price), "coalition",
                             result_members(self->fixables, point->fix));
    json_array_append_new(curve, step);
    put_attack(self, &point->attack, step);
    result_put_flag(step, "proven", point == &self->baseline || point->price < self->lower);
}

/* The curve begins with the empty fix even if that is not allowed, or a free one does better. */
void staircase_report(const struct run *run, json_t *result)
{
    const struct staircase *self = (const struct staircase *)run;
    const bool has_fix = self->front.count > 0;
    const struct point *best =
        has_fix ? &self->front.items[self->front.count - 1] : &self->baseline;
    result_put_number(result, "budget", self->budget);
    result_put(result, "coalition", result_members(self->fixables, has_fix ? best->fix : NULL));
    result_put(result, "cost", has_fix ? staircase_price(self, best->price) : json_null());
    put_attack(self, &best->attack, result);
    result_put(result, "proven_below",
               self->lower < self->ceiling ? staircase_price(self, self->lower) : json_null());
    json_t *curve = json_array();
    result_put(result, "curve", curve);
    if (self->baseline.fix)
        add_step(self, &self->baseline, curve);
    for (int i = 0; i < self->front.count; i++)
        if (!set_is_empty(self->front.items[i].fix))
            add_step(self, &self->front.items[i], curve);
    result_put_number(result, "fixes_tried", (double)self->trials);
    json_t *attackers = json_object();
    terms_report_fixed(self->attacker->terms, self->attacker->agents, attackers);
    json_object_del(attackers, "other_requirements");
    if (json_object_size(attackers) > 0)
        json_object_set(result, "attackers", attackers);
    json_decref(attackers);
    if (self->attacker->ops->warn)
        self->attacker->ops->warn(self->attacker, result);
}

static json_t *save_point(const struct staircase *self, const struct point *point)
{
    json_t *saved = json_pack("{sosI}", "fix", result_members(self->fixables, point->fix), "total",
                              (json_int_t)point->attack.total);
    put_attack(self, &point->attack, saved);
    return saved;
}

/* The trial that is under way is not kept, and the hitting sets begin again from the cuts. */
void staircase_save(const struct run *run, json_t *saved)
{
    const struct staircase *self = (const struct staircase *)run;
    result_put(saved, "lower", json_integer(self->lower));
    result_put(saved, "trials", json_integer(self->trials));
    if (self->baseline.fix)
        result_put(saved, "baseline", save_point(self, &self->baseline));
    result_put(saved, "front", json_array());
    for (int i = 0; i < self->front.count; i++)
        json_array_append_new(json_object_get(saved, "front"),
                              save_point(self, &self->front.items[i]));
    result_put(saved, "cuts", json_array());
    for (int i = self->given_cuts; i < self->cuts.count; i++) {
        const struct cut *cut = &self->cuts.items[i];
        json_array_append_new(json_object_get(saved, "cuts"),
                              json_pack("[Ioo]", (json_int_t)cut->level,
                                        result_members(self->fixables, cut->condition),
                                        result_members(self->fixables, cut->core)));
    }
}

/* Each of these returns false if what is saved is damaged. */
static bool restore_point(const struct staircase *self, struct point *point, const json_t *saved)
{
    const struct attacker *attacker = self->attacker;
    struct attack *attack = &point->attack;
    point->tried = -1;
    point->fix = result_to_set(self->fixables, json_object_get(saved, "fix"));
    attack->total = json_integer_value(json_object_get(saved, "total"));
    attack->agents = result_to_set(attacker->agents, json_object_get(saved, "attack"));
    if (attacker->moves)
        attack->moves = result_to_set(attacker->moves, json_object_get(saved, "attack_moves"));
    if (!point->fix)
        return false;
    point->price = terms_wages(self->prices, point->fix);
    if (point->price >= self->ceiling)
        return false;
    if (!attack->agents)
        return attack->total == HITTING_INFINITY && !attack->moves;
    return attack->total > LOWEST_LEVEL && attack->total < HITTING_INFINITY &&
           (attack->moves || !attacker->moves);
}

static bool restore_front(struct staircase *self, const json_t *saved)
{
    for (size_t i = 0; i < json_array_size(saved); i++) {
        LIST_PUSH(self->front, (struct point){0});
        struct point *point = &self->front.items[i];
        if (!restore_point(self, point, json_array_get(saved, i)))
            return false;
        if (i > 0 &&
            (point->price <= point[-1].price || point->attack.total <= point[-1].attack.total))
            return false;
    }
    return true;
}

static bool restore_cuts(struct staircase *self, const json_t *saved)
{
    for (size_t i = 0; i < json_array_size(saved); i++) {
        const json_t *parts = json_array_get(saved, i);
        LIST_PUSH(self->cuts, (struct cut){.level = json_integer_value(json_array_get(parts, 0))});
        struct cut *cut = &self->cuts.items[self->cuts.count - 1];
        cut->condition = result_to_set(self->fixables, json_array_get(parts, 1));
        cut->core = result_to_set(self->fixables, json_array_get(parts, 2));
        if (!cut->condition || !cut->core || set_meets(cut->condition, cut->core))
            return false;
    }
    return true;
}

bool staircase_restore(struct run *run, const json_t *saved)
{
    struct staircase *self = (struct staircase *)run;
    self->lower = json_integer_value(json_object_get(saved, "lower"));
    self->trials = result_get_index(saved, "trials");
    if (self->lower < 0 || self->lower > self->ceiling || self->trials < 0)
        return false;
    if (result_has(saved, "baseline") &&
        !restore_point(self, &self->baseline, json_object_get(saved, "baseline")))
        return false;
    return restore_front(self, json_object_get(saved, "front")) &&
           restore_cuts(self, json_object_get(saved, "cuts"));
}
