/* States, moves and claims, as values and as text. */
#include "entente/game/stepper.h"
#include "model_checker.h"

enum { VALUES_SHOWN = 12 };

json_t *describe_facts(struct stepper *stepper)
{
    const struct model *model = stepper->model;
    json_t *facts = json_array();
    for (int fact = 0; fact < model->facts.count; fact++)
        if (stepper_value(stepper, model->facts.items[fact]))
            json_array_append_new(facts, result_text(names_at(&model->fact_names, fact)));
    return facts;
}

json_t *describe_actions(const struct model *model, const int *actions)
{
    json_t *named = json_object();
    for (int agent = 0; agent < model->agents.count; agent++)
        if (actions[agent] >= model->idles && model_action_count(model, agent) > 1)
            result_put_text(named, names_at(&model->agent_names, agent),
                            names_at(&model->agents.items[agent].actions, actions[agent]));
    return named;
}

void write_values(FILE *out, json_t *values)
{
    const char *name = NULL;
    const json_t *value = NULL;
    int shown = 0;
    json_object_foreach(values, name, value) {
        if (shown == VALUES_SHOWN) {
            fprintf(out, " and %zu more", json_object_size(values) - VALUES_SHOWN);
            return;
        }
        fprintf(out, "%s%s=", shown++ ? " " : "", name);
        result_write_literal(out, value);
    }
}

void write_state(FILE *out, json_t *values)
{
    json_t *others = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(values, name, value)
        if (!json_is_false(value))
            json_object_set(others, name, value);
    const bool abridges =
        json_object_size(values) > VALUES_SHOWN && json_object_size(others) <= VALUES_SHOWN;
    write_values(out, abridges ? others : values);
    fputs(!abridges ? "" : json_object_size(others) ? ", and all else false" : "all false", out);
    json_decref(others);
}

void write_move(FILE *out, const json_t *move)
{
    json_t *actions = json_object_get(move, "actions");
    json_t *changes = json_object_get(move, "changes");
    write_values(out, actions);
    fputs(json_object_size(actions) ? ": " : "", out);
    write_values(out, changes);
    fputs(json_object_size(changes) ? "" : "no change", out);
    if (json_array_size(json_object_get(move, "facts")) > 0) {
        fputc(' ', out);
        result_write_value(out, json_object_get(move, "facts"));
    }
    const char *agent = NULL;
    const json_t *action = NULL;
    int blockers = 0;
    json_object_foreach(json_object_get(move, "instead"), agent, action)
        if (blockers++ < VALUES_SHOWN)
            fprintf(out, "%s%s=%s", blockers > 1 ? " or " : " (blocked; ", agent,
                    json_string_value(action));
    fputs(blockers > VALUES_SHOWN ? " or more would win)" : blockers ? " would win)" : "", out);
}

json_t *describe_claim(const struct sentence *sentence, int number, bool holds)
{
    const struct clause *clause = sentence_at(sentence, number);
    char *text = text_format("%.*s %s", clause->end - clause->begin, sentence->text + clause->begin,
                             holds != clause->is_dual ? "holds" : "fails");
    json_t *claim = result_text(text);
    free(text);
    return claim;
}
