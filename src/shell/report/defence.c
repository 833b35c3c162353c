/* The part of a report for the defender: the cheapest blocks, and what a budget can do. */
#include "account.h"
#include "entente/experiment/figure.h"

enum { MOST_PARTS = 1000 };

static void write_parts(struct page *page, const struct account *account, enum topic topic)
{
    const struct names *names =
        topic == TOPIC_MOVES ? account->hiring.actions : account->hiring.agents;
    const json_t *needs = json_object_get(account->needs[topic], "needs");
    double *prices = cost_table_list(account->hiring.setup->block, names, NULL, 1);
    text_list parts = result_to_texts(account_members(account, topic));
    const char columns[] = {'l', account_has_labels(account) ? 'l' : '-', 'r',
                            json_object_size(needs) > 0 ? 'l' : '-', '\0'};
    page_table(page, columns,
               (const char *const[]){topic == TOPIC_MOVES ? "Move" : account->words->heading,
                                     "Meaning", "Price", "A way to win that only this stops"});
    for (int i = 0; i < parts.count && i < MOST_PARTS; i++) {
        const char *name = parts.items[i];
        const int number = names_find(names, name);
        const json_t *attack = json_object_get(needs, name);
        page_cell(page, "%n", name);
        page_cell(page, account_label(account, name) ? "%t" : "", account_label(account, name));
        page_cell(page, number >= 0 ? "%c" : "", number >= 0 ? prices[number] : 0);
        if (json_is_array(attack))
            page_cell(page, "%N", attack);
        else
            page_cell(page, attack ? "There is none." : "Not worked out.");
    }
    page_break(page);
    if (parts.count > MOST_PARTS)
        page_say(page, "The other %d are left out.", parts.count - MOST_PARTS);

    text_list_clear(&parts);
    free(prices);
}

static void write_search(struct page *page, const struct account *account, enum topic topic)
{
    const json_t *found = account->found[topic];
    const int count = (int)json_array_size(account_members(account, topic));
    if (count == 0)
        return;
    const bool is_proven = finding_is_proven(found);
    if (topic == TOPIC_MOVES) {
        page_heading(page, 2,
                     is_proven ? "The cheapest moves to forbid"
                               : "The best moves to forbid that were found");
        page_say(page, "If these moves are forbidden, even all the agents together lose.");
    } else {
        page_heading(page, 2, is_proven ? "The cheapest block" : "The best block found");
        page_say(page, "A %b is a set of %t without which nothing wins.", "block",
                 account->words->agents);
    }
    page_say(page, account->hiring.setup->block
                       ? "Blocking has prices of its own."
                       : "No prices were given for blocking, so each counts 1.");
    for (int i = 0; i < account->hiring.setup->block_requirements.count; i++)
        page_say(page, "Blocks are subject to the requirement %n.",
                 account->hiring.setup->block_requirements.items[i]);
    page_say(page, "This block costs %v.", json_object_get(found, "cost"));
    write_bounds(page, found);
    write_parts(page, account, topic);
    write_ranking(page, account, topic);
}

void write_block(struct page *page, const struct account *account)
{
    write_search(page, account, TOPIC_BLOCK);
    write_search(page, account, TOPIC_MOVES);
}

static void write_curve(struct page *page, const struct account *account, enum topic topic)
{
    const json_t *found = account->found[topic];
    const json_t *curve = json_object_get(found, "curve");
    if (!found)
        return;
    page_heading(page, 2,
                 topic == TOPIC_BUDGET ? "What a budget can do" : "What a budget for moves can do");
    page_say(page,
             "A defender who cannot afford a whole block can still make winning dearer. Each row "
             "is a step up in spending, to at most %v, with the fixes that make the cheapest "
             "remaining way to win as dear as it can be.",
             json_object_get(found, "budget"));
    if (topic == TOPIC_BUDGET)
        page_say(page, "A fix takes one %t away, at its price for blocking.",
                 account->words->agent);
    else
        page_say(page, "A fix forbids one move, at its price for blocking.");
    if (result_has(found, "proven_below"))
        page_say(page, "%b The rows are proven to be the best only for budgets below %v.",
                 "The search stopped early.", json_object_get(found, "proven_below"));
    page_table(page, "rllr",
               (const char *const[]){"Spent", "Fixes", "The cheapest winning set that is left",
                                     "Its cost"});
    for (size_t i = 0; i < json_array_size(curve); i++) {
        const json_t *point = json_array_get(curve, i);
        const bool is_left = result_has(point, "attack_cost");
        page_cell(page, "%v", json_object_get(point, "cost"));
        page_cell(page, "%N", json_object_get(point, "coalition"));
        page_cell(page, is_left ? "%N" : "Nothing wins.", json_object_get(point, "attack"));
        page_cell(page, is_left ? "%v" : "", json_object_get(point, "attack_cost"));
    }
    if (!result_has(found, "figure") || json_array_size(curve) < 2)
        return;
    struct text_builder builder;
    figure_write_svg(text_begin(&builder), json_object_get(found, "figure"));
    char *svg = text_end(&builder);
    page_picture(page, svg, "A plot of the cost of winning against the budget");
    free(svg);
}

void write_budget(struct page *page, const struct account *account)
{
    write_curve(page, account, TOPIC_BUDGET);
    write_curve(page, account, TOPIC_MOVES_BUDGET);
}
