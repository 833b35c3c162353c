/* The part of a report that says what the subject is and what is asked of it, in its field's words.
 */
#include "../session/chance_object.h"
#include "../session/circuit_object.h"
#include "../session/game_object.h"
#include "../session/task_object.h"
#include "../session/worlds.h"
#include "account.h"
#include "entente/game/strips.h"
#include "entente/solve/task_play.h"

static const struct wording FAULT_TREE = {
    .nature = "This is a fault tree. Basic events, such as the failures of parts, combine through "
              "gates to cause a top event.",
    .agent = "event",
    .agents = "events",
    .heading = "Event",
    .wins = "causes the top event",
    .to_block = {"prevent", ""}};

static const struct wording ATTACK_GRAPH = {
    .nature = "This is an attack graph. From conditions, such as open ports and flaws in programs, "
              "its rules derive what an attacker can do.",
    .agent = "condition",
    .agents = "conditions",
    .heading = "Condition",
    .wins = "lets the attack succeed",
    .to_block = {"remove", ""}};

static const struct wording VOTE = {
    .nature = "This is a weighted vote. A motion is carried if those who vote for it have enough "
              "weight between them.",
    .agent = "voter",
    .agents = "voters",
    .heading = "Voter",
    .wins = "carries the vote",
    .to_block = {"turn", " against the motion"}};

static const struct wording CIRCUIT = {
    .nature =
        "This is a circuit, such as an attack tree. Its inputs combine through gates, each of "
        "which needs some or all of what leads into it.",
    .agent = "input",
    .agents = "inputs",
    .heading = "Input",
    .wins = "makes the goal true",
    .to_block = {"remove", ""}};

static const struct wording NETWORK = {
    .nature = "This is a network. Each node has an agent who decides there, and an agent who does "
              "not cooperate may refuse to pass anything on.",
    .agent = "agent",
    .agents = "agents",
    .heading = "Agent",
    .wins = "can get from the start to the goal",
    .to_block = {"keep", " from cooperating"}};

static const struct wording GAME = {
    .nature = "This is a game in which agents make moves. Those who do not cooperate are taken to "
              "do all that they can to spoil the goal.",
    .agent = "agent",
    .agents = "agents",
    .heading = "Agent",
    .wins = "can force the goal",
    .to_block = {"keep", " from cooperating"}};

static const struct wording PLANNING = {
    .nature = "This is a planning problem. Those who are hired plan as one. An object that is not "
              "hired takes part in no action, and a fact that is not hired is false at the start.",
    .agent = "resource",
    .agents = "resources",
    .heading = "Resource",
    .wins = "has a plan that is sure to reach the goal",
    .to_block = {"take", " away"}};

static const struct wording TILEWORLD = {
    .nature = "This is a Tileworld. Agents move about a board, and clear it by pushing tiles into "
              "holes.",
    .agent = "agent",
    .agents = "agents",
    .heading = "Agent",
    .wins = "can clear the board",
    .to_block = {"take", " off the board"}};

static const struct wording CHANCE = {.nature =
                                          "This is a game of chance. Agents take turns, and a move "
                                          "may have several outcomes, each with a probability.",
                                      .agent = "agent",
                                      .agents = "agents",
                                      .heading = "Agent",
                                      .wins = "can make sure of the goal's probability",
                                      .to_block = {"turn", " against the goal"}};

static const struct game *game_of(const struct object *subject)
{
    return subject->kind == &game_kind ? ((const struct game_object *)subject)->base : NULL;
}

const struct wording *wording_of(const struct object *subject)
{
    if (subject->kind == &world_kind)
        return &TILEWORLD;
    if (object_task(subject))
        return &PLANNING;
    if (object_has_chance_goal(subject))
        return &CHANCE;
    if (game_of(subject)) {
        const struct edge_game *network = edge_game_of(game_of(subject));
        return network && network->refusal_count > 0 ? &NETWORK : &GAME;
    }
    const struct format *format = subject->kind->source(subject)->format;
    if (format->read == circuit_object_read_open_psa)
        return &FAULT_TREE;
    if (format->read == circuit_object_read_mulval)
        return &ATTACK_GRAPH;
    return format->read == circuit_object_read_vote ? &VOTE : &CIRCUIT;
}

const char *account_label(const struct account *account, const char *agent)
{
    const struct circuit *circuit = object_circuit(account->subject);
    const int number = circuit && agent ? names_find(&circuit->agents, agent) : -1;
    return number >= 0 ? circuit->nodes.items[number].label : NULL;
}

bool account_has_labels(const struct account *account)
{
    const struct circuit *circuit = object_circuit(account->subject);
    for (int agent = 0; circuit && agent < circuit_agent_count(circuit); agent++)
        if (circuit->nodes.items[agent].label)
            return true;
    return false;
}

static void write_ends(struct page *page, const struct edge_game *network, bool has_own_goal)
{
    json_t *starts = json_array();
    for (int i = 0; i < network->starts.count; i++)
        json_array_append_new(starts,
                              result_text(names_at(&network->nodes, network->starts.items[i])));
    if (network->starts.count == 1)
        page_say(page, "The start is %N.", starts);
    else if (network->game.picks_start)
        page_say(page, "The start may be picked from %N.", starts);
    else
        page_say(page, "A set must win from each of the starts %N.", starts);
    json_t *goals = result_members(&network->nodes, network->goals);
    if (has_own_goal)
        page_say(page, "The goal is to reach %O.", goals);
    json_decref(goals);
    json_decref(starts);
}

static void write_facts_goal(struct page *page, const struct strips *strips)
{
    json_t *facts = json_array();
    for (int i = 0; i < strips->goal.count; i++)
        json_array_append_new(facts,
                              result_text(names_at(&strips->propositions, strips->goal.items[i])));
    page_say(page, "The goal is to make %N true.", facts);
    json_decref(facts);
}

static void write_task_goal(struct page *page, const struct task *task)
{
    json_t *literals = task_describe_literals(task, task_literals(task, task->goal));
    page_say(page, "The goal is to make %N true.", literals);
    if (task->has_action_costs)
        page_say(page, "The file's action costs are not counted.");
    json_decref(literals);
}

static void write_goal(struct page *page, const struct account *account)
{
    const struct circuit *circuit = object_circuit(account->subject);
    const struct game *game = game_of(account->subject);
    const char *goal = result_get_text(account->description, "goal");
    const char *label = circuit ? circuit_at(circuit, circuit->goal)->label : NULL;
    if (object_task(account->subject))
        write_task_goal(page, object_task(account->subject));
    if (game && edge_game_of(game))
        write_ends(page, edge_game_of(game), !*goal);
    if (game && strips_of(game) && !*goal)
        write_facts_goal(page, strips_of(game));
    if (*goal)
        page_say(page, label ? "The %t is %n (%t)." : "The %t is %n.",
                 account->words == &FAULT_TREE ? "top event"
                 : account->words == &VOTE     ? "rule"
                                               : "goal",
                 goal, label);
    if (*goal && account->words == &CHANCE)
        page_say(page,
                 "P is the probability that the set can make sure of, whatever the others do.");
    if (*goal && (game || account->words == &CHANCE))
        page_say(page, "In a goal, F stands for “at some point”, G for “always”, U for “until” and "
                       "X for “next”.");
    if (circuit && circuit->has_negation)
        page_say(page, "Since some gates negate, a set wins if any part of it does so alone.");
    if (account->deadline)
        page_say(page, "They have at most %v step%t.", account->deadline,
                 text_plural(result_index(account->deadline)));
    if (result_has(account->description, "committed"))
        page_say(page, "Some agents are bound to follow %N.",
                 json_object_get(account->description, "committed"));
}

static void write_information(struct page *page, const struct account *account)
{
    if (!result_has(account->description, "information"))
        return;
    const struct arena *arena = ((const struct game_object *)account->subject)->arena;
    if (!text_equal(result_get_text(account->description, "information"), "observed")) {
        page_say(page, "The answers assume perfect information: each agent may use the whole "
                       "state, even what the file says that it does not observe.");
        return;
    }
    page_say(page, "Each agent may use only what it observes.");
    if (arena_rests_on_memory(arena))
        page_say(page,
                 "Members who observe different things remember %d observation%t before the "
                 "present one, and a set that loses here might win with more.",
                 MEMORY_OF_SEVERAL, text_plural(MEMORY_OF_SEVERAL));
}

static void write_costs(struct page *page, const struct account *account)
{
    const struct hiring *hiring = &account->hiring;
    double *wages = hiring_wages(hiring);
    bool are_ones = true;
    for (int agent = 0; agent < names_count(hiring->agents); agent++)
        are_ones &= wages[agent] == 1;
    free(wages);
    if (hiring->setup->formula)
        page_say(page, "A set costs %n, in which a name counts 1 if it is in the set and 0 if not.",
                 hiring->setup->formula);
    else if (are_ones)
        page_say(page, "Each %t costs 1.", account->words->agent);
    else
        page_say(page, "Each %t has a cost, and those of a set are added up.",
                 account->words->agent);
    if (result_has(account->found[TOPIC_WINNER], "play_cost"))
        page_say(page,
                 "To that comes the most that the moves can cost, if the set plays its best.");
    else if (are_ones && !hiring->setup->formula)
        page_say(page, "So the cheapest set is the smallest.");
    for (int i = 0; i < hiring->setup->requirements.count; i++)
        page_say(page, "A set is allowed only if it meets the requirement %n.",
                 hiring->setup->requirements.items[i]);
}

static void write_board(struct page *page, const struct account *account)
{
    struct text_builder builder;
    account->subject->kind->show(text_begin(&builder), account->subject);
    char *board = text_end(&builder);
    page_break(page);
    page_say(page, "On the board, a digit is an agent, %n a tile, %n a hole and %n a wall.", "T",
             "V", "#");
    page_code(page, board);
    free(board);
}

void write_question(struct page *page, const struct account *account)
{
    const struct wording *words = account->words;
    page_heading(page, 2, "The question");
    page_say(page, "%t", words->nature);
    write_goal(page, account);
    write_information(page, account);
    page_break(page);
    page_say(page,
             "A set of %t %b if it %t. The question is which winning set is the cheapest, and "
             "what is the cheapest way to stop them all.",
             words->agents, "wins", words->wins);
    write_costs(page, account);
    if (account->subject->kind == &world_kind)
        write_board(page, account);
}
