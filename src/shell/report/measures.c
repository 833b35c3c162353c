/* The part of a report that weighs every agent: by its power, and by its share of the risk. */
#include "account.h"

enum { AGENTS_SHOWN = 25, MOST_MEASURES = 4 };

struct measure {
    const char *field, *heading;
};

struct score {
    const char *agent;
    double value;
    int place;
};

static int by_value(const void *a, const void *b)
{
    const struct score *first = a;
    const struct score *second = b;
    if (first->value != second->value)
        return first->value < second->value ? 1 : -1;
    return first->place - second->place;
}

/* The agents are ranked by the last measure, which has a bar. One that is missing has no column. */
static void write_measures(struct page *page, const struct account *account, const json_t *result,
                           const struct measure *measures, int count)
{
    char columns[MOST_MEASURES + 3] = {'l', account_has_labels(account) ? 'l' : '-'};
    const char *headings[MOST_MEASURES + 2] = {account->words->heading, "Meaning"};
    for (int i = 0; i < count; i++) {
        columns[i + 2] = result_has(result, measures[i].field) ? 'r' : '-';
        headings[i + 2] = measures[i].heading;
    }
    LIST(struct score) scores = {0};
    const char *agent = NULL;
    const json_t *value = NULL;
    json_object_foreach(json_object_get(result, measures[count - 1].field), agent, value)
        LIST_PUSH(scores, (struct score){.agent = agent,
                                         .value = json_number_value(value),
                                         .place = scores.count});
    if (scores.count == 0)
        return;
    qsort(scores.items, scores.count, sizeof(struct score), by_value);
    page_table(page, columns, headings);
    for (int row = 0; row < scores.count && row < AGENTS_SHOWN; row++) {
        const struct score score = scores.items[row];
        page_cell(page, "%n", score.agent);
        page_cell(page, account_label(account, score.agent) ? "%t" : "",
                  account_label(account, score.agent));
        for (int i = 0; i < count - 1; i++) {
            value = json_object_get(json_object_get(result, measures[i].field), score.agent);
            page_cell(page, json_is_number(value) ? "%g" : "", json_number_value(value));
        }
        page_bar_cell(page, score.value, score.value > 0 ? score.value / scores.items[0].value : 0);
    }
    page_break(page);
    if (scores.count > AGENTS_SHOWN)
        page_say(page, "These are the first %d of %d.", AGENTS_SHOWN, scores.count);
    free(scores.items);
}

static void write_fixed(struct page *page, const json_t *result)
{
    if (result_has(result, "demanded"))
        page_say(page, "Always there: %N.", json_object_get(result, "demanded"));
    if (result_has(result, "barred"))
        page_say(page, "Never there: %N.", json_object_get(result, "barred"));
}

void write_power(struct page *page, const struct account *account)
{
    static const struct measure measures[] = {{.field = "shapley", .heading = "Shapley-Shubik"},
                                              {.field = "banzhaf", .heading = "Banzhaf"}};
    const json_t *found = account->found[TOPIC_POWER];
    if (!found)
        return;
    page_heading(page, 2, "Power");
    page_say(
        page,
        "Power is how often one %t makes the difference, whatever the costs. The %b index is "
        "the chance that it turns the scale when all join in random order. The %b index is its "
        "share of all the cases in which one %t turns a losing set into a winning one.",
        account->words->agent, "Shapley-Shubik", "Banzhaf", account->words->agent);
    write_fixed(page, found);
    write_measures(page, account, found, measures, COUNT_OF(measures));
}

void write_risk(struct page *page, const struct account *account)
{
    static const struct measure measures[MOST_MEASURES] = {
        {.field = "odds", .heading = "Chance"},
        {.field = "importance", .heading = "Birnbaum"},
        {.field = "fussell_vesely", .heading = "Fussell-Vesely"},
        {.field = "criticality", .heading = "Criticality"}};
    const json_t *found = account->found[TOPIC_RISK];
    if (!found)
        return;
    page_heading(page, 2, "Risk");
    page_say(page,
             "If each %t is there by its own chance, independently of the others, the goal is met "
             "with probability %g.",
             account->words->agent, result_get_number(found, "probability"));
    write_fixed(page, found);
    if (!result_has(found, "criticality"))
        return;
    page_break(page);
    page_say(page, "The %b measure is how much likelier the goal is with the %t than without.",
             "Birnbaum", account->words->agent);
    if (result_has(found, "fussell_vesely"))
        page_say(
            page,
            "%b is the chance, when the goal is met, that a winning set which needs it is there.",
            "Fussell-Vesely");
    page_say(page, "%b is the share of the risk that would go if it were never there.",
             "Criticality");
    write_measures(page, account, found, measures, MOST_MEASURES);
}
