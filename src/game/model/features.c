/* The features of a state that a machine may test, and their names. */
#include "entente/game/features.h"

#include <inttypes.h>
#include <string.h>

void feature_write_value(FILE *out, const struct model *model, int variable, int64_t value)
{
    const struct variable *self = &model->variables.items[variable];
    const char *name = names_at(&model->variable_names, variable);
    if (self->is_truth)
        fprintf(out, "%s%s", value ? "" : "not ", name);
    else if (names_count(&self->values))
        fprintf(out, "%s = %s", name, names_at(&self->values, (int)value));
    else
        fprintf(out, "%s = %" PRId64, name, value);
}

void feature_write_option(FILE *out, const struct model *model, int agent, int action,
                          bool possible)
{
    fprintf(out, "%s%s can %s", possible ? "" : "not ", names_at(&model->agent_names, agent),
            names_at(&model->agents.items[agent].actions, action));
}

static char *name_of(const struct model *model, struct feature feature)
{
    if (feature.variable < 0)
        return text_copy(names_at(&model->fact_names, (int)feature.value));
    struct text_builder builder;
    feature_write_value(text_begin(&builder), model, feature.variable, feature.value);
    return text_end(&builder);
}

static int number_of(struct features *self, struct feature feature)
{
    const int64_t key[] = {feature.variable, feature.value};
    const int known = interner_add(&self->keys, key, sizeof(key));
    if (known < self->numbers.count)
        return self->numbers.items[known];
    char *name = name_of(self->model, feature);
    const int number = names_intern(&self->names, name);
    if (number == self->all.count)
        LIST_PUSH(self->all, feature);
    free(name);
    LIST_PUSH(self->numbers, number);
    return number;
}

/* A game that was not a model has only its own facts, so that its machines suit it too. */
void features_list(struct features *self, struct stepper *stepper, int_list *list)
{
    const struct model *model = self->model;
    for (int fact = 0; fact < model->facts.count; fact++)
        if (stepper_value(stepper, model->facts.items[fact]))
            LIST_PUSH(*list, number_of(self, (struct feature){-1, fact}));
    for (int number = 0; number < model->variables.count; number++) {
        const struct variable *variable = &model->variables.items[number];
        const int64_t value = variable_get(variable, stepper->state);
        if (variable->width > 0 && !variable->is_derived && (value || !variable->is_truth) &&
            (!model->may_end ||
             text_starts_with(names_at(&model->variable_names, number), "last(")))
            LIST_PUSH(*list, number_of(self, (struct feature){number, value}));
    }
}

void features_free(struct features *self)
{
    names_free(&self->names);
    interner_free(&self->keys);
    free(self->numbers.items);
    free(self->all.items);
}

/* A value of a variable, by its name or as a number. */
static bool read_value(const struct variable *variable, const char *text, int64_t *value)
{
    if (names_count(&variable->values) > 0) {
        *value = names_find(&variable->values, text);
        return *value >= 0;
    }
    char *end = NULL;
    *value = strtoll(text, &end, 10);
    return end != text && !*end;
}

/* The number among some names of what stands before a sign, or -1. Sets `rest` to what follows. */
static int find_before(const struct names *names, const char *text, const char *sign,
                       const char **rest)
{
    int found = -1;
    for (const char *at = strstr(text, sign); at && found < 0; at = strstr(at + 1, sign)) {
        char *left = text_slice(text, at - text);
        found = names_find(names, left);
        *rest = at + strlen(sign);
        free(left);
    }
    return found;
}

bool feature_find(const struct model *model, const char *name, struct feature *feature)
{
    *feature = (struct feature){.variable = -1, .value = names_find(&model->fact_names, name)};
    if (feature->value >= 0)
        return true;
    *feature = (struct feature){.variable = names_find(&model->variable_names, name), .value = 1};
    if (feature->variable >= 0 && model->variables.items[feature->variable].is_truth)
        return true;
    const char *rest = NULL;
    feature->variable = find_before(&model->variable_names, name, " = ", &rest);
    return feature->variable >= 0 &&
           read_value(&model->variables.items[feature->variable], rest, &feature->value);
}

static int plain_condition(struct model *model, const char *name)
{
    struct feature feature;
    if (feature_find(model, name, &feature)) {
        if (feature.variable < 0)
            return model->facts.items[feature.value];
        const int variable = model_variable(model, feature.variable);
        const bool is_itself = model->variables.items[feature.variable].is_truth && feature.value;
        return is_itself ? variable : pool_equals(&model->pool, variable, feature.value);
    }
    const char *rest = NULL;
    const int agent = find_before(&model->agent_names, name, " can ", &rest);
    const int action = agent < 0 ? -1 : names_find(&model->agents.items[agent].actions, rest);
    return action < 0 ? -1 : model->agents.items[agent].allowed.items[action];
}

static int signed_condition(struct model *model, const char *name)
{
    const int plain = plain_condition(model, name);
    const int denied = plain < 0 && text_starts_with(name, "not ")
                           ? plain_condition(model, name + strlen("not "))
                           : -1;
    return denied < 0 ? plain : pool_not(&model->pool, denied);
}

static int joint_condition(struct model *model, const char *name)
{
    int_list parts = {0};
    bool valid = true;
    for (const char *end = name; valid && end; name = end ? end + strlen(FEATURE_JOINT) : NULL) {
        end = strstr(name, FEATURE_JOINT);
        char *part = end ? text_slice(name, end - name) : text_copy(name);
        LIST_PUSH(parts, signed_condition(model, part));
        valid = parts.items[parts.count - 1] >= 0;
        free(part);
    }
    const int condition = valid ? pool_join(&model->pool, OP_AND, parts.items, parts.count) : -1;
    free(parts.items);
    return condition;
}

int feature_condition(struct model *model, const char *name)
{
    const int plain = plain_condition(model, name);
    return plain >= 0 ? plain : joint_condition(model, name);
}
