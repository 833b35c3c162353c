/* Effects and axioms become one change for each variable. All of them read the state before the
 * step. Two that can happen together with different values are a hazard. */
#include "compiler.h"

void add_effect(struct compiler *self, int variable, int value, const struct node *node)
{
    const struct grounder *grounder = &self->grounder;
    const int guard = ground_guards(grounder, grounder->first_guard);
    if (guard != EXPRESSION_FALSE)
        LIST_PUSH(self->updates[variable].effects,
                  (struct effect){
                      {guard, value}, self->agent, self->action, node, self->draw, self->outcome});
}

static void break_bound(struct grounder *grounder, const struct node *node, int condition)
{
    ground_hazard(
        grounder, node, condition,
        text_copy("this would bring unboundedly many objects into use, which breaks the bound"), -1,
        NULL);
}

static void assign(struct compiler *self, const struct symbol *fluent, const struct tuples *target,
                   int value, const struct node *node)
{
    struct grounder *grounder = &self->grounder;
    if (target->instance < 0) {
        break_bound(
            grounder, node,
            pool_not(grounder->pool, pool_apply(grounder->pool, OP_EQUAL, value,
                                                fluent_initial(grounder, fluent, target->values))));
        return;
    }
    const int variable = fluent->first_variable + (int)target->instance;
    const int fits = ground_member(grounder->pool, value, &fluent->domain);
    if (fits != EXPRESSION_TRUE && fluent->domain.is_open)
        break_bound(grounder, node, pool_not(grounder->pool, fits));
    else if (fits != EXPRESSION_TRUE)
        ground_range_hazard(
            grounder, node, value, &fluent->domain,
            text_format("%s would become ", names_at(&grounder->model->variable_names, variable)));
    add_effect(self, variable, value, node);
}

static void visit_assignment(struct grounder *grounder, const struct node *node, void *context)
{
    const struct node *call = node_part(node, 0);
    const struct symbol *fluent = grounder->theory->symbols.items[call->value];
    struct tuples each = tuples_of(grounder, &fluent->signature, call);
    const int value = ground_term(grounder, node_part(node, 1));
    tuples_require(grounder, &each, call);
    while (tuples_next(grounder, &each)) {
        LIST_PUSH(grounder->guards, each.guard);
        assign(context, fluent, &each, value, node);
        grounder->guards.count--;
    }
}

static void visit_effect(struct grounder *grounder, const struct node *node, void *context)
{
    if (node->kind == NODE_DRAW)
        compile_draw(context, node);
    else
        visit_assignment(grounder, node, context);
}

void compile_effects(struct compiler *self, const struct node *statement)
{
    ground_statement(&self->grounder, statement, visit_effect, self);
}

static void apply_axiom(struct compiler *self, const struct symbol *fluent,
                        const struct tuples *target)
{
    struct grounder *grounder = &self->grounder;
    const struct frame outer =
        frame_enter_values(grounder, target->values, fluent->signature.arity);
    assign(self, fluent, target, ground_term(grounder, fluent->axiom->body), fluent->axiom->body);
    frame_leave(grounder, outer);
}

/* Of neighbours among an action's effects. The outcomes of one draw exclude each other. */
static bool may_clash(const struct effect *a, const struct effect *b)
{
    return a->draw != b->draw || (a->change.value != b->change.value && a->outcome == b->outcome);
}

/* Whether two of the effects can give different values in one step, as far as their actions tell.
 * Those of one action are side by side. */
static bool may_conflict(const struct model *model, const struct update *update)
{
    const struct effect *effects = update->effects.items;
    bool differ = false;
    bool meet = false;
    for (int i = 1; i < update->effects.count; i++) {
        const bool differs = effects[i].change.value != effects[i - 1].change.value;
        const bool is_same_agent = effects[i].agent == effects[i - 1].agent;
        differ |= differs;
        meet |= effects[i].agent == JOINT ||
                (is_same_agent ? effects[i].action == effects[i - 1].action &&
                                     may_clash(&effects[i - 1], &effects[i])
                               : !model->has_turns);
    }
    return differ && meet;
}

static void add_conflicts(struct grounder *grounder, int variable, const struct update *update)
{
    struct pool *pool = grounder->pool;
    choice_list lines = {0};
    for (int i = 0; i < update->effects.count; i++)
        LIST_PUSH(lines, (struct choice){
                             update->effects.items[i].change.guard,
                             pool_constant(pool, update->effects.items[i].node->first->line + 1)});
    const int first_line = choice_merge(pool, lines.items, lines.count).value;
    const struct frame outer = frame_enter(grounder, NULL, 0, false);
    for (int i = 1; i < update->effects.count && !grounder->failed; i++) {
        const struct effect *effect = &update->effects.items[i];
        const int is_overruled =
            pool_not(pool, pool_apply(pool, OP_EQUAL, effect->change.value, update->change.value));
        ground_hazard(grounder, effect->node,
                      pool_apply(pool, OP_AND, effect->change.guard, is_overruled),
                      text_copy("this effect and one on line "), first_line,
                      text_format(" would give %s different values in one step",
                                  names_at(&grounder->model->variable_names, variable)));
    }
    frame_leave(grounder, outer);
    free(lines.items);
}

static void resolve_update(struct compiler *self, int variable)
{
    struct update *update = &self->updates[variable];
    update->resolution = RESOLVING;
    if (update->fluent) {
        struct tuples target = {.instance = variable - update->fluent->first_variable};
        signature_values(&update->fluent->signature, target.instance, target.values);
        apply_axiom(self, update->fluent, &target);
    }
    choice_list changes = {0};
    for (int i = 0; i < update->effects.count; i++)
        LIST_PUSH(changes, update->effects.items[i].change);
    update->change = choice_merge(self->grounder.pool, changes.items, changes.count);
    free(changes.items);
    if (may_conflict(self->grounder.model, update))
        add_conflicts(&self->grounder, variable, update);
    update->resolution = RESOLVED;
}

int compile_successor(void *context, int variable)
{
    struct compiler *self = context;
    struct grounder *grounder = &self->grounder;
    const struct update *update = &self->updates[variable];
    if (update->resolution == RESOLVING && !grounder->failed)
        grounder->failed = !node_fail(update->fluent->axiom->head, grounder->error,
                                      "the next value of %s depends on itself",
                                      names_at(&grounder->model->variable_names, variable));
    grounder->depth += 8;
    if (update->resolution == UNRESOLVED && ground_spend(grounder, 1))
        resolve_update(self, variable);
    grounder->depth -= 8;
    return pool_if(grounder->pool, update->change.guard, update->change.value,
                   model_variable(grounder->model, variable));
}

/* For the objects that no variable is about, an axiom must change nothing. */
static void apply_to_anonymous(struct compiler *self, const struct symbol *fluent)
{
    struct grounder *grounder = &self->grounder;
    struct tuples each = tuples_of(grounder, &fluent->signature, NULL);
    for (int i = 0; i < fluent->signature.arity; i++)
        grounder->anonymous += fluent->signature.domains[i].is_open;
    for (int i = 0; i < fluent->signature.arity; i++)
        each.end[i] += fluent->signature.domains[i].is_open ? grounder->anonymous : 0;
    while (grounder->anonymous > 0 && tuples_next(grounder, &each))
        if (each.instance < 0)
            apply_axiom(self, fluent, &each);
    grounder->anonymous = 0;
}

static void compile_joint_effects(struct compiler *self)
{
    struct grounder *grounder = &self->grounder;
    const struct theory *theory = grounder->theory;
    self->agent = self->action = JOINT;
    EACH_DECLARATION(rule, theory->syntax, KEY_ON) {
        ground_for(grounder, NULL, rule->body);
        const int guard = ground_term(grounder, rule->body);
        LIST_PUSH(grounder->guards, guard);
        if (guard != EXPRESSION_FALSE)
            compile_effects(self, rule->statement);
        grounder->guards.count--;
    }
    compile_states(self);
    if (theory->syntax.alternate) {
        const int turn = names_find(&grounder->model->variable_names, "turn");
        const int later =
            pool_apply(grounder->pool, OP_ADD, model_variable(grounder->model, turn), 1);
        add_effect(self, turn,
                   pool_if(grounder->pool,
                           pool_equals(grounder->pool, later, grounder->model->agents.count), 0,
                           later),
                   NULL);
    }
}

static void resolve_updates(struct compiler *self)
{
    struct grounder *grounder = &self->grounder;
    EACH_DECLARATION(axiom, grounder->theory->syntax, KEY_NEXT) {
        const struct symbol *fluent = theory_find(grounder->theory, axiom->head->name);
        for (int i = 0; i < fluent->initial.count; i++)
            self->updates[fluent->first_variable + i].fluent = fluent;
    }
    EACH_DECLARATION(declaration, grounder->theory->syntax, KEY_FLUENT) {
        const struct symbol *fluent = theory_find(grounder->theory, declaration->head->name);
        ground_for(grounder, "fluent", fluent->axiom ? fluent->axiom->head : declaration->head);
        for (int i = 0; fluent->first_variable >= 0 && i < fluent->initial.count; i++)
            compile_successor(self, fluent->first_variable + i);
        if (fluent->axiom)
            apply_to_anonymous(self, fluent);
    }
    for (int variable = 0; variable < self->update_count; variable++)
        compile_successor(self, variable);
}

/* Nothing happens in a step that is forbidden, or after the end, and so nothing goes wrong. The
 * only blocks so far are those that keep last actions. */
void compile_dynamics(struct compiler *self)
{
    struct grounder *grounder = &self->grounder;
    struct model *model = grounder->model;
    const int first_joint = model->hazards.count;
    compile_joint_effects(self);
    resolve_updates(self);
    const int end = model->hazards.count;
    model->forbidden = compile_conditions(grounder, KEY_FORBID, OP_OR);
    const int moves = pool_not(grounder->pool, model_stands_still(model));
    for (int i = 0; i < end; i++) {
        int *condition = &model->hazards.items[i].condition;
        if (i >= first_joint || pool_at(grounder->pool, *condition)->acts)
            *condition = pool_apply(grounder->pool, OP_AND, *condition, moves);
    }
    for (int i = 0; i < model->blocks.count; i++)
        model->blocks.items[i].lines.items[0].guard = moves;
    for (int variable = 0; variable < self->update_count; variable++) {
        const struct update *update = &self->updates[variable];
        const struct choice change = update->change;
        const bool is_joint = change.guard != EXPRESSION_FALSE &&
                              update->effects.items[update->effects.count - 1].agent == JOINT;
        const int happens = is_joint ? moves : pool_not(grounder->pool, model->forbidden);
        if (change.guard != EXPRESSION_FALSE)
            add_change(model, variable,
                       (struct choice){pool_apply(grounder->pool, OP_AND, change.guard, happens),
                                       change.value});
    }
}
