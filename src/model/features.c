#include "entente/features.h"

#include <inttypes.h>
#include <string.h>

#include "entente/random.h"

static char *name_of(const struct model *model, struct feature feature)
{
    if (feature.variable < 0)
        return text_copy(names_at(&model->fact_names, (int)feature.value));
    const struct variable *variable = &model->variables.items[feature.variable];
    const char *name = names_at(&model->variable_names, feature.variable);
    if (variable->is_truth)
        return text_copy(name);
    return names_count(&variable->values)
               ? text_format("%s = %s", name, names_at(&variable->values, (int)feature.value))
               : text_format("%s = %" PRId64, name, feature.value);
}

static int number_of(struct features *self, struct feature feature)
{
    const uint64_t key = random_mix((uint64_t)feature.variable + 2) + (uint64_t)feature.value;
    const int known = map_find(&self->numbers, key);
    if (known >= 0)
        return known;
    char *name = name_of(self->model, feature);
    const int number = names_intern(&self->names, name);
    if (number == self->all.count)
        LIST_PUSH(self->all, feature);
    free(name);
    return map_intern(&self->numbers, key, number);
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
    map_free(&self->numbers);
    free(self->all.items);
}

static int has_value(struct model *model, int number, const char *text)
{
    const struct names *values = &model->variables.items[number].values;
    char *end = NULL;
    const int64_t value = names_count(values) ? names_find(values, text) : strtoll(text, &end, 10);
    if (end ? end == text || *end : value < 0)
        return -1;
    return pool_equals(&model->pool, model_variable(model, number), value);
}

int feature_condition(struct model *model, const char *name)
{
    const int fact = names_find(&model->fact_names, name);
    int variable = names_find(&model->variable_names, name);
    if (fact >= 0 || (variable >= 0 && model->variables.items[variable].is_truth))
        return fact >= 0 ? model->facts.items[fact] : model_variable(model, variable);
    for (const char *sign = strstr(name, " = "); sign; sign = strstr(sign + 1, " = ")) {
        char *left = text_slice(name, sign - name);
        variable = names_find(&model->variable_names, left);
        free(left);
        if (variable >= 0)
            return has_value(model, variable, sign + strlen(" = "));
    }
    return -1;
}
