/* Commitments: a fork of a game in which agents are held to specifications or machines. */
#include "commitments.h"

#include "machine_object.h"
#include "setup.h"

static bool follow_machine(struct playbook *playbook, const json_t *saved, struct orders *orders,
                           struct error *error)
{
    char *text = result_to_bytes(saved);
    struct machine *machine = machine_read(text ? text : "", NULL, error);
    const bool valid = machine && playbook_follow_machine(playbook, machine, orders, error);
    machine_free(machine);
    free(text);
    return valid;
}

bool commitment_follow(const json_t *commitment, struct model *fork, struct orders *orders,
                       struct error *error)
{
    const json_t *names = json_object_get(commitment, "names");
    struct playbook *playbook = playbook_new(fork, json_object_get(commitment, "specs"));
    bool valid = true;
    for (size_t i = 0; valid && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const json_t *machine = json_object_get(json_object_get(commitment, "machines"), name);
        valid = machine ? follow_machine(playbook, machine, orders, error)
                        : playbook_follow(playbook, name ? name : "", orders, error);
    }
    playbook_free(playbook);
    return valid;
}

/* A rule that can apply to none of its agents is likely a slip, such as an argument out of range.
 */
static const struct order *idle_rule(const struct orders *orders)
{
    struct names applying = {0};
    const struct order *idle = NULL;
    for (int i = 0; i < orders->rules.count; i++)
        if (orders->rules.items[i].condition != EXPRESSION_FALSE)
            names_intern(&applying, orders->rules.items[i].text);
    for (int i = 0; !idle && i < orders->rules.count; i++)
        if (names_find(&applying, orders->rules.items[i].text) < 0)
            idle = &orders->rules.items[i];
    names_free(&applying);
    return idle;
}

static void take_notes(json_t *notes, const struct orders *orders, const struct model *fork)
{
    const struct order *idle = idle_rule(orders);
    json_t *bound = json_array();
    for (int agent = 0; agent < orders->agent_count; agent++)
        if (orders->does[agent].count > 0)
            json_array_append_new(bound, result_text(names_at(&fork->agent_names, agent)));
    json_object_clear(notes);
    result_put(notes, "coalition", bound);
    if (idle)
        result_put(
            notes, "warning",
            json_sprintf("%s is never possible, so that rule prescribes nothing", idle->text));
}

struct model *fork_committed(struct game *base, const json_t *commitments, json_t *notes,
                             struct error *error)
{
    struct model *model = base->model ? game_keep(base)->model : model_of_game(base, error);
    if (!model)
        return NULL;
    struct model *fork = model_fork(model);
    bool valid = true;
    game_release(&model->game);
    for (size_t i = 0; valid && i < json_array_size(commitments); i++) {
        struct orders orders = orders_new(fork);
        valid = commitment_follow(json_array_get(commitments, i), fork, &orders, error);
        orders_impose(&orders, fork);
        fork->is_committed = true;
        if (notes)
            take_notes(notes, &orders, fork);
        orders_free(&orders);
    }
    if (valid)
        return fork;
    game_release(&fork->game);
    return NULL;
}

struct space_cache *space_cache_of_fork(struct model *fork, struct error *error)
{
    struct space_cache *spaces = model_finish(fork, error) ? space_cache_new(fork) : NULL;
    game_release(&fork->game);
    return spaces;
}

json_t *call_commitment(const struct call *call, const struct game_object *game,
                        const text_list *names)
{
    json_t *own = game->base->model ? rules_strategies(game->base->model) : NULL;
    json_t *typed = json_object_get(game->setup, "specs");
    json_t *commitment = json_pack("{s[]sO*s{}}", "names", "specs", typed, "machines");
    for (int i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        const struct object *machine = json_object_get(own, name) || json_object_get(typed, name)
                                           ? NULL
                                           : session_find(call->session, name);
        json_array_append_new(json_object_get(commitment, "names"), result_text(name));
        if (machine && machine->kind == &machine_kind)
            result_put(json_object_get(commitment, "machines"), name,
                       result_bytes(((const struct machine_object *)machine)->source->text));
    }
    json_decref(own);
    if (names->count > 0 && (!game->base->model || !game->base->model->abstracts ||
                             json_object_size(json_object_get(commitment, "machines")) == 0))
        return commitment;
    error_set(call->error, names->count ? "a machine tells the stand-ins of an unbounded sort "
                                          "apart, so nothing would follow for the real game"
                                        : "name a strategy");
    json_decref(commitment);
    return NULL;
}

json_t *commitments_with(const struct game_object *game, json_t *commitment)
{
    json_t *list = json_array();
    json_array_extend(list, json_object_get(game->setup, "commit"));
    json_array_append_new(list, commitment);
    return list;
}

struct sentence *call_sentence(const struct call *call, const struct argument *text, bool as_goal,
                               struct space_cache **spaces)
{
    struct sentence *(*const read)(struct model *, const struct place *, int, int, struct error *) =
        as_goal ? sentence_read_goal : sentence_read;
    const struct game_object *game = session_game(call->session, call->error);
    struct space_cache *own = game ? arena_spaces(game->arena, call->error) : NULL;
    struct sentence *sentence =
        own ? read(space_cache_model(own), &call->place, text->offset, text->end, call->error)
            : NULL;
    *spaces = sentence ? space_cache_keep(own) : NULL;
    if (sentence || !own || !space_cache_model(own)->lexicon)
        return sentence;
    struct model *fork = model_fork(space_cache_model(own));
    error_clear(call->error);
    sentence = read(fork, &call->place, text->offset, text->end, call->error);
    if (!sentence)
        game_release(&fork->game);
    else if ((*spaces = space_cache_of_fork(fork, call->error)))
        return sentence;
    sentence_free(sentence);
    return NULL;
}
