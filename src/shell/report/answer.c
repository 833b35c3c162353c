/* The part of a report about the cheapest winner: its bill, its play or derivation, why it needs
 * each member, and its rivals. */
#include <math.h>

#include "../session/drawings.h"
#include "account.h"

enum { MOST_BILLED = 1000, MOST_STEPS = 60, DEEPEST = 16, SHORT_SET = 6 };

const json_t *account_members(const struct account *account, enum topic topic)
{
    const json_t *members = json_object_get(account->found[topic], "coalition");
    return json_is_array(members) ? members : NULL;
}

void write_bounds(struct page *page, const json_t *result)
{
    const json_t *bound = json_object_get(result, "lower_bound");
    if (finding_is_proven(result))
        page_say(page, "It is proven that none is cheaper.");
    else
        page_say(page, "%b The search stopped early, and showed only that none costs less than %v.",
                 result_has(result, "coalition") ? "This is not proven to be the cheapest."
                                                 : "There may be one all the same.",
                 bound);
}

static double price_of(const struct account *account, const double *prices, const char *move)
{
    const int action = names_find(account->hiring.actions, move);
    return prices && action >= 0 ? prices[action] : 0;
}

/* The moves are listed only if they are those of the play that the search has priced. */
static void bill_moves(struct page *page, const struct account *account, double total)
{
    const json_t *moves = json_object_get(account->play, "moves");
    double *prices = hiring_prices(&account->hiring);
    double sum = 0;
    for (size_t i = 0; i < json_array_size(moves); i++)
        sum += price_of(account, prices, result_get_text(json_array_get(moves, i), "move"));
    const bool is_itemised =
        fabs(sum - total) <= 1e-12 * total && json_array_size(moves) <= MOST_STEPS;
    for (size_t i = 0; is_itemised && i < json_array_size(moves); i++) {
        const char *move = result_get_text(json_array_get(moves, i), "move");
        if (price_of(account, prices, move) == 0)
            continue;
        page_cell(page, "the move %n", move);
        page_cell(page, "");
        page_cell(page, "%c", price_of(account, prices, move));
    }
    free(prices);
    if (is_itemised)
        return;
    page_cell(page, "the moves, at most");
    page_cell(page, "");
    page_cell(page, "%c", total);
}

static void write_bill(struct page *page, const struct account *account)
{
    const json_t *found = account->found[TOPIC_WINNER];
    const json_t *members = account_members(account, TOPIC_WINNER);
    const double play_cost = result_get_number(found, "play_cost");
    const char *formula = account->hiring.setup->formula;
    double *wages = hiring_wages(&account->hiring);
    double rest = 0;
    page_table(
        page, account_has_labels(account) ? "llr" : "l-r",
        (const char *const[]){play_cost > 0 ? "Item" : account->words->heading, "Meaning", "Cost"});
    for (size_t i = 0; i < json_array_size(members); i++) {
        const char *name = json_string_value(json_array_get(members, i));
        const int agent = name ? names_find(account->hiring.agents, name) : -1;
        rest += agent >= 0 && i >= MOST_BILLED ? wages[agent] : 0;
        if (agent < 0 || i >= MOST_BILLED)
            continue;
        page_cell(page, "%n", name);
        page_cell(page, account_label(account, name) ? "%t" : "", account_label(account, name));
        page_cell(page, formula ? "" : "%c", wages[agent]);
    }
    free(wages);
    if (json_array_size(members) > MOST_BILLED) {
        page_cell(page, "%d more", (int)json_array_size(members) - MOST_BILLED);
        page_cell(page, "");
        page_cell(page, formula ? "" : "%c", rest);
    }
    if (formula) {
        page_cell(page, "together, by the formula");
        page_cell(page, "");
        page_cell(page, "%c", result_get_number(found, "cost") - play_cost);
    }
    if (play_cost > 0)
        bill_moves(page, account, play_cost);
    char *total = text_format("%.15g", result_get_number(found, "cost"));
    page_cell(page, "%b", "Total");
    page_cell(page, "");
    page_cell(page, "%b", total);
    free(total);
}

static void write_rule(struct page *page, const json_t *row)
{
    const double needs = result_get_number(row, "needs");
    const double of = result_get_number(row, "of");
    if (result_has(row, "reaches"))
        page_append(page, " needs a weight of %c out of %c, and has %c from:", needs, of,
                    result_get_number(row, "reaches"));
    else if (needs <= 0)
        page_append(page, " always holds");
    else if (of == 1)
        page_append(page, " follows from:");
    else if (needs == of)
        page_append(page, " needs all of:");
    else
        page_append(page, " needs %c of its %c inputs, and has:", needs, of);
}

static void write_derivation(struct page *page, const json_t *rows)
{
    page_say(page, "Each line holds because of the lines that are indented below it.");
    int omitted = 0;
    for (size_t i = 0, shown = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const int depth = (int)result_get_number(row, "depth");
        if (depth > DEEPEST || shown++ >= MOST_STEPS) {
            omitted++;
            continue;
        }
        page_item(page, depth, result_get_flag(row, "negated") ? "not " : "");
        page_append(page, result_has(row, "name") ? "%n" : "a gate", result_get_text(row, "name"));
        if (result_has(row, "label"))
            page_append(page, " (%t)", result_get_text(row, "label"));
        if (result_has(row, "weight"))
            page_append(page, ", with weight %v", json_object_get(row, "weight"));
        if (result_has(row, "needs"))
            write_rule(page, row);
        if (result_has(row, "see"))
            page_append(page, ", which is shown %t", result_get_text(row, "see"));
    }
    if (omitted > 0)
        page_say(page, "%d more lines are left out.", omitted);
}

static void write_play(struct page *page, const json_t *play)
{
    const json_t *moves = json_object_get(play, "moves");
    const int count = (int)json_array_size(moves);
    const bool is_drawn = result_has(play, "threshold");
    if (is_drawn)
        page_say(page,
                 "The set can make sure of %t %v. In this play both sides do their "
                 "best, and "
                 "the likeliest new outcomes come up.",
                 result_get_flag(play, "minimize") ? "a probability of at most"
                                                   : "a probability of",
                 json_object_get(play, "value"));
    else if (result_has(play, "plan"))
        page_say(page, "This is one plan, which need not be the shortest.");
    else if (result_has(play, "policy"))
        page_say(page,
                 "The set wins whatever the outcomes. This is the longest play of its policy.");
    else
        page_say(page,
                 "The set wins whatever the others do. This is one play in which they resist.");
    const char *columns = result_has(json_array_get(moves, 0), "agent") ? "rll" : "r-l";
    page_table(page, is_drawn ? "rlllr" : columns,
               (const char *const[]){"Step", "Who moves", "Move", "Outcome", "Chance"});
    for (int i = 0; i < count && i < MOST_STEPS; i++) {
        const json_t *move = json_array_get(moves, i);
        char *text = result_has(move, "call") ? describe_move(move) : play_move_text(move);
        page_cell(page, "%d", i + 1);
        page_cell(page,
                  json_is_false(json_object_get(move, "member")) ? "%n (not in the set)" : "%n",
                  result_get_text(move, "agent"));
        page_cell(page, "%n", text);
        free(text);
        if (is_drawn) {
            page_cell(page, "%n", result_get_text(move, "outcome"));
            page_cell(page, "%v", json_object_get(move, "chance"));
        }
    }
    if (count > MOST_STEPS)
        page_say(page, "The play goes on for at least %d more steps.", count - MOST_STEPS);
    else if (result_has(play, "repeats"))
        page_say(page, "From step %v on, this can repeat for ever.",
                 json_object_get(play, "repeats"));
    else if (text_equal(result_get_text(play, "state"), "won"))
        page_say(page, "Then the goal is met.");
    else if (text_equal(result_get_text(play, "state"), "going"))
        page_say(page, "The play goes on from there.");
}

/* A new list of the names in one list that are not in another. */
static json_t *difference(const json_t *names, const json_t *less)
{
    json_t *excluded = json_object();
    text_list texts = result_to_texts(less);
    for (int i = 0; i < texts.count; i++)
        result_put_flag(excluded, texts.items[i], true);
    text_list_clear(&texts);
    json_t *rest = json_array();
    for (size_t i = 0; i < json_array_size(names); i++) {
        json_t *name = json_array_get(names, i);
        if (json_is_string(name) && !json_object_get(excluded, json_string_value(name)))
            json_array_append(rest, name);
    }
    json_decref(excluded);
    return rest;
}

/* Adds a set: in full if it is short, and else by how it differs from the answer. */
static void write_rival(struct page *page, page_writer *write, const json_t *rival,
                        const json_t *first)
{
    json_t *added = difference(rival, first);
    json_t *dropped = difference(first, rival);
    const size_t changes = json_array_size(added) + json_array_size(dropped);
    if (json_array_size(rival) <= SHORT_SET || changes >= json_array_size(rival))
        write(page, "%N", rival);
    else if (changes == 0)
        write(page, "the answer above");
    else if (json_array_size(added) == 0)
        write(page, "as the answer, but without %N", dropped);
    else
        write(page, "as the answer, but with %N in place of %N", added, dropped);
    json_decref(added);
    json_decref(dropped);
}

static void write_need(struct page *page, const struct account *account, const char *name)
{
    const json_t *core =
        json_object_get(json_object_get(account->needs[TOPIC_WINNER], "needs"), name);
    const json_t *rival =
        json_object_get(json_object_get(account->found[TOPIC_WINNER], "without"), name);
    json_t *self = json_pack("[s]", name);
    json_t *others = difference(core, self);
    const bool is_in_all = json_is_array(core) && json_array_size(others) == 0;
    page_item(page, 0, account_label(account, name) ? "%n (%t)" : "%n", name,
              account_label(account, name));
    if (!core)
        page_append(page, " was not examined in time.");
    else if (json_is_null(core))
        page_append(
            page,
            " is not needed to win. It is here for the sake of the costs or of a requirement.");
    else if (is_in_all)
        page_append(page, " is in every winning set.");
    else
        page_append(page, " is needed, as every winning set has either this or %O.", others);
    if (result_has(rival, "coalition")) {
        page_append(page,
                    " Without it, the cheapest set costs %v: ", json_object_get(rival, "cost"));
        write_rival(page, page_append, json_object_get(rival, "coalition"),
                    account_members(account, TOPIC_WINNER));
        page_append(page, ".");
    } else if (rival && !is_in_all) {
        page_append(page, " No set that is allowed wins without it.");
    }
    json_decref(others);
    json_decref(self);
}

static void write_needs(struct page *page, const struct account *account)
{
    if (json_object_size(json_object_get(account->needs[TOPIC_WINNER], "needs")) == 0)
        return;
    char *heading = text_format("Why each %s is needed", account->words->agent);
    page_heading(page, 2, heading);
    free(heading);
    text_list names = result_to_texts(account_members(account, TOPIC_WINNER));
    for (int i = 0; i < names.count && i < MOST_ROWS; i++)
        write_need(page, account, names.items[i]);
    if (names.count > MOST_ROWS)
        page_say(page, "The other %d are left out.", names.count - MOST_ROWS);
    text_list_clear(&names);
}

void write_ranking(struct page *page, const struct account *account, enum topic topic)
{
    const json_t *found = account->found[topic];
    const json_t *ranking = json_object_get(found, "ranking");
    const int count = (int)json_array_size(ranking);
    const bool is_all = result_get_flag(found, "exhausted");
    const char *noun = topic == TOPIC_WINNER ? "winning set" : "block";
    const char *other = result_get_flag(found, "constrained") ? "other allowed" : "other";
    if (json_array_size(account_members(account, topic)) == 0 || (count < 2 && !is_all))
        return;
    page_heading(page, topic == TOPIC_WINNER ? 2 : 3,
                 topic == TOPIC_WINNER ? "The alternatives" : "Other blocks");
    if (count < 2) {
        page_say(page, "There is no alternative: every %t %t contains this one.", other, noun);
        return;
    }
    page_say(page, "These are the %d cheapest %ts, in order. None contains an earlier one.", count,
             noun);
    if (is_all)
        page_say(page, "Every %t %t contains one of them.", other, noun);
    page_table(page, "rrl",
               (const char *const[]){"Rank", "Cost", topic == TOPIC_WINNER ? "Set" : "Block"});
    for (int i = 0; i < count && i < MOST_BILLED; i++) {
        const json_t *entry = json_array_get(ranking, i);
        page_cell(page, "%d", i + 1);
        page_cell(page, "%v", json_object_get(entry, "cost"));
        write_rival(page, page_cell, json_object_get(entry, "coalition"),
                    account_members(account, topic));
    }
    if (count > MOST_BILLED)
        page_say(page, "The other %d are left out.", count - MOST_BILLED);
}

static void write_way(struct page *page, const json_t *play)
{
    const json_t *rows = json_object_get(play, "derivation");
    if (!result_get_flag(play, "winning") ||
        json_array_size(rows) + json_array_size(json_object_get(play, "moves")) == 0)
        return;
    page_heading(page, 3, "How it wins");
    if (rows)
        write_derivation(page, rows);
    else
        write_play(page, play);
}

void write_answer(struct page *page, const struct account *account)
{
    const json_t *found = account->found[TOPIC_WINNER];
    const json_t *members = account_members(account, TOPIC_WINNER);
    const int count = (int)json_array_size(members);
    if (!members) {
        write_picture(page, account);
        return;
    }
    page_heading(page, 2,
                 finding_is_proven(found) ? "The cheapest winning set"
                                          : "The best winning set found");
    if (count == 0)
        page_say(page, "The goal is met with no %t at all, at a cost of %v.", account->words->agent,
                 json_object_get(found, "cost"));
    else if (count == names_count(account->hiring.agents))
        page_say(page, "It has every %t, and costs %v.", account->words->agent,
                 json_object_get(found, "cost"));
    else
        page_say(page, "It has %d of the %d %t, and costs %v.", count,
                 names_count(account->hiring.agents), account->words->agents,
                 json_object_get(found, "cost"));
    write_bounds(page, found);
    if (count > 0 || result_get_number(found, "cost") != 0)
        write_bill(page, account);
    write_way(page, account->play);
    write_picture(page, account);
    write_needs(page, account);
    write_ranking(page, account, TOPIC_WINNER);
}
