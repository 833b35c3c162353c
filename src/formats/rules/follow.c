/* What a specification prescribes (Definitions 8 to 10), with possible actions only. */
#include "playbook.h"

/* One agent's part of a strategy. The value of a deed is its action, and that of a case its rule.
 */
struct follower {
    struct playbook *playbook;
    struct grounder grounder;
    choice_list deeds, cases;
    int references;
    LIST(const struct node *) moves;      /* of each rule */
    struct interner routes, rule_numbers; /* each a route and a node */
    int route;                            /* the references that led here, or 0 for none */
};

static bool follow(struct follower *self, const struct syntax *syntax, const char *name);

static int number_on_route(struct interner *numbers, int route, const struct node *node)
{
    const uintptr_t key[] = {(uintptr_t)route, (uintptr_t)node};
    return interner_add(numbers, key, sizeof(key));
}

static void follow_reference(struct follower *self, const struct node *name)
{
    struct grounder *grounder = &self->grounder;
    const int route = self->route;
    const struct syntax *syntax = playbook_find(self->playbook, name->name, true, grounder->error);
    self->route = 1 + number_on_route(&self->routes, route, name);
    if (!syntax)
        grounder->failed = !node_blame(name, grounder->error);
    else if (self->references++ == PLAYBOOK_MAX_REFERENCES)
        grounder->failed = !node_fail(
            name, grounder->error, "the strategy '%s' is defined in terms of itself", name->name);
    else if (!follow(self, syntax, name->name) && !grounder->failed)
        grounder->failed =
            !node_fail(name, grounder->error, "'%s' is not a strategy for %s", name->name,
                       names_at(&grounder->model->agent_names, grounder->self));
    self->references--;
    self->route = route;
}

/* What a move is to ensure. Its hazards are those of the state after the move. */
struct aim {
    int condition;
    int first_hazard;
    int_list faults; /* for each of its hazards, where a move may lead into that */
};

static struct aim ground_aim(struct grounder *grounder, const struct node *move)
{
    struct aim aim = {.condition = EXPRESSION_TRUE, .first_hazard = grounder->model->hazards.count};
    const int first_guard = grounder->first_guard;
    grounder->first_guard = grounder->guards.count;
    if (move->parts.count > 1)
        aim.condition = ground_term(grounder, node_part(move, 1));
    grounder->first_guard = first_guard;
    while (aim.first_hazard + aim.faults.count < grounder->model->hazards.count)
        LIST_PUSH(aim.faults, EXPRESSION_FALSE);
    return aim;
}

static int ensures(struct grounder *grounder, int action, int condition)
{
    const int holds =
        condition == EXPRESSION_TRUE
            ? condition
            : model_ensures(grounder->model, grounder->self, action, condition, &grounder->budget);
    return ground_spend(grounder, 1) ? holds : EXPRESSION_FALSE;
}

/* Where an action that is `considered` meets the aim. */
static int aim_at(struct grounder *grounder, struct aim *aim, int action, int considered)
{
    struct pool *pool = grounder->pool;
    for (int i = 0; i < aim->faults.count; i++) {
        const int hazard = grounder->model->hazards.items[aim->first_hazard + i].condition;
        const int is_safe = ensures(grounder, action, pool_not(pool, hazard));
        aim->faults.items[i] =
            pool_if(pool, pool_apply(pool, OP_AND, considered, pool_not(pool, is_safe)),
                    EXPRESSION_TRUE, aim->faults.items[i]);
    }
    return pool_apply(pool, OP_AND, considered, ensures(grounder, action, aim->condition));
}

/* The value at fault depends on what the others do, so the message does without it. */
static void settle_hazards(struct model *model, struct aim *aim)
{
    for (int i = 0; i < aim->faults.count; i++) {
        struct hazard *hazard = &model->hazards.items[aim->first_hazard + i];
        hazard->condition = aim->faults.items[i];
        if (hazard->shown < 0)
            continue;
        char *ending = text_format("a value%s", hazard->ending + 1);
        free(hazard->ending);
        hazard->ending = ending;
        hazard->shown = -1;
    }
    free(aim->faults.items);
}

static void follow_move(struct grounder *grounder, const struct node *move, void *context)
{
    struct follower *self = context;
    const struct node *call = node_part(move, 0);
    if (call->kind != NODE_ACTION) {
        follow_reference(self, call);
        return;
    }
    const int rule = number_on_route(&self->rule_numbers, self->route, move);
    if (rule == self->moves.count)
        LIST_PUSH(self->moves, move);
    struct aim aim = ground_aim(grounder, move);
    const int guard = ground_guards(grounder, 0);
    for (struct tuples each =
             tuples_of(grounder, &grounder->theory->verbs.items[call->value], call);
         tuples_next(grounder, &each);) {
        const int action = tuples_action(grounder, &each, grounder->self, (int)call->value);
        if (action < 0)
            continue;
        const int parts[] = {guard, each.guard,
                             grounder->model->agents.items[grounder->self].allowed.items[action]};
        const int applies = aim_at(grounder, &aim, action,
                                   pool_join(grounder->pool, OP_AND, parts, COUNT_OF(parts)));
        LIST_PUSH(self->deeds, (struct choice){applies, action});
        LIST_PUSH(self->cases, (struct choice){applies, rule});
    }
    settle_hazards(grounder->model, &aim);
}

/* Returns whether the strategy says anything of the agent. */
static bool follow(struct follower *self, const struct syntax *syntax, const char *name)
{
    bool found = false;
    EACH_DECLARATION(strategy, *syntax, KEY_STRATEGY) {
        if (!playbook_is_for(self->playbook, strategy, name, self->grounder.self))
            continue;
        if (self->references == 0)
            ground_for(&self->grounder, "strategy", strategy->head);
        ground_statement(&self->grounder, strategy->statement, follow_move, self);
        found = true;
    }
    return found;
}

static char *describe_move(const struct node *move)
{
    const struct node *call = node_part(move, 0);
    struct text_builder builder;
    words_write(text_begin(&builder), call->words, call->first, call->end);
    if (call->words->origin.file || call->first->line > 0)
        fprintf(builder.stream, " on line %d", call->first->line + 1);
    else
        fprintf(builder.stream, " at column %d", call->first->offset + 1);
    return text_end(&builder);
}

static bool follow_for(struct playbook *playbook, const struct syntax *syntax, const char *name,
                       int agent, struct orders *orders, struct error *error)
{
    struct follower self = {.playbook = playbook,
                            .grounder = grounder_begin(playbook->theory, playbook->fork, error)};
    self.grounder.self = agent;
    if (follow(&self, syntax, name) && ground_spend(&self.grounder, 0)) {
        int *conditions = join_by_value(self.grounder.pool, &self.cases, self.rule_numbers.count);
        orders_add(orders, playbook->fork, agent, &self.deeds);
        for (int i = 0; i < self.rule_numbers.count; i++)
            LIST_PUSH(orders->rules,
                      (struct order){agent, conditions[i], describe_move(self.moves.items[i])});
        free(conditions);
    }
    grounder_end(&self.grounder);
    interner_free(&self.routes);
    interner_free(&self.rule_numbers);
    free(self.moves.items);
    free(self.deeds.items);
    free(self.cases.items);
    return !self.grounder.failed;
}

bool playbook_follow(struct playbook *self, const char *name, struct orders *orders,
                     struct error *error)
{
    const struct syntax *syntax = playbook_find(self, name, false, error);
    bool valid = syntax != NULL;
    for (int agent = 0; valid && agent < self->fork->agents.count; agent++)
        valid = follow_for(self, syntax, name, agent, orders, error);
    return valid;
}
