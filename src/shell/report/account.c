/* A report from top to bottom: its summary, its sections, how far each is proven, and its script.
 */
#include "account.h"

#include <math.h>
#include <string.h>

#include "../session/source.h"

enum { LABELS_IN_BRIEF = 3, NAMES_IN_BRIEF = 12 };

static void append_members(struct page *page, const struct account *account, const json_t *members)
{
    text_list names = result_to_texts(members);
    if (names.count > NAMES_IN_BRIEF)
        page_append(page, "the %d that are listed below", names.count);
    else if (names.count > LABELS_IN_BRIEF)
        page_append(page, "%N", members);
    for (int i = 0; names.count <= LABELS_IN_BRIEF && i < names.count; i++) {
        const char *label = account_label(account, names.items[i]);
        page_append(page, i == 0 ? "" : i + 1 < names.count ? ", " : " and ");
        page_append(page, label ? "%n (%t)" : "%n", names.items[i], label);
    }
    text_list_clear(&names);
}

/* The sentences for a search that has an empty answer, none, or none so far. */
static const struct {
    const char *title, *empty, *none, *none_allowed;
} SEARCHES[SEARCH_COUNT] = {
    [TOPIC_WINNER] = {.title = "The cheapest winning set",
                      .empty = "The goal is met without any help.",
                      .none = "No set wins, not even all of them together.",
                      .none_allowed = "No set that is allowed wins."},
    [TOPIC_BLOCK] = {.title = "The cheapest block",
                     .empty = "Nothing need be blocked, since nothing wins.",
                     .none = "Nothing can block the goal.",
                     .none_allowed = "No block that is allowed stops every winning set."},
    [TOPIC_MOVES] = {.title = "The cheapest moves to forbid",
                     .empty = "No move need be forbidden, since nothing wins.",
                     .none = "To forbid moves cannot stop the goal.",
                     .none_allowed = "The moves that may be forbidden cannot stop the goal."},
};

static void sum_up_search(struct page *page, const struct account *account, enum topic topic)
{
    const json_t *found = account->found[topic];
    const json_t *members = account_members(account, topic);
    const struct wording *words = account->words;
    if (!members && finding_is_proven(found)) {
        page_item(page, 0, "%b",
                  result_get_flag(found, "constrained") ? SEARCHES[topic].none_allowed
                                                        : SEARCHES[topic].none);
        return;
    }
    if (!members) {
        page_item(page, 0, "%b was not found in time. If there is one, it costs at least %v.",
                  SEARCHES[topic].title, json_object_get(found, "lower_bound"));
        return;
    }
    if (json_array_size(members) == 0) {
        page_item(page, 0, "%b", SEARCHES[topic].empty);
        return;
    }
    const bool is_proven = finding_is_proven(found);
    const char *rank = is_proven ? "cheapest" : "best known";
    char *lead =
        topic == TOPIC_WINNER
            ? text_format("The %s set of %s that %s", rank, words->agents, words->wins)
            : text_format("The %s %s", rank,
                          topic == TOPIC_BLOCK ? "way to stop every winning set"
                                               : "set of moves to forbid, to the same end,");
    page_item(page, 0, topic == TOPIC_BLOCK ? "%b is to %t " : "%b is ", lead, words->to_block[0]);
    free(lead);
    append_members(page, account, members);
    if (topic == TOPIC_BLOCK)
        page_append(page, words->to_block[1]);
    page_append(page,
                is_proven ? ". That costs %v, which is proven to be the least."
                          : ". That costs %v. It is not proven: the least may be as low as %v.",
                json_object_get(found, "cost"), json_object_get(found, "lower_bound"));
}

static void sum_up_budget(struct page *page, const json_t *found)
{
    char *lead = text_format("A budget of %.15g", result_get_number(found, "budget"));
    page_item(page, 0, "%b", lead);
    free(lead);
    if (json_array_size(json_object_get(found, "coalition")) == 0) {
        page_append(page, " buys no fix that was found to make winning dearer.");
        return;
    }
    page_append(page,
                result_has(found, "proven_below")
                    ? " is enough to block %N, for %v, which is not proven to be its best use. "
                    : " is best spent on blocking %N, for %v. ",
                json_object_get(found, "coalition"), json_object_get(found, "cost"));
    page_append(page,
                result_has(found, "attack_cost") ? "Winning then costs at least %v."
                                                 : "Then nothing wins.",
                json_object_get(found, "attack_cost"));
}

static void write_summary(struct page *page, const struct account *account)
{
    page_heading(page, 2, "In brief");
    if (!account->found[TOPIC_WINNER] && account->gaps.count > 0)
        page_item(page, 0, "%b %t.",
                  "There is no answer about winning sets:", account->gaps.items[0].why);
    for (int topic = 0; topic < SEARCH_COUNT; topic++)
        if (account->found[topic])
            sum_up_search(page, account, topic);
    for (int topic = TOPIC_BUDGET; topic <= TOPIC_MOVES_BUDGET; topic++)
        if (account->found[topic])
            sum_up_budget(page, account->found[topic]);
    if (!account->found[TOPIC_RISK])
        return;
    const double probability = result_get_number(account->found[TOPIC_RISK], "probability");
    page_item(page, 0, "%b is %g", "The probability that the goal is met", probability);
    page_append(page, probability > 1e-15 && probability < 0.1 ? ", or about 1 in %c." : ".",
                probability > 0 ? round(1 / probability) : 0);
}

static void write_formulas(struct page *page, const struct account *account)
{
    const json_t *rows = json_object_get(account->formulas, "formulas");
    if (json_array_size(rows) == 0)
        return;
    page_heading(page, 2, "The formulas of the file");
    page_say(page, "The file makes these claims about the game, in temporal logic.");
    page_table(page, "ll", (const char *const[]){"Formula", "Verdict"});
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        page_cell(page, "%n", result_get_text(row, "formula"));
        if (result_has(row, "holds"))
            page_cell(page, result_get_flag(row, "holds") ? "holds" : "fails");
        else
            page_cell(page, "not decided: %t", result_get_text(row, "reason"));
    }
}

static void write_search_standing(struct page *page, const struct account *account,
                                  enum topic topic)
{
    const json_t *found = account->found[topic];
    const json_t *cost = json_object_get(found, "cost");
    const json_t *bound = json_object_get(found, "lower_bound");
    const int ranked = (int)json_array_size(json_object_get(found, "ranking"));
    page_cell(page, "%t", SEARCHES[topic].title);
    page_cell(page, finding_is_proven(found) ? "Proven" : "%b", "Only bounded");
    if (!result_has(found, "coalition"))
        page_cell(page, finding_is_proven(found) ? "There is none." : "None costs less than %v.",
                  bound);
    else if (!finding_is_proven(found))
        page_cell(page, "The least cost is between %v and %v.", bound, cost);
    else if (ranked > 1)
        page_cell(page, "None costs less than %v, and the first %d are in their true order.", cost,
                  ranked);
    else
        page_cell(page, "None costs less than %v.", cost);
}

static bool is_listed(const struct account *account, const struct gap *gap)
{
    for (int topic = 0; topic < SEARCH_COUNT; topic++)
        if (account->found[topic] && text_equal(gap->what, SEARCHES[topic].title))
            return true;
    return false;
}

static void write_standing(struct page *page, const struct account *account)
{
    static const char *const titles[TOPIC_COUNT] = {[TOPIC_BUDGET] = "The use of the budget",
                                                    [TOPIC_MOVES_BUDGET] =
                                                        "The use of the budget for moves",
                                                    [TOPIC_POWER] = "Power",
                                                    [TOPIC_RISK] = "Risk"};
    page_heading(page, 2, "What is proven");
    page_say(page,
             "%b means that every possibility was covered, and none merely sampled. All of it "
             "is about the model and the costs as they were given, and is only as true of the "
             "world as they are.",
             "Proven");
    page_table(page, "lll", (const char *const[]){"Result", "Standing", "Remark"});
    for (int topic = 0; topic < TOPIC_COUNT; topic++) {
        if (account->found[topic] && topic < SEARCH_COUNT)
            write_search_standing(page, account, topic);
        if (!account->found[topic] || topic < SEARCH_COUNT)
            continue;
        const bool is_done = text_equal(result_get_text(account->found[topic], "status"), "done") &&
                             !result_has(account->found[topic], "proven_below");
        page_cell(page, "%t", titles[topic]);
        page_cell(page, is_done ? "Proven" : "%b", "Unfinished");
        page_cell(page, !is_done              ? "It was stopped early."
                        : topic < TOPIC_POWER ? "No fixes within the budget do more."
                                              : "The figures are rounded to four digits.");
    }
    for (int i = 0; i < account->gaps.count; i++) {
        const struct gap *gap = &account->gaps.items[i];
        if (is_listed(account, gap))
            continue;
        page_cell(page, "%t", gap->what);
        page_cell(page, "%b", gap->is_limit ? "Unfinished" : "Left out");
        page_cell(page, "That is because %t.", gap->why);
    }
    for (int topic = 0; topic < SEARCH_COUNT; topic++) {
        if (result_has(account->found[topic], "warning")) {
            page_say(page, "%b %t.", "Warning:", result_get_text(account->found[topic], "warning"));
            break;
        }
    }
}

/* What the report may have worked out by itself, as a command and a check of its cost. */
static void write_search_lines(FILE *out, const struct account *account, enum topic topic)
{
    const json_t *found = account->found[topic];
    const size_t ranked = json_array_size(json_object_get(found, "ranking"));
    if (!finding_is_proven(found))
        fputs("# This search was stopped early, and may take long.\n", out);
    fputs(topic == TOPIC_WINNER ? "seek" : "block", out);
    if (ranked > 1)
        fprintf(out, " top=%zu", ranked);
    if (json_object_size(json_object_get(found, "without")) > 0)
        fputs(" without=yes", out);
    if (account->deadline)
        fprintf(out, " deadline=%ld", result_index(account->deadline));
    fputc('\n', out);
    if (!finding_is_proven(found) || !result_has(found, "cost"))
        return;
    fputs("assert cost == ", out);
    result_write_value(out, json_object_get(found, "cost"));
    fputc('\n', out);
}

static void write_script(struct page *page, const struct account *account, const char *script)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(script, out);
    if (account->found[TOPIC_WINNER] || account->formulas)
        fputs("\n# The answers of this report\n", out);
    for (int topic = TOPIC_WINNER; topic <= TOPIC_BLOCK; topic++)
        if (account->found[topic])
            write_search_lines(out, account, topic);
    if (account->formulas)
        fputs("holds\n", out);
    char *text = text_end(&builder);
    page_heading(page, 2, "How to repeat this");
    page_say(page,
             "Save these lines as %n in the folder where this report was written, and run %n. They "
             "need the files that they name.",
             "repeat.ent", "entente repeat.ent");
    page_code(page, text);
    free(text);
}

void account_write(struct page *page, const struct account *account, const char *script)
{
    static section *const sections[] = {write_summary, write_question, write_formulas,
                                        write_answer,  write_block,    write_budget,
                                        write_power,   write_risk,     write_standing};
    const char *path = account->subject->kind->source(account->subject)->path;
    const char *slash = path ? strrchr(path, '/') : NULL;
    char *title = text_format("A report on %s", account->subject->name);
    page_begin(page, title);
    free(title);
    page_say(page,
             "Entente %t, a program that works out who must cooperate to reach a goal, wrote this",
             ENTENTE_VERSION);
    page_say(page, slash ? "from the file %n" : "for a generated game", slash ? slash + 1 : "");
    /* What follows a semicolon is for the one who loads the file. */
    const char *summary = result_get_text(account->description, "summary");
    char *size = text_slice(summary, strcspn(summary, ";"));
    page_say(page, "(%t).", size);
    free(size);
    for (int i = 0; i < COUNT_OF(sections); i++)
        sections[i](page, account);
    write_script(page, account, script);
    page_end(page);
}
