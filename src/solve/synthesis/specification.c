/* Guarded rules in the language of specifications. */
#include "specification.h"

#include <assert.h>

#include "entente/formats/rules.h"
#include "entente/game/features.h"
#include "entente/syntax/words.h"

void specification_add(struct specification *self, const struct guarded_rule *rule)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < rule->guard.count; i++) {
        const struct literal literal = rule->guard.items[i];
        struct feature feature = {0};
        const bool is_known =
            feature_find(self->model, names_at(self->naming->facts, literal.bit), &feature);
        assert(is_known);
        (void)is_known;
        fputs(i ? " and " : "if ", out);
        rules_write_feature(out, self->model, &feature, literal.value);
    }
    fputs(rule->guard.count ? " do " : "", out);
    int agent = 0;
    rules_write_action(out, self->model,
                       self->naming->action(self->naming->context, rule->answer, &agent));
    LIST_PUSH(self->owners, agent);
    LIST_PUSH(self->rules, text_end(&builder));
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
