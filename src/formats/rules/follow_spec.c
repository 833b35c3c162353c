/* What a specification prescribes (Definitions 8 to 10), with possible actions only. */
#include "spec_library.h"

/* One agent's part of a strategy. A choice in `actions` has an action as its value, and one in
 * `cases` a rule.
 */
struct follower {
    struct spec_library *library;
    struct grounder grounder;
    choice_list actions, cases;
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
    const struct syntax *syntax =
        spec_library_find(self->library, name->name, true, grounder->error);
    self->route = 1 + number_on_route(&self->routes, route, name);
    if (!syntax)
        grounder->failed = !node_blame(name, grounder->error);
    else if (self->references++ == SPEC_MAX_REFERENCES)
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
struct postcondition {
    int condition;
    int first_hazard;
    int_list faults; /* for each of its hazards, where a move may lead into that */
};

static struct postcondition ground_postcondition(struct grounder *grounder, const struct node *move)
{
    struct postcondition post = {.condition = EXPRESSION_TRUE,
                                 .first_hazard = grounder->model->hazards.count};
    const int first_guard = grounder->first_guard;
    grounder->first_guard = grounder->guards.count;
    if (move->parts.count > 1)
        post.condition = ground_term(grounder, node_part(move, 1));
    grounder->first_guard = first_guard;
    while (post.first_hazard + post.faults.count < grounder->model->hazards.count)
        LIST_PUSH(post.faults, EXPRESSION_FALSE);
    return post;
}

static int ensures(struct grounder *grounder, int action, int condition)
{
    const int holds =
        condition == EXPRESSION_TRUE
            ? condition
            : model_ensures(grounder->model, grounder->self, action, condition, &grounder->budget);
    return ground_spend(grounder, 1) ? holds : EXPRESSION_FALSE;
}

/* Where an action that is `considered` meets the postcondition. */
static int meets(struct grounder *grounder, struct postcondition *post, int action, int considered)
{
    struct pool *pool = grounder->pool;
    for (int i = 0; i < post->faults.count; i++) {
        const int hazard = grounder->model->hazards.items[post->first_hazard + i].condition;
        const int is_safe = ensures(grounder, action, pool_not(pool, hazard));
        post->faults.items[i] =
            pool_if(pool, pool_apply(pool, OP_AND, considered, pool_not(pool, is_safe)),
                    EXPRESSION_TRUE, post->faults.items[i]);
    }
    return pool_apply(pool, OP_AND, considered, ensures(grounder, action, post->condition));
}

/* The value at fault depends on what the others do, so the message does without it. */
static void settle_hazards(struct model *model, struct postcondition *post)
{
    for (int i = 0; i < post->faults.count; i++) {
        struct hazard *hazard = &model->hazards.items[post->first_hazard + i];
        hazard->condition = post->faults.items[i];
        if (hazard->shown < 0)
            continue;
        char *ending = text_format("a value%s", hazard->ending + 1);
        free(hazard->ending);
        hazard->ending = ending;
        hazard->shown = -1;
    }
    free(post->faults.items);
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
    struct postcondition post = ground_postcondition(grounder, move);
    const int guard = ground_guards(grounder, 0);
    for (struct tuples each =
             tuples_of(grounder, &grounder->theory->schemas.items[call->value], call);
         tuples_next(grounder, &each);) {
        const int action = tuples_action(grounder, &each, grounder->self, (int)call->value);
        if (action < 0)
            continue;
        const int parts[] = {guard, each.guard,
                             grounder->model->agents.items[grounder->self].allowed.items[action]};
        const int applies = meets(grounder, &post, action,
                                  pool_join(grounder->pool, OP_AND, parts, COUNT_OF(parts)));
        LIST_PUSH(self->actions, (struct choice){applies, action});
        LIST_PUSH(self->cases, (struct choice){applies, rule});
    }
    settle_hazards(grounder->model, &post);
}

/* Returns whether the strategy says anything of the agent. */
static bool follow(struct follower *self, const struct syntax *syntax, const char *name)
{
    bool found = false;
    EACH_DECLARATION(strategy, *syntax, KEY_STRATEGY) {
        if (!spec_is_for(self->library, strategy, name, self->grounder.self))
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

static bool follow_for(struct spec_library *library, const struct syntax *syntax, const char *name,
                       int agent, struct prescription *prescription, struct error *error)
{
    struct follower self = {.library = library,
                            .grounder = grounder_begin(library->theory, library->fork, error)};
    self.grounder.self = agent;
    if (follow(&self, syntax, name) && ground_spend(&self.grounder, 0)) {
        int *conditions = join_by_value(self.grounder.pool, &self.cases, self.rule_numbers.count);
        prescription_add(prescription, library->fork, agent, &self.actions);
        for (int i = 0; i < self.rule_numbers.count; i++)
            LIST_PUSH(
                prescription->rules,
                (struct prescribed_rule){agent, conditions[i], describe_move(self.moves.items[i])});
        free(conditions);
    }
    grounder_end(&self.grounder);
    interner_free(&self.routes);
    interner_free(&self.rule_numbers);
    free(self.moves.items);
    free(self.actions.items);
    free(self.cases.items);
    return !self.grounder.failed;
}

bool spec_follow(struct spec_library *self, const char *name, struct prescription *prescription,
                 struct error *error)
{
    const struct syntax *syntax = spec_library_find(self, name, false, error);
    bool valid = syntax != NULL;
    for (int agent = 0; valid && agent < self->fork->agents.count; agent++)
        valid = follow_for(self, syntax, name, agent, prescription, error);
    return valid;
}
