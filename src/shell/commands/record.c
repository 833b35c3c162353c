/* `record`: columns for a sweep's row, from fields of results. */
#include <math.h>
#include <string.h>

#include "../script.h"
#include "../session/result_object.h"
#include "entente/syntax/formula.h"

/* A new reference to a field of the last result, the time that it took, a field of a result that
 * was kept, or an earlier column; or NULL. */
static json_t *find_field(const struct call *call, const char *path, struct near_miss *miss)
{
    const struct session *session = call->session;
    json_t *value = result_follow(session->work.last_result, path, miss);
    if (!value && text_equal(path, "seconds"))
        return json_real(round(session->last_seconds * 1e6) / 1e6);
    for (const char *dot = strchr(path, '.'); !value && dot; dot = strchr(dot + 1, '.')) {
        char *name = text_slice(path, dot - path);
        const struct object *kept = session_find(session, name);
        if (kept && kept->kind == &result_kind)
            value = result_follow(result_object_fields(kept), dot + 1, miss);
        free(name);
    }
    value = value ? value : json_object_get(json_object_get(call->result, "recorded"), path);
    return json_incref(value ? value : json_object_get(session->recorded, path));
}

/* What is not a number makes the whole missing. */
static bool read_operand(const struct call *call, const char *path, double *number)
{
    struct near_miss miss = {0};
    json_t *value = find_field(call, path, &miss);
    if (json_is_number(value) || json_is_boolean(value))
        *number = json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
    else if (!json_is_string(value) || !text_to_number(json_string_value(value), number))
        *number = NAN;
    json_decref(value);
    return value || call_refuse_field(call, path, &miss);
}

static json_t *calculate(const struct call *call, const char *text)
{
    struct names fields = {0};
    const struct grammar grammar = {
        .open_vocabulary = &fields, .noun = "field", .arithmetic = true, .numeric = true};
    struct error inner = {0};
    struct formula *formula = formula_parse(text, &grammar, &inner);
    if (!formula) {
        /* Its place is in the text without quotes, and not in the line. */
        error_set(call->error, "%s", inner.message);
        error_clear(&inner);
        names_free(&fields);
        return NULL;
    }
    double *values = memory_new(formula->terms.count, sizeof(double));
    bool valid = true;
    for (int i = 0; valid && i < formula->terms.count; i++) {
        const struct term *term = &formula->terms.items[i];
        const double left = term->left < 0 ? 0 : values[term->left];
        const double right = term->right < 0 ? 0 : values[term->right];
        if (term->connective == TERM_NAME)
            valid = read_operand(call, names_at(&fields, term->name), &values[i]);
        else if (term->left < 0)
            values[i] = term->value;
        else
            values[i] = isnan(left + right) ? NAN : formula_apply(term->connective, left, right);
    }
    json_t *value = valid ? result_number(values[formula_root(formula)]) : NULL;
    formula_free(formula);
    names_free(&fields);
    free(values);
    return value;
}

static bool record_one(const struct call *call, const struct argument *word, json_t *columns)
{
    const char *column = word->key ? word->key : word->text;
    struct near_miss miss = {0};
    if (!*column || !text_is_utf8(column) || text_starts_with(column, "sweep.") ||
        json_object_get(call->session->swept, column))
        return error_at(call->error, &call->place, word->offset,
                        "a column cannot be called '%s' here; write NAME=%s", column, word->text);
    json_t *value = find_field(call, word->text, &miss);
    if (!value)
        value = calculate(call, word->text);
    if (!value)
        return error_locate(call->error, &call->place, word->value_offset);
    result_put(columns, column, value);
    return true;
}

bool execute_record(struct call *call)
{
    if (!call->session->work.last_result)
        return error_set(call->error, "there is no result to record yet");
    argument_list words = {0};
    json_t *columns = json_object();
    result_put(call->result, "recorded", columns);
    bool valid = arguments_scan(&words, &call->place, call->verb_end, call->error);
    for (int i = 0; valid && i < words.count; i++)
        valid = record_one(call, &words.items[i], columns);
    if (valid)
        json_object_update(call->session->recorded, columns);
    arguments_free(&words);
    return valid;
}
