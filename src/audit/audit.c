/* The checker of certificates. It compares the head of the proof with the claim, has an inspector
 * check the answer's region and each core's, and then the bound. The first flaw ends it. */
#include "audit.h"

#include <math.h>

#include "entente/base/exact.h"
#include "entente/base/guard.h"

/* Of a wage, so that the sum of all stays below infinity. */
enum { MOST_BITS = 96 };

static dd truth_of(const struct term *term, const dd *values)
{
    const dd left = term->left < 0 ? DD_FALSE : values[term->left];
    const dd right = term->right < 0 ? DD_FALSE : values[term->right];
    const dd table[][2] = {[TERM_NOT] = {DD_FALSE, DD_TRUE},
                           [TERM_AND] = {right, DD_FALSE},
                           [TERM_OR] = {DD_TRUE, right},
                           [TERM_IMPLIES] = {right, DD_TRUE},
                           [TERM_IFF] = {right, dd_not(right)}};
    if (term->connective == TERM_TRUTH)
        return term->value > 0 ? DD_TRUE : DD_FALSE;
    return dd_choose(left, table[term->connective][0], table[term->connective][1]);
}

struct goal_status audit_goal_status(const struct audit *audit,
                                     dd (*atom)(const void *context, int fact), const void *context,
                                     dd *scratch)
{
    const struct formula *goal = audit->claim.goal;
    int safe = -1;
    int target = -1;
    if (!goal || !formula_is_reachability(goal, &safe, &target))
        return (struct goal_status){.met = atom(context, -1), .safe = DD_TRUE};
    for (int i = 0; i < formula_root(goal); i++) {
        const struct term *term = &goal->terms.items[i];
        if (term->connective <= TERM_GOAL)
            scratch[i] = atom(context, term->connective == TERM_NAME ? term->name : -1);
        else
            scratch[i] = truth_of(term, scratch);
    }
    return (struct goal_status){.met = scratch[target], .safe = safe < 0 ? DD_TRUE : scratch[safe]};
}

struct adjacency audit_rules_by_owner(const struct strips *strips)
{
    int *owners = memory_new(strips->rules.count, sizeof(int));
    for (int i = 0; i < strips->rules.count; i++)
        owners[i] = strips->rules.items[i].owner;
    const struct adjacency rules =
        adjacency_group(names_count(&strips->agents), owners, NULL, strips->rules.count);
    free(owners);
    return rules;
}

/* A proof shows its numbers to 15 digits. They only name the claim, and bound nothing. */
static bool same_number(const json_t *value, double number)
{
    char shown[32];
    snprintf(shown, sizeof(shown), "%.*g", EXACT_DIGITS, number);
    return json_is_number(value) &&
           (json_number_value(value) == number || json_number_value(value) == strtod(shown, NULL));
}

/* A sum may have more digits, and be rounded either way when it is written. */
static bool is_cost_of(const struct audit *audit, const json_t *value, const struct set *coalition)
{
    mpq_t sum, wage;
    mpq_inits(sum, wage, NULL);
    SET_EACH(agent, coalition) {
        exact_of_double(wage, audit->claim.wages[agent]);
        mpq_add(sum, sum, wage);
    }
    const double cost = mpq_get_d(sum);
    mpq_clears(sum, wage, NULL);
    const double last_digit =
        cost > 0 ? pow(10, floor(log10(json_number_value(value))) + 1 - EXACT_DIGITS) : 0;
    return json_is_number(value) && fabs(json_number_value(value) - cost) <= 0.8 * last_digit;
}

/* The wages as multiples of their greatest common divisor, or NULL if those are too large. */
static amount *whole_wages(const struct claim *claim)
{
    const int count = names_count(claim->agents);
    mpq_t *exact = memory_new(count, sizeof(mpq_t));
    mpq_t unit;
    mpq_init(unit);
    for (int agent = 0; agent < count; agent++) {
        mpq_init(exact[agent]);
        exact_of_double(exact[agent], claim->wages[agent]);
        mpz_gcd(mpq_numref(unit), mpq_numref(unit), mpq_numref(exact[agent]));
        mpz_lcm(mpq_denref(unit), mpq_denref(unit), mpq_denref(exact[agent]));
    }
    amount *wages = memory_new(count, sizeof(amount));
    bool fit = true;
    for (int agent = 0; agent < count; agent++) {
        if (mpq_sgn(unit) > 0)
            mpq_div(exact[agent], exact[agent], unit);
        fit &= mpz_sizeinbase(mpq_numref(exact[agent]), 2) <= MOST_BITS;
        if (fit)
            mpz_export(&wages[agent], NULL, 1, sizeof(amount), 0, 0, mpq_numref(exact[agent]));
        mpq_clear(exact[agent]);
    }
    mpq_clear(unit);
    free(exact);
    if (fit)
        return wages;
    free(wages);
    return NULL;
}

amount audit_wages(const struct audit *audit, const struct set *coalition)
{
    amount wages = 0;
    SET_EACH(agent, coalition)
        wages += audit->wages[agent];
    return wages;
}

/* A list that is left out is empty. */
static bool lists(const struct audit *audit, const char *field, const struct set *agents)
{
    if (!json_object_get(audit->proof, field))
        return set_is_empty(agents);
    struct set *listed = result_to_set(audit->claim.agents, json_object_get(audit->proof, field));
    const bool same = listed && set_equal(listed, agents);
    free(listed);
    return same;
}

/* A block's proof may leave out a price of one. */
static bool has_same_wages(const struct audit *audit)
{
    const struct claim *claim = &audit->claim;
    const json_t *wages = json_object_get(audit->proof, "wages");
    size_t stated = 0;
    for (int agent = 0; agent < names_count(claim->agents); agent++) {
        const json_t *wage = json_object_get(wages, names_at(claim->agents, agent));
        if (wage ? !same_number(wage, claim->wages[agent])
                 : !claim->is_block || claim->wages[agent] != 1)
            return false;
        stated += wage != NULL;
    }
    return stated == json_object_size(wages);
}

static const char *check_claim(struct audit *audit)
{
    const json_t *proof = audit->proof;
    const struct claim *claim = &audit->claim;
    const struct proof_form form = claim_form(claim);
    if (!text_equal(result_get_text(proof, "format"), PROOF_FORMAT) ||
        result_get_index(proof, "version") != form.version ||
        (claim->is_block && !text_equal(result_get_text(proof, "for"), form.aim)))
        return "it is not a proof in a format that this program reads";
    const char *goal = claim_goal_text(claim);
    if (!text_equal(result_get_text(proof, "goal"), goal ? goal : ""))
        return "it is for another goal";
    if (!has_same_wages(audit))
        return claim->is_block ? "it is for other prices" : "it is for other agents or other wages";
    if (!lists(audit, "demanded", claim->demanded) || !lists(audit, "barred", claim->barred) ||
        !lists(audit, "always", claim->always) || !lists(audit, "never", claim->never))
        return "it is for other requirements";
    if (json_is_null(json_object_get(proof, "coalition")))
        return json_is_null(json_object_get(proof, "cost")) ? NULL
                                                            : "it has a cost but no coalition";
    audit->answer = result_to_set(claim->agents, json_object_get(proof, "coalition"));
    if (!audit->answer)
        return "its coalition is not one of this game";
    if (!set_within(claim->demanded, audit->answer) || set_meets(claim->barred, audit->answer))
        return "its coalition breaks a requirement";
    return is_cost_of(audit, json_object_get(proof, "cost"), audit->answer)
               ? NULL
               : "its cost is not that of its coalition";
}

static bool has_all(const struct set *set, const int_list *members)
{
    for (int i = 0; i < members->count; i++)
        if (!set_has(set, members->items[i]))
            return false;
    return true;
}

/* A proof may leave out only the propositions that nothing reads. */
static bool covers_what_is_read(const struct audit *audit, const struct set *listed)
{
    const struct formula *goal = audit->claim.goal;
    bool covers = true;
    bool reads_own_goal = !goal;
    for (int i = 0; goal && i < goal->terms.count; i++) {
        reads_own_goal |= goal->terms.items[i].connective == TERM_GOAL;
        covers &= goal->terms.items[i].connective != TERM_NAME ||
                  set_has(listed, goal->terms.items[i].name);
    }
    for (int i = 0; i < audit->strips->rules.count; i++)
        covers &= has_all(listed, &audit->strips->rules.items[i].pre);
    return covers && (!reads_own_goal || has_all(listed, &audit->strips->goal));
}

static const char *read_facts(struct audit *audit)
{
    const struct game *game = audit->claim.game;
    const json_t *facts = json_object_get(audit->proof, "facts");
    struct set *listed = result_to_set(game->facts, facts);
    const bool are_facts = listed && set_count(listed) == (int)json_array_size(facts) &&
                           (!audit->strips || covers_what_is_read(audit, listed));
    free(listed);
    if (!are_facts)
        return "its facts are not those of this game";
    for (size_t i = 0; i < json_array_size(facts); i++)
        LIST_PUSH(audit->facts,
                  names_find(game->facts, json_string_value(json_array_get(facts, i))));
    return NULL;
}

static const char *read_cores(struct audit *audit)
{
    const json_t *cores = json_object_get(audit->proof, claim_form(&audit->claim).cores);
    for (size_t i = 0; i < json_array_size(cores); i++) {
        LIST_PUSH(audit->cores, result_to_set(audit->claim.agents,
                                              json_object_get(json_array_get(cores, i), "agents")));
        if (!audit->cores.items[i])
            return "a core is not a set of this game's agents";
    }
    return NULL;
}

struct set *audit_fewest_players(const struct audit *audit)
{
    const struct claim *claim = &audit->claim;
    return claim->is_block ? claim_players_without(claim, claim->barred)
                           : set_copy(claim->demanded);
}

struct set *audit_most_players(const struct audit *audit)
{
    const struct claim *claim = &audit->claim;
    return claim->is_block ? claim_players(claim, claim->demanded) : set_complement(claim->barred);
}

/* Every answer pays for those who are demanded, and none gains by paying for an attacker who is
 * fixed. So the bound is about the others, and a row has only those who can hit its core. */
static void pose_bound(struct audit *audit)
{
    const struct claim *claim = &audit->claim;
    audit->cost = audit->answer
                      ? audit_wages(audit, audit->answer) - audit_wages(audit, claim->demanded)
                      : AMOUNT_INFINITY;
    struct set *fixed = set_copy(claim->always);
    set_unite(fixed, claim->never);
    for (int i = 0; i < audit->cores.count; i++) {
        LIST_PUSH(audit->rows, set_copy(audit->cores.items[i]));
        set_subtract(audit->rows.items[i], claim->barred);
        set_subtract(audit->rows.items[i], fixed);
    }
    set_unite(fixed, claim->demanded);
    SET_EACH(agent, fixed)
        audit->wages[agent] = 0;
    free(fixed);
}

static const struct inspector *choose_inspector(const struct audit *audit)
{
    if (audit->claim.circuit)
        return &circuit_inspector;
    if (audit->claim.of_model.model)
        return &model_inspector;
    const bool is_listed = result_has(audit->proof, "positions") || !audit->strips;
    return is_listed ? &position_inspector : &diagram_inspector;
}

static void begin(struct audit *audit)
{
    audit->flaw = check_claim(audit);
    if (!audit->flaw && audit->claim.game)
        audit->flaw = read_facts(audit);
    if (!audit->flaw)
        audit->flaw = read_cores(audit);
    if (audit->flaw)
        return;
    pose_bound(audit);
    audit->inspector = choose_inspector(audit);
    if (audit->inspector->begin)
        audit->inspection = audit->inspector->begin(audit);
    audit->next_region = audit->answer ? -1 : 0;
    run_say(&audit->run, "claim", json_pack("{si}", "cores", audit->cores.count),
            "the proof is for this game, goal and costs, and has %d core%s to check",
            audit->cores.count, text_plural(audit->cores.count));
}

bool audit_is_by_program(const struct audit *audit)
{
    return audit->claim.circuit && text_equal(result_get_text(audit->proof, "bound"), "programme");
}

static bool is_by_cases(const struct audit *audit)
{
    return audit->claim.game && !audit->strips && !audit->claim.of_moves &&
           text_equal(result_get_text(audit->proof, "bound"), "cases");
}

/* That of the answer has the number 0. */
static void tell_region(struct audit *audit, int number)
{
    const bool is_block = audit->claim.is_block;
    if (audit->flaw || !run_is_milestone(number))
        return;
    json_t *fields = json_pack("{si}", "count", number);
    if (number == 0)
        run_say(&audit->run, "region", fields, "%s",
                is_block ? "the block stops everyone" : "the coalition wins");
    else
        run_say(&audit->run, "region", fields, "core %d of %d holds: %s", number,
                audit->cores.count,
                is_block ? "it is an attack that wins" : "all those outside it lose together");
}

/* A winner wins, and all those outside a core lose. With a block it is the other way round. */
static void check_next_region(struct audit *audit)
{
    const struct claim *claim = &audit->claim;
    const struct proof_form form = claim_form(claim);
    const int next = audit->next_region;
    if (!audit->players)
        audit->players = next < 0 ? claim_players(claim, audit->answer)
                                  : claim_players_without(claim, audit->cores.items[next]);
    const json_t *region =
        next < 0 ? json_object_get(audit->proof, form.region)
                 : json_object_get(json_array_get(json_object_get(audit->proof, form.cores), next),
                                   "region");
    const bool wins = (next < 0) != claim->is_block;
    if ((wins ? audit->inspector->check_winner
              : audit->inspector->check_loser)(audit, audit->players, region)) {
        DISCARD(free, audit->players);
        tell_region(audit, ++audit->next_region);
    }
    if (audit->flaw && claim->is_block)
        audit->flaw = wins ? "one of its attacks is not shown to win"
                           : "its block is not shown to stop everyone";
}

static bool step(struct run *run)
{
    struct audit *audit = (struct audit *)run;
    if (!audit->wages) {
        watchdog_refuse("these wages have too many digits to be compared exactly; round them");
        return false;
    }
    bool is_over = false;
    if (!audit->inspector) {
        begin(audit);
    } else if (audit->next_region < audit->cores.count) {
        check_next_region(audit);
    } else {
        is_over = is_by_cases(audit) ? audit_cases(audit)
                                     : audit->inspector->check_bound(audit, audit->cost);
        if (audit->flaw && audit->claim.is_block)
            audit->flaw = "it does not rule out a cheaper block";
    }
    if (audit->flaw)
        run_say(run, "verdict", json_pack("{sb}", "valid", false), "the proof is not valid: %s",
                audit->flaw);
    else if (is_over)
        run_say(run, "verdict", json_pack("{sb}", "valid", true), "%s, so the proof is valid",
                audit->answer ? "nothing cheaper is possible" : "no answer is possible");
    return is_over || audit->flaw;
}

static void report(const struct run *run, json_t *result)
{
    const struct audit *audit = (const struct audit *)run;
    result_put(result, "valid", run->finished ? json_boolean(!audit->flaw) : json_null());
    result_put_text(result, "flaw", audit->flaw);
    if (!run->finished || audit->flaw)
        return;
    result_put_text(result, "for", claim_form(&audit->claim).aim);
    json_object_set(result, "coalition", json_object_get(audit->proof, "coalition"));
    json_object_set(result, "cost", json_object_get(audit->proof, "cost"));
    json_object_set(result, "barred", json_object_get(audit->proof, "barred"));
    result_put_number(result, "cores", audit->cores.count + audit->case_cores);
    if (is_by_cases(audit))
        result_put_text(result, "bound", "cases");
    if (audit_is_by_program(audit))
        result_put_text(result, "bound", "programme");
    if (audit->claim.of_model.model)
        result_put_text(result, "bound", "family");
}

static void free_audit(struct run *run)
{
    struct audit *audit = (struct audit *)run;
    if (audit->inspection)
        audit->inspector->end(audit->inspection);
    rival_search_free(audit->rivals);
    case_checker_free(audit->cases);
    set_list_clear(&audit->cores);
    set_list_clear(&audit->rows);
    json_decref(audit->proof);
    claim_clear(&audit->claim);
    free(audit->facts.items);
    free(audit->wages);
    free(audit->answer);
    free(audit->players);
    free(audit);
}

struct run *audit_start(json_t *proof, struct claim claim)
{
    static const char *const kinds[] = {"claim", "region", "verdict", NULL};
    static const struct run_type type = {
        .event_kinds = kinds, .is_aside = true, .step = step, .report = report, .free = free_audit};
    struct audit *audit = memory_new(1, sizeof(*audit));
    *audit = (struct audit){.run.type = &type,
                            .claim = claim,
                            .strips = claim.game ? strips_of(claim.game) : NULL,
                            .proof = proof,
                            .wages = whole_wages(&claim)};
    dd_reserve(audit->strips ? game_agent_count(claim.game) + names_count(claim.game->facts) : 0);
    return &audit->run;
}
