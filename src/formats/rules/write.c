/* The pieces of a synthesised strategy, as text. */
#include <inttypes.h>

#include "entente/game/features.h"
#include "theory.h"

/* The language's own names of instances are written so as to read back. */
void rules_write_action(FILE *out, const struct model *model, const char *action)
{
    if (theory_of(model))
        fputs(action, out);
    else
        words_write_name(out, action);
}

void rules_write_feature(FILE *out, const struct model *model, const struct feature *feature,
                         bool holds)
{
    const struct variable *variable =
        feature->variable < 0 ? NULL : &model->variables.items[feature->variable];
    const char *name = variable ? names_at(&model->variable_names, feature->variable)
                                : names_at(&model->fact_names, (int)feature->value);
    const bool is_last = variable && text_starts_with(name, "last(");
    fputs(!holds && (!variable || variable->is_truth) ? "not " : "", out);
    if (is_last)
        fputs(name, out);
    else if (model->may_end && text_equal(name, "goal"))
        text_write_quoted(out, name);
    else
        rules_write_action(out, model, name);
    if (!variable || variable->is_truth)
        return;
    fputs(holds ? " = " : " != ", out);
    if (names_count(&variable->values) == 0)
        fprintf(out, "%" PRId64, feature->value);
    else if (is_last)
        rules_write_action(out, model,
                           model->idles && feature->value == 0
                               ? "nop"
                               : names_at(&variable->values, (int)feature->value));
    else
        words_write_name(out, names_at(&variable->values, (int)feature->value));
}
