/* An inductive certificate, from the fixpoints of ATL (Alur, Henzinger and Kupferman, 2002).
 *
 * A goal is won on a fixpoint of W = met or (safe and CPre(W)): the least to reach something, the
 * greatest to stay safe. It is iterated once for the answer, and once for all coalitions together.
 * The side that must make progress gets each approximation as a layer, and the other only the
 * fixpoint, as an invariant. */
#include "induction.h"

#include "entente/game/diagram_space.h"
#include "entente/solve/logic.h"

enum side { ANSWER, FAMILY, SIDE_COUNT };

struct induction {
    const struct model_claim *claim;
    struct proof_form form;
    enum side winning; /* the other side is shown to lose */
    struct model_checker *checker;
    struct space *space; /* NULL until it is explored */
    enum side side;
    region won; /* the latest approximation */
    json_t *regions[SIDE_COUNT];
    size_t size;
};

struct induction *induction_new(const struct claim *claim)
{
    struct space_cache *spaces = space_cache_new(claim->of_model.model);
    struct induction *self = memory_new(1, sizeof(*self));
    *self = (struct induction){
        .claim = &claim->of_model,
        .form = claim_form(claim),
        .winning = claim->is_block ? FAMILY : ANSWER,
        .checker = model_checker_new(
            spaces, &(struct logic_options){.engine = "symbolic", .memory = MEMORY_PERFECT}),
        .regions = {json_array(), json_array()}};
    space_cache_release(spaces);
    return self;
}

void induction_free(struct induction *self)
{
    if (!self)
        return;
    region_store(self->space, &self->won, REGION_EMPTY);
    model_checker_free(self->checker);
    json_decref(self->regions[ANSWER]);
    json_decref(self->regions[FAMILY]);
    free(self);
}

static void begin_side(struct induction *self, enum side side)
{
    self->side = side;
    region_store(self->space, &self->won, self->claim->is_safety ? self->space->all : REGION_EMPTY);
}

static void iterate(struct induction *self, const move_order *order)
{
    struct space *space = self->space;
    const region forced = region_and(space, region_where(space, self->claim->safe),
                                     model_checker_can_force(self->checker, order, self->won));
    const region next = region_or(space, region_where(space, self->claim->met), forced);
    const region own = self->side == self->winning ? next : region_minus(space, space->all, next);
    if (watchdog_poll())
        return;
    const bool is_fixpoint = next == self->won;
    const bool has_layers = self->claim->is_safety == (self->side != self->winning);
    if (has_layers ? !is_fixpoint : is_fixpoint) {
        json_t *diagram = dd_to_json(own);
        self->size += json_array_size(diagram);
        json_array_append_new(self->regions[self->side], diagram);
    }
    if (is_fixpoint)
        begin_side(self, self->side + 1);
    else
        region_store(space, &self->won, next);
}

static json_t *write_bits(const struct names *names, const int_list *bits)
{
    json_t *object = json_object();
    for (int i = 0; i < names_count(names); i++)
        result_put(object, names_at(names, i), result_integers(bits[i].items, bits[i].count));
    return object;
}

static json_t *write_layout(const struct model *model, const struct layout *layout)
{
    json_t *hired = json_object();
    for (int agent = 0; agent < model->agents.count; agent++)
        result_put_number(hired, names_at(&model->agent_names, agent), layout->hired[agent]);
    return json_pack(
        "{sososo}", "variables", write_bits(&model->variable_names, layout->bits), "actions",
        write_bits(&model->agent_names, layout->bits + model->variables.count), "hired", hired);
}

bool induction_step(struct induction *self, const struct set *players, json_t *proof)
{
    const struct model *model = self->claim->model;
    if (!self->space) {
        if (!model_checker_step(self->checker))
            return false;
        if (model_checker_failure(self->checker)) {
            watchdog_refuse(model_checker_failure(self->checker));
            return false;
        }
        self->space = model_checker_space(self->checker);
        begin_side(self, players ? ANSWER : FAMILY);
    }
    if (self->size > PROOF_MOST_NUMBERS) {
        watchdog_refuse(PROOF_TOO_LARGE);
        return false;
    }
    if (self->side < SIDE_COUNT) {
        move_order order =
            self->side == ANSWER ? move_order_of(model, players) : move_order_of_hired(model);
        const int mark = space_mark(self->space);
        iterate(self, &order);
        space_release(self->space, mark);
        move_order_free(&order);
        return false;
    }
    result_put(proof, "layout", write_layout(model, diagram_space_layout(self->space)));
    result_put(proof, "states", dd_to_json(self->space->all));
    if (players)
        json_object_set(proof, self->form.region, self->regions[ANSWER]);
    json_object_set(proof, self->form.family, self->regions[FAMILY]);
    return true;
}
