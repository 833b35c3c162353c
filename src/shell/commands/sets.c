/* Reads an argument that is a set of names: `{a, b}`, a single name, or `all`. */
#include <strings.h>

#include "../call.h"
#include "../session/game_object.h"
#include "entente/base/spelling.h"
#include "entente/game/model.h"

struct set_reader {
    const struct call *call;
    const struct names *names;
    const char *noun;
    struct set *set;
};

/* The group of that name in the current model, if it is its agents that are being read. */
static const struct set *find_group(const struct set_reader *reader, const char *name)
{
    const struct game *game = session_game_if_any(reader->call->session);
    const struct model *model = game ? game->model : NULL;
    if (!model || reader->names != &model->agent_names || names_find(reader->names, name) >= 0)
        return NULL;
    const int group = names_find(&model->group_names, name);
    return group < 0 ? NULL : model->groups.items[group];
}

static bool add_member(const struct set_reader *reader, const struct token *token)
{
    const struct set *group = find_group(reader, token->text);
    if (group) {
        set_unite(reader->set, group);
        return true;
    }
    const int member = spelling_require(reader->names, token, &reader->call->place, reader->noun,
                                        reader->call->error);
    if (member < 0)
        return false;
    set_add(reader->set, member);
    return true;
}

static bool add_members(const struct set_reader *reader, const struct argument *argument)
{
    static const struct token_syntax syntax = {.separators = ",;", .symbols = ""};
    const struct call *call = reader->call;
    char *unclosed = text_slice(call->place.text, argument->end - 1);
    token_list tokens = {0};
    bool valid = tokens_scan(&tokens, &(struct place){.text = unclosed}, argument->value_offset + 1,
                             &syntax, call->error);
    const char *split = spelling_join(&tokens, unclosed, reader->names);
    for (int i = 0; valid && i < tokens.count; i++)
        valid = add_member(reader, &tokens.items[i]);
    if (split && call->result) {
        char *warning = spelling_warning(split, "several names", reader->noun);
        result_put_text(call->result, "warning", warning);
        free(warning);
    }
    tokens_free(&tokens);
    free(unclosed);
    return valid;
}

static bool add_only_member(const struct set_reader *reader, const struct argument *argument)
{
    const struct call *call = reader->call;
    text_list words = arguments_split(argument->text, reader->names);
    bool are_several = !argument->quoted && words.count > 1;
    for (int i = 0; are_several && i < words.count; i++)
        are_several = names_find(reader->names, words.items[i]) >= 0;
    text_list_clear(&words);
    if (are_several)
        return error_at(call->error, &call->place, argument->value_offset,
                        "several %ss need braces, as in {%s}", reader->noun, argument->text);
    return add_member(reader, &(struct token){.text = argument->text,
                                              .offset = argument->value_offset,
                                              .end = argument->end,
                                              .quoted = argument->quoted});
}

struct set *call_read_set(const struct call *call, const struct argument *argument,
                          const struct names *names, const char *noun)
{
    if (!argument->quoted && strcasecmp(argument->text, "all") == 0)
        return set_new_full(names_count(names));
    const struct set_reader reader = {
        .call = call, .names = names, .noun = noun, .set = set_new(names_count(names))};
    const bool has_braces = call->place.text[argument->value_offset] == '{';
    if (has_braces ? add_members(&reader, argument) : add_only_member(&reader, argument))
        return reader.set;
    free(reader.set);
    return NULL;
}
