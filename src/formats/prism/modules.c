/* From a PRISM model's modules to its variables, commands, players and rewards. A copied module is
 * its base, compiled again in a scope that renames. */
#include <assert.h>
#include <limits.h>

#include "program.h"

struct builder {
    struct prism_game *game;
    const struct prism_source *source;
    struct error *error;
    struct scope plain, *scopes;          /* of each module */
    const struct written_module **bodies; /* of each module: itself, or its base */
    int *module_owners;
    int *last_parties; /* of each action: the last module that has it, plus one */
    int *last_updates; /* of each variable: the last branch that sets it, plus one */
};

static bool intern_new(struct names *names, const struct node *node, const char *noun,
                       struct error *error)
{
    if (names_find(names, node->name) >= 0)
        return node_fail(node, error, "there is already a %s '%s'", noun, node->name);
    names_intern(names, node->name);
    return true;
}

static int require(const struct names *names, const struct node *node, const char *noun,
                   struct error *error)
{
    const int number = names_require(names, node->name, noun, error);
    if (number < 0)
        node_blame(node, error);
    return number;
}

static struct scope *scope_of(struct builder *self, int module)
{
    return module == NO_MODULE ? &self->plain : &self->scopes[module];
}

static bool set_up_copy(struct builder *self, int module)
{
    const struct symbols *symbols = &self->game->symbols;
    const struct node *base = self->source->modules.items[module].base;
    const int original = require(&self->game->modules, base, "module", self->error);
    if (original < 0)
        return false;
    self->bodies[module] = &self->source->modules.items[original];
    if (self->bodies[module]->base)
        return node_fail(base, self->error, "'%s' is itself a copy; copy its base", base->name);
    self->scopes[module].renaming = base;
    for (int i = 0; i < base->parts.count; i++) {
        const struct node *name = node_part(base, i);
        const int symbol = names_find(&symbols->names, name->name);
        if (symbol >= 0 && symbols->list.items[symbol].definition.kind == DEFINES_FORMULA)
            return node_fail(name, self->error,
                             "'%s' is a formula, and those are expanded before a module is renamed",
                             name->name);
        if (i % 2 == 0 &&
            !intern_new(&self->scopes[module].renamed, name, "renaming of", self->error))
            return false;
    }
    return true;
}

static bool declare_module(struct builder *self, int module)
{
    struct prism_game *game = self->game;
    const struct written_module *written = &self->source->modules.items[module];
    self->scopes[module] = self->plain;
    self->bodies[module] = written;
    if (written->base && !set_up_copy(self, module))
        return false;
    const definition_list *variables = &self->bodies[module]->variables;
    for (int i = 0; i < variables->count; i++) {
        struct definition variable = variables->items[i];
        const char *name = prism_rename(&self->scopes[module], variable.name->name);
        if (written->base && text_equal(name, variable.name->name))
            return node_fail(written->name, self->error, "a copy must rename the variable '%s'",
                             name);
        variable.name = written->base ? written->name : variable.name;
        if (!prism_declare(&game->symbols, &variable, name, self->error))
            return false;
        LIST_PUSH(game->variables,
                  (struct variable){.symbol = game->symbols.list.count - 1, .module = module});
        if (game->variables.count > PRISM_MAX_VARIABLES)
            break;
    }
    return game->variables.count <= PRISM_MAX_VARIABLES ||
           node_fail(written->name, self->error, "a model may have at most %d variables",
                     PRISM_MAX_VARIABLES);
}

static bool declare_modules(struct builder *self)
{
    struct prism_game *game = self->game;
    const int count = self->source->modules.count;
    for (int i = 0; i < game->symbols.list.count; i++)
        if (game->symbols.list.items[i].definition.kind == DEFINES_VARIABLE)
            LIST_PUSH(game->variables, (struct variable){.symbol = i, .module = NO_MODULE});
    for (int i = 0; i < count; i++)
        if (!intern_new(&game->modules, self->source->modules.items[i].name, "module", self->error))
            return false;
    for (int i = 0; i < count; i++)
        if (!declare_module(self, i))
            return false;
    return true;
}

static int equality(op_list *code, int expression, double value)
{
    const int constant = code_constant(code, value);
    return code_add(
        code, (struct op){.kind = OP_EQUAL, .part_count = 2, .parts = {expression, constant}});
}

/* Gives a variable the bits from `*bit` on, and adds the condition that it has its first value. */
static bool lay_out(struct builder *self, int number, int *bit, int_list *firsts)
{
    struct prism_game *game = self->game;
    struct variable *variable = &game->variables.items[number];
    struct symbol *symbol = &game->symbols.list.items[variable->symbol];
    const struct definition *definition = &symbol->definition;
    struct scope *scope = scope_of(self, variable->module);
    const char *name = prism_variable_name(game, number);
    const bool is_bool = definition->type == VALUE_BOOL;
    double low = is_bool ? 0 : INT_MIN;
    double high = is_bool ? 1 : INT_MAX;
    if (definition->low && (!prism_evaluate(scope, definition->low, VALUE_INT, &low) ||
                            !prism_evaluate(scope, definition->high, VALUE_INT, &high)))
        return false;
    if (low > high || low < INT_MIN || high > INT_MAX)
        return node_fail(definition->name, self->error, "the range of '%s', %.0f..%.0f, %s", name,
                         low, high, low > high ? "is empty" : "does not fit in 32 bits");
    double first = definition->low ? low : 0;
    if (definition->value && self->source->starts)
        return node_fail(definition->value, self->error,
                         "a variable cannot have its own `init` beside `init ... endinit`");
    if (definition->value && !prism_evaluate(scope, definition->value, definition->type, &first))
        return false;
    if (first < low || first > high)
        return node_fail(definition->name, self->error,
                         "'%s' starts at %.0f, outside its range %.0f..%.0f", name, first, low,
                         high);

    const uint32_t span = (uint32_t)(high - low);
    const int width = span ? 32 - __builtin_clz(span) : 1;
    if (*bit % 64 + width > 64)
        *bit += 64 - *bit % 64;
    variable->field = (struct field){.word = *bit / 64,
                                     .shift = *bit % 64,
                                     .mask = UINT32_MAX >> (32 - width),
                                     .span = span,
                                     .low = (int)low};
    *bit += width;
    game->game.position_bound *= span + 1.0;
    const int code = code_variable(&game->code, number, &variable->field);
    symbol->variable = number;
    symbol->meaning = (struct typed_code){.code = is_bool ? equality(&game->code, code, 1) : code,
                                          .type = definition->type};
    const int is_first = equality(&game->code, code, first);
    LIST_PUSH(*firsts, is_first);
    return true;
}

static bool build_states(struct builder *self)
{
    struct prism_game *game = self->game;
    int_list firsts = {0};
    int bit = 0;
    bool is_laid_out = true;
    game->game.position_bound = 1;
    for (int i = 0; is_laid_out && i < game->variables.count; i++)
        is_laid_out = lay_out(self, i, &bit, &firsts);
    game->game.state_words = bit ? (bit + 63) / 64 : 1;
    game->is_start = code_join(&game->code, OP_AND, firsts.items, firsts.count);
    free(firsts.items);
    if (!is_laid_out || !prism_define(game, DEFINES_FORMULA, self->error))
        return false;
    const struct node *starts = self->source->starts;
    if (starts)
        game->is_start = prism_compile(&self->plain, starts, VALUE_BOOL);
    return game->is_start != NO_CODE &&
           prism_list_starts(game, starts ? starts : self->bodies[0]->name, self->error);
}

static bool name_actions(struct builder *self)
{
    struct prism_game *game = self->game;
    const int owner = game->type == PRISM_MDP ? 0 : GAME_NOBODY;
    long words = 0;
    for (int module = 0; module < self->source->modules.count; module++) {
        self->module_owners[module] = owner;
        for (int i = 0; i < self->bodies[module]->commands.count; i++) {
            const struct written_command *command = &self->bodies[module]->commands.items[i];
            words += command->whole->end - command->whole->first;
            if (command->action)
                names_intern(&game->actions,
                             prism_rename(&self->scopes[module], command->action->name));
        }
        if (words > PRISM_MAX_WORDS)
            return node_fail(
                self->source->modules.items[module].name, self->error,
                "with modules copied, the commands may have at most %d words and signs",
                PRISM_MAX_WORDS);
    }
    for (int i = 0; i < names_count(&game->actions); i++)
        LIST_PUSH(game->kinds, (struct move_kind){.action = i, .owner = owner});
    return true;
}

static bool give(struct builder *self, const struct node *holding, int player)
{
    struct prism_game *game = self->game;
    const bool is_action = holding->kind == NODE_ACTION;
    const int number = require(is_action ? &game->actions : &game->modules, holding,
                               is_action ? "action" : "module", self->error);
    if (number < 0)
        return false;
    int *owner = is_action ? &game->kinds.items[number].owner : &self->module_owners[number];
    if (*owner != GAME_NOBODY && *owner != player)
        return node_fail(holding, self->error, "'%s' already belongs to %s", holding->name,
                         names_at(&game->players, *owner));
    *owner = player;
    return true;
}

static bool build_players(struct builder *self)
{
    struct prism_game *game = self->game;
    const node_list *players = &self->source->players;
    if (game->type == PRISM_MDP)
        names_intern(&game->players, "scheduler");
    if (game->type == PRISM_SMG && players->count == 0)
        return node_fail(self->bodies[0]->name, self->error,
                         "an smg needs players, as in `player p1 %s endplayer`",
                         self->bodies[0]->name->name);
    for (int i = 0; i < players->count; i++) {
        const struct node *player = players->items[i];
        if (game->type != PRISM_SMG)
            return node_fail(player, self->error, "only an smg has players");
        if (i == GAME_MAX_AGENTS)
            return node_fail(player, self->error, "a game may have at most %d players",
                             GAME_MAX_AGENTS);
        if (!intern_new(&game->players, player, "player", self->error))
            return false;
        for (int j = 0; j < player->parts.count; j++)
            if (!give(self, node_part(player, j), i))
                return false;
    }
    return true;
}

static bool build_assignment(struct builder *self, int module, const struct node *node)
{
    struct prism_game *game = self->game;
    const char *name = prism_rename(&self->scopes[module], node->name);
    const int number = names_require(&game->symbols.names, name, "variable", self->error);
    if (number < 0)
        return node_blame(node, self->error);
    const struct symbol *symbol = &game->symbols.list.items[number];
    if (symbol->definition.kind != DEFINES_VARIABLE)
        return node_fail(node, self->error, "'%s' is not a variable", name);
    const int home = game->variables.items[symbol->variable].module;

    if (home != NO_MODULE && home != module)
        return node_fail(node, self->error, "module %s cannot set '%s', which belongs to %s",
                         names_at(&game->modules, module), name, names_at(&game->modules, home));
    if (self->last_updates[symbol->variable] == game->branches.count + 1)
        return node_fail(node, self->error, "'%s' is set twice in one update", name);
    self->last_updates[symbol->variable] = game->branches.count + 1;
    const int value =
        prism_compile(&self->scopes[module], node_part(node, 0), symbol->definition.type);
    LIST_PUSH(game->assignments,
              (struct assignment){.variable = symbol->variable, .value = value, .source = node});
    return value != NO_CODE;
}

static bool build_branch(struct builder *self, int module, const struct node *node)
{
    struct prism_game *game = self->game;
    const struct node *chance = node_part(node, 0);
    struct branch branch = {.chance =
                                chance->kind == NODE_ANY
                                    ? code_constant(&game->code, 1)
                                    : prism_compile(&self->scopes[module], chance, VALUE_DOUBLE),
                            .first = game->assignments.count};
    if (branch.chance == NO_CODE)
        return false;
    for (int i = 1; i < node->parts.count; i++)
        if (!build_assignment(self, module, node_part(node, i)))
            return false;
    branch.end = game->assignments.count;
    LIST_PUSH(game->branches, branch);
    return true;
}

/* The kind of move of a command without an action. */
static int kind_of_line(struct builder *self, int module, const struct node *node)
{
    struct prism_game *game = self->game;
    char *name = text_format("%s@%d", names_at(&game->modules, module),
                             node->words->origin.line + node->first->line);
    const int kind = names_intern(&game->actions, name);
    free(name);
    if (kind == game->kinds.count)
        LIST_PUSH(game->kinds,
                  (struct move_kind){.action = NO_ACTION, .owner = self->module_owners[module]});
    return kind;
}

static bool build_command(struct builder *self, int module, const struct written_command *written)
{
    struct prism_game *game = self->game;
    struct scope *scope = &self->scopes[module];
    struct guarded_command command = {.guard = prism_compile(scope, written->guard, VALUE_BOOL),
                                      .first = game->branches.count,
                                      .source = written->whole};
    if (command.guard == NO_CODE)
        return false;
    for (int i = 0; i < written->whole->parts.count; i++)
        if (!build_branch(self, module, node_part(written->whole, i)))
            return false;
    command.end = game->branches.count;
    if (written->action) {
        command.move = names_find(&game->actions, prism_rename(scope, written->action->name));
        struct move_kind *kind = &game->kinds.items[command.move];
        kind->party_count += self->last_parties[command.move] != module + 1;
        self->last_parties[command.move] = module + 1;
        command.party = kind->party_count - 1;
    } else {
        command.move = kind_of_line(self, module, written->whole);
    }
    command.action = game->kinds.items[command.move].action;
    LIST_PUSH(game->commands, command);
    return true;
}

static bool build_commands(struct builder *self)
{
    struct prism_game *game = self->game;
    self->last_parties = memory_new(game->kinds.count, sizeof(int));
    self->last_updates = memory_new(game->variables.count, sizeof(int));
    LIST_PUSH(game->first_command, 0);
    for (int module = 0; module < self->source->modules.count; module++) {
        for (int i = 0; i < self->bodies[module]->commands.count; i++)
            if (!build_command(self, module, &self->bodies[module]->commands.items[i]))
                return false;
        LIST_PUSH(game->first_command, game->commands.count);
    }
    return true;
}

static bool build_reward(struct builder *self, const struct written_reward *written)
{
    struct reward_item item = {.action = written->is_for_moves ? NO_ACTION : STATE_REWARD,
                               .source = written->value};
    if (written->action) {
        item.action = require(&self->game->actions, written->action, "action", self->error);
        if (item.action < 0)
            return false;
    }
    item.guard = prism_compile(&self->plain, written->guard, VALUE_BOOL);
    if (item.guard == NO_CODE)
        return false;
    item.value = prism_compile(&self->plain, written->value, VALUE_DOUBLE);
    LIST_PUSH(self->game->rewards.items[written->structure], item);
    return item.value != NO_CODE;
}

static bool build_rewards(struct builder *self)
{
    struct prism_game *game = self->game;
    for (int i = 0; i < self->source->structures.count; i++) {
        /* One without a name is known by its number. */
        char number[16];
        snprintf(number, sizeof(number), "%d", i + 1);
        struct node name = *self->source->structures.items[i];
        name.name = *name.name ? name.name : number;
        if (!intern_new(&game->structures, &name, "reward structure", self->error))
            return false;
        LIST_PUSH(game->rewards, (reward_list){0});
    }
    for (int i = 0; i < self->source->rewards.count; i++)
        if (!build_reward(self, &self->source->rewards.items[i]))
            return false;
    return true;
}

bool prism_build(struct prism_game *self, const struct prism_source *source, struct error *error)
{
    const int count = source->modules.count;
    assert(count > 0);
    struct builder builder = {.game = self,
                              .source = source,
                              .error = error,
                              .plain = {.game = self, .error = error},
                              .scopes = memory_new(count, sizeof(*builder.scopes)),
                              .bodies = memory_new(count, sizeof(*builder.bodies)),
                              .module_owners = memory_new(count, sizeof(int))};
    const bool is_built = declare_modules(&builder) &&
                          prism_define(self, DEFINES_CONSTANT, error) && build_states(&builder) &&
                          name_actions(&builder) && build_players(&builder) &&
                          build_commands(&builder) && build_rewards(&builder);
    for (int i = 0; i < count; i++) {
        names_free(&builder.scopes[i].renamed);
        map_free(&builder.scopes[i].formulas);
        map_free(&builder.scopes[i].types);
    }
    free(builder.scopes);
    free(builder.bodies);
    free(builder.module_owners);
    free(builder.last_parties);
    free(builder.last_updates);
    return is_built;
}
