/* Guarded rules in the language of specifications. */
#include "specification.h"

#include <inttypes.h>

#include "entente/formats/rules.h"
#include "entente/game/features.h"
#include "entente/solve/information.h"
#include "entente/syntax/words.h"

/* What an agent observes of a formula is written as that formula. */
static void write_test(FILE *out, const struct model *model, int agent,
                       const struct feature *feature, bool holds)
{
    const char *expression =
        feature->variable < 0 ? NULL : model_observed_expression(model, agent, feature->variable);
    if (!expression) {
        rules_write_feature(out, model, feature, holds);
        return;
    }
    const struct variable *variable = &model->variables.items[feature->variable];
    fprintf(out, "%s(%s)", variable->is_truth && !holds ? "not " : "", expression);
    if (variable->is_truth)
        return;
    fputs(holds ? " = " : " != ", out);
    if (names_count(&variable->values) > 0)
        words_write_name(out, names_at(&variable->values, (int)feature->value));
    else
        fprintf(out, "%" PRId64, feature->value);
}

bool specification_add(struct specification *self, const struct guarded_rule *rule)
{
    int agent = 0;
    const char *action = self->naming->action(self->naming->context, rule->answer, &agent);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < rule->guard.count; i++) {
        const struct literal literal = rule->guard.items[i];
        struct feature feature = {0};
        if (!feature_find(self->model, names_at(self->naming->facts, literal.bit), &feature)) {
            free(text_end(&builder));
            return false;
        }
        fputs(i ? " and " : "if ", out);
        write_test(out, self->model, agent, &feature, literal.value);
    }
    fputs(rule->guard.count ? " do " : "", out);
    rules_write_action(out, self->model, action);
    LIST_PUSH(self->owners, agent);
    LIST_PUSH(self->rules, text_end(&builder));
    return true;
}

static void write_heading(FILE *out, const struct specification *self, const char *name, int agent)
{
    fputs("strategy ", out);
    words_write_name(out, name);
    fputs(" for ", out);
    words_write_name(out, names_at(self->naming->agents, agent));
}

char *specification_text(const struct specification *self, const char *name)
{
    struct set *idle = set_copy(self->coalition);
    for (int i = 0; i < self->rules.count; i++)
        set_remove(idle, self->owners.items[i]);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    SET_EACH(agent, self->coalition) {
        if (set_has(idle, agent))
            continue;
        write_heading(out, self, name, agent);
        for (int i = 0; i < self->rules.count; i++)
            if (self->owners.items[i] == agent)
                fprintf(out, "\n  | %s", self->rules.items[i]);
        fputc('\n', out);
    }

    /* Members that never have a choice share a rule that never applies. */
    const int first = set_next(idle, 0);
    if (first >= 0) {
        write_heading(out, self, name, first);
        set_remove(idle, first);
        SET_EACH(agent, idle) {
            fputs(", ", out);
            words_write_name(out, names_at(self->naming->agents, agent));
        }
        fputs("\n  | if false do nop    # there is nothing to choose\n", out);
    }
    free(idle);
    return text_end(&builder);
}

void specification_clear(struct specification *self)
{
    text_list_clear(&self->rules);
    free(self->owners.items);
}
