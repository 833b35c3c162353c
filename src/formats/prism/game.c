/* A PRISM model as a game with chance: reading its files, and the game's operations. The game keeps
 * its texts and their syntax trees, so that a fault in any state can be shown at its line. */
#include <string.h>

#include "entente/base/file.h"
#include "program.h"

enum { VARIABLES_NOTED = 40 };

/* Scans a part of a text, of which the game keeps a copy. */
static struct parser *open_text(struct prism_game *self, const struct place *place, int offset,
                                int end, const struct dialect *dialect, struct error *error)
{
    LIST_RESERVE(self->texts, self->texts.count + 1);
    struct prism_text *text = memory_new(1, sizeof(*text));
    LIST_PUSH(self->texts, text);
    text->text = text_copy(place->text);
    text->file = place->file ? text_copy(place->file) : NULL;
    text->words = (struct words){
        .origin = {.file = text->file, .line = place->line, .text = text->text}, .error = error};
    text->parser = (struct parser){.words = &text->words, .dialect = dialect};
    return words_scan(&text->words, offset, end, &PRISM_LEXIS) ? &text->parser : NULL;
}

static void free_text(struct prism_text *text)
{
    parser_clear(&text->parser);
    words_free(&text->words);
    free(text->text);
    free(text->file);
    free(text);
}

static void start(const struct game *game, int index, uint64_t *state)
{
    memcpy(state, prism_of(game)->starts.items + index * game->state_words,
           game->state_words * sizeof(*state));
}

static bool is_goal(const struct game *game, const uint64_t *state)
{
    (void)game;
    (void)state;
    return false;
}

/* A label that has no value is false here; as a condition it is an error. */
static bool holds(const struct game *game, const uint64_t *state, int fact)
{
    struct error error = {0};
    const int code = prism_of(game)->labels.list.items[fact].meaning.code;
    const int verdict = prism_satisfies(game, state, code, &error);
    if (verdict < 0)
        error_clear(&error);
    return verdict > 0;
}

static int compile_condition(struct prism_game *self, const struct place *place, int offset,
                             int end, struct error *error)
{
    struct parser *parser = open_text(self, place, offset, end, &PRISM_AT_THE_PROMPT, error);
    const struct node *node = parser ? parse_term(parser) : NULL;
    if (!node)
        return NO_CODE;
    if (parser->words->next->kind != WORD_END) {
        words_expected(parser->words, "an operator or the end of the condition");
        return NO_CODE;
    }
    struct scope scope = {.game = self, .error = error, .labels = LABELS_BARE};
    return prism_compile(&scope, node, VALUE_BOOL);
}

/* A condition is compiled once, however often it is typed. */
static int read_condition(struct game *game, const struct place *place, int offset, int end,
                          struct error *error)
{
    struct prism_game *self = (struct prism_game *)game;
    char *text = text_slice(place->text + offset, end - offset);
    const int known = names_find(&self->conditions, text);
    const int size = self->code.count;
    const int code = known >= 0 ? self->condition_codes.items[known]
                                : compile_condition(self, place, offset, end, error);
    if (code == NO_CODE) {
        self->code.count = size;
        free_text(self->texts.items[--self->texts.count]);
    } else if (known < 0) {
        LIST_RESERVE(self->condition_codes, self->condition_codes.count + 1);
        names_intern(&self->conditions, text);
        LIST_PUSH(self->condition_codes, code);
    }
    free(text);
    return code;
}

static json_t *value_of(const struct prism_game *self, const uint64_t *state, int number)
{
    const struct variable *variable = &self->variables.items[number];
    return prism_value((double)variable->field.low + field_get(&variable->field, state),
                       self->symbols.list.items[variable->symbol].definition.type);
}

static json_t *describe_state(const struct game *game, const uint64_t *state)
{
    const struct prism_game *self = prism_of(game);
    json_t *values = json_object();
    for (int i = 0; i < self->variables.count; i++)
        result_put(values, prism_variable_name(self, i), value_of(self, state, i));
    return values;
}

bool prism_note_state(const struct prism_game *self, const uint64_t *state, struct error *error)
{
    if (self->variables.count == 0)
        return false;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < self->variables.count && i < VARIABLES_NOTED; i++) {
        fprintf(out, "%s%s=", i ? ", " : "in the state ", prism_variable_name(self, i));
        json_t *value = value_of(self, state, i);
        result_write_literal(out, value);
        json_decref(value);
    }
    fputs(self->variables.count > VARIABLES_NOTED ? ", ...\n" : "\n", out);
    char *note = text_end(&builder);
    free(error->note);
    error->note = note;
    return false;
}

static void write_count(FILE *out, int count, const char *noun)
{
    fprintf(out, ", %d %s%s", count, noun, text_plural(count));
}

static void describe(const struct game *game, json_t *result)
{
    static const struct {
        const char *keyword, *phrase;
    } types[] = {
        [PRISM_SMG] = {.keyword = "smg", .phrase = "a stochastic game"},
        [PRISM_MDP] = {.keyword = "mdp", .phrase = "a Markov decision process"},
        [PRISM_DTMC] = {.keyword = "dtmc", .phrase = "a Markov chain"},
    };
    const struct prism_game *self = prism_of(game);
    result_put_text(result, "model_type", types[self->type].keyword);
    result_put_number(result, "modules", names_count(&self->modules));
    result_put_number(result, "variables", self->variables.count);
    result_put_number(result, "commands", self->commands.count);
    result_put_number(result, "properties", self->properties.count);
    result_put(result, "labels", result_names(game->facts));
    result_put(result, "rewards", result_names(game->rewards));
    result_put(result, "parameters", json_deep_copy(self->parameters));

    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(types[self->type].phrase, out);
    if (self->type == PRISM_SMG)
        write_count(out, names_count(&self->players), "player");
    write_count(out, self->variables.count, "variable");
    write_count(out, self->commands.count, "command");
    if (self->properties.count > 0)
        fprintf(out, ", %d propert%s", self->properties.count,
                self->properties.count == 1 ? "y" : "ies");
    result_put_built(result, "summary", &builder);
}

static void free_game(struct game *game)
{
    struct prism_game *self = (struct prism_game *)game;
    prism_stepper_free(self->stepper);
    json_decref(self->parameters);
    for (int i = 0; i < self->texts.count; i++)
        free_text(self->texts.items[i]);
    for (int i = 0; i < self->kinds.count; i++)
        free(self->kinds.items[i].labels.items);
    for (int i = 0; i < self->rewards.count; i++)
        free(self->rewards.items[i].items);
    for (int i = 0; i < self->properties.count; i++)
        chance_query_clear(&self->properties.items[i]);
    struct names *const tables[] = {&self->symbols.names, &self->labels.names, &self->players,
                                    &self->modules,       &self->actions,      &self->structures,
                                    &self->conditions};
    for (int i = 0; i < COUNT_OF(tables); i++)
        names_free(tables[i]);
    void *const blocks[] = {self->texts.items,           self->code.items,
                            self->symbols.list.items,    self->labels.list.items,
                            self->variables.items,       self->assignments.items,
                            self->branches.items,        self->commands.items,
                            self->first_command.items,   self->kinds.items,
                            self->rewards.items,         self->starts.items,
                            self->index.items,           self->entries.items,
                            self->roots.items,           self->properties.items,
                            self->condition_codes.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static const struct game_ops prism_ops = {.start = start,
                                          .mover = prism_mover,
                                          .is_goal = is_goal,
                                          .moves = prism_moves,
                                          .owner = prism_owner,
                                          .holds = holds,
                                          .read_condition = read_condition,
                                          .satisfies = prism_satisfies,
                                          .reward = prism_reward,
                                          .describe_state = describe_state,
                                          .describe = describe,
                                          .free = free_game};

static struct parser *open_file(struct prism_game *self, const char *text, const char *file,
                                const struct dialect *dialect, struct error *error)
{
    const struct place place = {.file = file, .line = 1, .text = file_skip_byte_order_mark(text)};
    return open_text(self, &place, 0, (int)strlen(place.text), dialect, error);
}

static bool declare_all(struct prism_game *self, const definition_list *definitions,
                        struct error *error)
{
    for (int i = 0; i < definitions->count; i++) {
        const struct definition *definition = &definitions->items[i];
        const char *name = definition->name->name;
        const bool is_label = definition->kind == DEFINES_LABEL;
        if (is_label && (text_equal(name, "init") || text_equal(name, "deadlock")))
            return node_fail(definition->name, error, "the label \"%s\" is built in", name);
        if (!prism_declare(is_label ? &self->labels : &self->symbols, definition, name, error))
            return false;
    }
    return true;
}

static bool read_files(struct prism_game *self, struct prism_source *source,
                       const struct prism_files *files, const json_t *constants,
                       struct error *error)
{
    struct parser *parser =
        open_file(self, files->model, files->model_file, &PRISM_IN_A_MODEL, error);
    if (!parser || !prism_parse_model(source, parser))
        return false;
    parser = open_file(self, files->properties ? files->properties : "", files->properties_file,
                       &PRISM_IN_A_PROPERTY, error);
    if (!parser || !prism_parse_properties(source, parser))
        return false;
    self->type = source->type;
    if (!declare_all(self, &source->definitions, error) ||
        !prism_set_constants(self, constants, error))
        return false;
    if (!prism_build(self, source, error) || !prism_define(self, DEFINES_LABEL, error))
        return false;
    prism_index_commands(self);
    self->stepper = prism_stepper_new(self);
    return prism_read_properties(self, source, parser, error);
}

struct game *prism_read(const struct prism_files *files, const json_t *constants,
                        struct error *error)
{
    struct prism_game *self = memory_new(1, sizeof(*self));
    self->game = (struct game){.ops = &prism_ops,
                               .references = 1,
                               .agents = &self->players,
                               .facts = &self->labels.names,
                               .rewards = &self->structures,
                               .has_chance = true};
    self->parameters = json_object();
    struct prism_source source = {0};
    const bool is_read = read_files(self, &source, files, constants, error);
    prism_source_free(&source);
    if (is_read)
        return &self->game;
    free_game(&self->game);
    return NULL;
}

const chance_query_list *prism_properties(const struct game *game)
{
    return &prism_of(game)->properties;
}
