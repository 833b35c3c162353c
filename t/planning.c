/* Random small PDDL problems against a plain interpreter, which tries every binding in every state
 * and finds the winners by a fixpoint over all the states that it reaches. */
#include "entente/base/map.h"
#include "entente/base/random.h"
#include "entente/coalition/problem.h"
#include "entente/formats/pddl.h"
#include "entente/solve/task_play.h"
#include "entente/solve/task_solver.h"
#include "support/tap.h"

/* Objects 0 and 1 are of the type `hand`, and for hire; so are the initial facts of SPARE. */
enum { OBJECTS = 3, HANDS = 2, PREDICATES = 6, SPARE = 5, EQUAL = PREDICATES };
enum { SCHEMAS = 6, MOST_TESTS = 3, MOST_CHANGES = 4, GOALS = 2, BRANCHES = 2 };

/* A term is an object, or one of these: two parameters, and the variable of a `forall`. */
enum { FIRST = OBJECTS, SECOND, EACH, TERMS };

static const int ARITY[] = {0, 0, 1, 1, 2, 1, 2};
static const int FIRST_BIT[] = {0, 1, 2, 5, 8, 17};

struct plain_literal {
    int predicate, terms[2];
    bool is_negated;
};

struct plain_change {
    struct plain_literal literal, condition;
    bool has_condition;
    int branch; /* of the `oneof`, from 1; or 0 for outside it */
};

struct plain_schema {
    int parameter_count, test_count, change_count;
    bool needs_hand; /* as its first parameter */
    struct plain_literal tests[MOST_TESTS];
    struct plain_change changes[MOST_CHANGES];
};

struct plain_task {
    struct plain_schema schemas[SCHEMAS];
    struct plain_literal goal[GOALS];
    uint32_t start;
    bool has_branches;
};

static int hard_losses, branching_wins, mixed_tasks;

static struct plain_literal draw_literal(struct random *random, int predicates, int variables,
                                         int negations)
{
    struct plain_literal literal = {.predicate = random_below(random, predicates)};
    literal.is_negated = random_below(random, 10) < negations;
    for (int i = 0; i < 2; i++)
        literal.terms[i] = variables > 0 && random_below(random, 5) > 0
                               ? FIRST + random_below(random, variables)
                               : random_below(random, OBJECTS);
    return literal;
}

static struct plain_schema draw_schema(struct random *random, bool has_branches)
{
    struct plain_schema schema = {.parameter_count = random_below(random, 3)};
    schema.test_count = 1 + random_below(random, MOST_TESTS);
    schema.change_count = 1 + random_below(random, MOST_CHANGES);
    schema.needs_hand = random_below(random, 2);
    for (int i = 0; i < schema.test_count; i++) {
        schema.tests[i] = draw_literal(random, PREDICATES + 1, schema.parameter_count, 3);
        schema.tests[i].is_negated &= schema.tests[i].predicate != SPARE;
    }
    for (int i = 0; i < schema.change_count; i++) {
        struct plain_change *change = &schema.changes[i];
        change->literal = draw_literal(random, PREDICATES, schema.parameter_count, 4);
        change->condition = draw_literal(random, SPARE, schema.parameter_count, 4);
        change->has_condition = random_below(random, 4) == 0;
        change->branch = has_branches && random_below(random, 2) ? 1 + random_below(random, 2) : 0;
        if (random_below(random, 6) == 0)
            change->literal.terms[0] = change->condition.terms[1] = EACH;
        /* To use up a precondition is what makes the relaxation too hopeful. */
        if (i == 0 && schema.tests[0].predicate != EQUAL && random_below(random, 3) > 0) {
            *change = (struct plain_change){.literal = schema.tests[0]};
            change->literal.is_negated = !change->literal.is_negated;
        }
    }
    return schema;
}

static uint32_t bit_of(struct plain_literal literal, const int *binding)
{
    int index = 0;
    for (int i = 0; i < ARITY[literal.predicate]; i++)
        index = index * OBJECTS + binding[literal.terms[i]];
    return 1U << (FIRST_BIT[literal.predicate] + index);
}

static bool holds(struct plain_literal literal, const int *binding, uint32_t state)
{
    if (literal.predicate == EQUAL)
        return (binding[literal.terms[0]] == binding[literal.terms[1]]) != literal.is_negated;
    return ((state & bit_of(literal, binding)) != 0) != literal.is_negated;
}

static const int CONSTANTS[TERMS] = {0, 1, 2};

static struct plain_task draw_task(struct random *random, bool has_branches)
{
    struct plain_task task = {.has_branches = has_branches};
    task.start = (uint32_t)random_below(random, 1 << (FIRST_BIT[SPARE] + OBJECTS));
    task.start |= 1U << FIRST_BIT[SPARE];
    for (int i = 0; i < SCHEMAS; i++)
        task.schemas[i] = draw_schema(random, has_branches);
    for (int i = 0; i < GOALS; i++) {
        task.goal[i] = draw_literal(random, SPARE - 1, 0, 0);
        task.goal[i].is_negated = holds(task.goal[i], CONSTANTS, task.start);
    }
    return task;
}

static void write_literal(FILE *out, struct plain_literal literal)
{
    static const char *const terms[] = {"o0", "o1", "o2", "?first", "?second", "?each"};
    fputs(literal.is_negated ? " (not" : "", out);
    if (literal.predicate == EQUAL)
        fputs(" (=", out);
    else
        fprintf(out, " (p%d", literal.predicate);
    for (int i = 0; i < ARITY[literal.predicate]; i++)
        fprintf(out, " %s", terms[literal.terms[i]]);
    fputs(literal.is_negated ? "))" : ")", out);
}

static void write_branch(FILE *out, const struct plain_schema *schema, int branch)
{
    fputs(" (and", out);
    for (int i = 0; i < schema->change_count; i++) {
        const struct plain_change *change = &schema->changes[i];
        if (change->branch != branch)
            continue;
        fputs(change->literal.terms[0] == EACH ? " (forall (?each)" : " (and", out);
        fputs(change->has_condition ? " (when" : " (and", out);
        if (change->has_condition)
            write_literal(out, change->condition);
        write_literal(out, change->literal);
        fputs("))", out);
    }
    fputs(")", out);
}

static char *write_task(const struct plain_task *task)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("(define (domain d) (:types hand) (:constants o0 o1 - hand o2)\n"
          "(:predicates (p0) (p1) (p2 ?x) (p3 ?x) (p4 ?x ?y) (p5 ?x))\n",
          out);
    for (int i = 0; i < SCHEMAS; i++) {
        const struct plain_schema *schema = &task->schemas[i];
        fprintf(out, "(:action a%d :parameters (%s%s) :precondition (and", i,
                schema->parameter_count == 0 ? ""
                : schema->needs_hand         ? "?first - hand"
                                             : "?first - object",
                schema->parameter_count == 2 ? " ?second" : "");
        for (int j = 0; j < schema->test_count; j++)
            write_literal(out, schema->tests[j]);
        fputs(") :effect (and", out);
        write_branch(out, schema, 0);
        fputs(task->has_branches ? " (oneof" : " (and", out);
        for (int branch = 1; branch <= BRANCHES; branch++)
            write_branch(out, schema, branch);
        fputs(")))\n", out);
    }
    fputs(")\n(define (problem p) (:domain d) (:init", out);
    for (int predicate = 0; predicate < PREDICATES; predicate++) {
        for (int i = 0; i < OBJECTS * OBJECTS; i++) {
            const struct plain_literal fact = {.predicate = predicate,
                                               .terms = {i / OBJECTS, i % OBJECTS}};
            if (holds(fact, CONSTANTS, task->start))
                write_literal(out, fact);
        }
    }
    fputs(") (:goal (and", out);
    for (int i = 0; i < GOALS; i++)
        write_literal(out, task->goal[i]);
    fputs(")))\n", out);
    return text_end(&builder);
}

static uint32_t apply(const struct plain_schema *schema, int *binding, int branch, uint32_t state)
{
    uint32_t added = 0;
    uint32_t deleted = 0;
    for (int i = 0; i < schema->change_count; i++) {
        const struct plain_change *change = &schema->changes[i];
        for (binding[EACH] = 0; binding[EACH] < OBJECTS; binding[EACH]++)
            if ((change->branch == 0 || change->branch == branch) &&
                (!change->has_condition || holds(change->condition, binding, state)))
                *(change->literal.is_negated ? &deleted : &added) |=
                    bit_of(change->literal, binding);
    }
    return (state & ~deleted) | added;
}

static bool applies(const struct plain_schema *schema, const int *binding, uint32_t state,
                    const struct set *coalition)
{
    bool is_allowed = schema->parameter_count == 0 || !schema->needs_hand || binding[FIRST] < HANDS;
    for (int i = 0; i < schema->parameter_count; i++)
        is_allowed &= binding[FIRST + i] >= HANDS || set_has(coalition, binding[FIRST + i]);
    for (int i = 0; i < schema->test_count; i++)
        is_allowed &= holds(schema->tests[i], binding, state);
    return is_allowed;
}

static bool plainly_wins(const struct plain_task *task, const struct set *coalition)
{
    struct map numbers = {0};
    int_list states = {0};
    int_list moves = {0}; /* each a state, and those after the branches */
    uint32_t start = task->start;
    for (int object = 0, agent = HANDS; object < OBJECTS; object++)
        if (start >> (FIRST_BIT[SPARE] + object) & 1 && !set_has(coalition, agent++))
            start ^= 1U << (FIRST_BIT[SPARE] + object);
    map_intern(&numbers, start, 0);
    LIST_PUSH(states, (int)start);
    for (int at = 0; at < states.count; at++) {
        for (int i = 0; i < SCHEMAS * OBJECTS * OBJECTS; i++) {
            const struct plain_schema *schema = &task->schemas[i % SCHEMAS];
            int binding[TERMS] = {0, 1, 2, i / SCHEMAS % OBJECTS, i / SCHEMAS / OBJECTS};
            if (!applies(schema, binding, states.items[at], coalition))
                continue;
            LIST_PUSH(moves, at);
            for (int branch = 1; branch <= BRANCHES; branch++) {
                const uint32_t next = apply(schema, binding, branch, states.items[at]);
                LIST_PUSH(moves, map_intern(&numbers, next, states.count));
                if (numbers.count > states.count)
                    LIST_PUSH(states, (int)next);
            }
        }
    }
    bool *is_won = memory_new(states.count, sizeof(bool));
    for (int at = 0; at < states.count; at++)
        is_won[at] = holds(task->goal[0], CONSTANTS, states.items[at]) &&
                     holds(task->goal[1], CONSTANTS, states.items[at]);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int i = moves.count - 1 - BRANCHES; i >= 0; i -= 1 + BRANCHES) {
            const int *move = moves.items + i;
            if (!is_won[move[0]] && is_won[move[1]] && is_won[move[2]])
                has_grown = is_won[move[0]] = true;
        }
    }
    const bool wins = is_won[0];
    map_free(&numbers);
    free(states.items);
    free(moves.items);
    free(is_won);
    return wins;
}

static struct task *read_task(const struct plain_task *plain)
{
    char *text = write_task(plain);
    json_t *options = json_pack("{ss}", "agents", "hand,p5");
    struct error error = {0};
    struct task *task = pddl_read(&(struct pddl_files){.problem = text}, options, &error);
    if (!EXPECT(task))
        error_write(stderr, &error);
    error_clear(&error);
    json_decref(options);
    free(text);
    return task;
}

static int bits_of(const struct set *coalition)
{
    return (int)coalition->words[0];
}

/* The replay refuses a policy that circles, and one that stops short. */
static void expect_honest_replay(const struct task *task, const struct task_attempt *attempt)
{
    struct policy cut = policy_copy(&attempt->policy);
    for (int i = 0; i < cut.next.count; i++)
        cut.next.items[i] = 0;
    EXPECT(cut.steps.count == 0 ||
           !policy_replay(&cut, task, attempt->state, literals_of(&attempt->goal)));
    cut.steps.count = 0;
    struct set *tested = policy_replay(&cut, task, attempt->state, literals_of(&attempt->goal));
    EXPECT(!tested == (attempt->policy.steps.count > 0));
    free(tested);
    policy_clear(&cut);
}

static void expect_verdicts(struct task *task, const bool *wins, struct set *coalition)
{
    struct task_solver *solver = task_solver_new(task);
    for (int bits = 0; bits < 1 << coalition->size; bits++) {
        coalition->words[0] = bits;
        struct set *start = task_start(task, coalition);
        struct task_attempt *attempt =
            task_attempt_new(solver, start, task_literals(task, task->goal));
        while (task_attempt_step(attempt) == VERDICT_PENDING && EXPECT(!watchdog_poll()))
            continue;
        EXPECT((attempt->verdict == VERDICT_WINS) == wins[bits]);
        if (attempt->verdict == VERDICT_WINS)
            expect_honest_replay(task, attempt);
        hard_losses += attempt->verdict == VERDICT_LOSES && !attempt->is_relaxed_loss;
        branching_wins += attempt->policy.next.count > attempt->policy.steps.count;
        task_attempt_free(attempt);
        free(start);
    }
    task_solver_free(solver);
}

/* The questions are given little effort, so that they are given up and resumed. */
static void expect_cores_and_witnesses(const struct problem *problem, const bool *wins,
                                       struct random *random, struct set *coalition)
{
    const int everyone = (1 << coalition->size) - 1;
    struct oracle *oracle = problem->ops->oracle(problem, &default_checking, NULL);
    for (int round = 0; round < 8; round++) {
        coalition->words[0] = random_below(random, everyone + 1);
        struct answer answer = {.verdict = VERDICT_GAVE_UP};
        while (answer.verdict == VERDICT_GAVE_UP) {
            oracle->ops->ask(oracle, &(struct question){.coalition = coalition,
                                                        .insight = INSIGHT_SMALL_CORES,
                                                        .effort = round % 2});
            for (answer.verdict = VERDICT_PENDING; answer.verdict == VERDICT_PENDING;)
                oracle->ops->work(oracle, &answer);
        }
        EXPECT((answer.verdict == VERDICT_WINS) == wins[bits_of(coalition)]);
        if (answer.verdict == VERDICT_WINS)
            EXPECT(set_within(answer.enough, coalition) && wins[bits_of(answer.enough)]);
        for (int i = 0; i < answer.cores.count; i++)
            EXPECT(!set_meets(answer.cores.items[i], coalition) &&
                   !wins[everyone ^ bits_of(answer.cores.items[i])]);
        set_list_clear(&answer.cores);
    }
    oracle->ops->free(oracle);
}

static void expect_cheapest(const struct problem *problem, const bool *wins, const double *wages)
{
    const int count = names_count(problem->agents);
    const int flip = problem->primal ? (1 << count) - 1 : 0;
    double least = -1;
    for (int bits = 0; bits < 1 << count; bits++) {
        double cost = 0;
        for (int agent = 0; agent < count; agent++)
            cost += bits >> agent & 1 ? wages[agent] : 0;
        if (wins[bits ^ flip] != (flip > 0) && (least < 0 || cost < least))
            least = cost;
    }
    struct run *run =
        problem_seek(problem, (struct seek_options){.method = "auto"}, default_checking, NULL);
    json_t *result = json_object();
    EXPECT(run_advance(run, 0, NULL) == STOP_NONE);
    run_report(run, result);
    EXPECT(least < 0 ? !result_has(result, "cost") : result_get_number(result, "cost") == least);
    json_decref(result);
    run_free(run);
}

/* Whatever the outcomes, the advice leads a winner to the goal. */
static void expect_good_advice(struct task *task, bool wins, struct random *random)
{
    struct set *everyone = set_new_full(names_count(&task->agents));
    struct play *play = task_play_new(task, everyone);
    while (!play_prepare(play))
        continue;
    for (int moves = 0; wins && play->decider != PLAY_OVER && EXPECT(moves < 1000); moves++) {
        const int choice = play->decider == PLAY_OUTCOME ? random_below(random, play->choices.count)
                                                         : play->ops->advise(play);
        if (!EXPECT(choice >= 0))
            break;
        play_decide(play, choice, true);
    }
    EXPECT(play_commit(play) && result_get_flag(play->report, "winning") == wins);
    EXPECT(text_equal(result_get_text(play->report, "state"), "won") == wins);
    play_free(play);
    free(everyone);
}

static void agrees(uint64_t seed, bool has_branches)
{
    struct random random = {seed};
    const struct plain_task plain = draw_task(&random, has_branches);
    struct task *task = read_task(&plain);
    if (!task)
        return;
    const int count = names_count(&task->agents);
    bool wins[1 << (HANDS + OBJECTS)] = {0};
    double wages[HANDS + OBJECTS] = {0};
    struct set *coalition = set_new(count);
    for (int bits = 0; bits < 1 << count; bits++) {
        coalition->words[0] = bits;
        wins[bits] = plainly_wins(&plain, coalition);
    }
    for (int agent = 0; agent < count; agent++)
        wages[agent] = 1 + random_below(&random, 9);
    mixed_tasks += wins[(1 << count) - 1] && !wins[0];
    expect_verdicts(task, wins, coalition);
    expect_good_advice(task, wins[(1 << count) - 1], &random);

    struct knowledge *knowledge = knowledge_new(count);
    struct terms *terms = terms_new(&(struct tariff){.agent_count = count, .wages = wages});
    struct problem *problem = task_problem(task, knowledge, terms);
    expect_cores_and_witnesses(problem, wins, &random, coalition);
    expect_cheapest(problem, wins, wages);
    problem = dual_problem(problem, terms_keep(terms));
    expect_cheapest(problem, wins, wages);
    problem_free(problem);
    knowledge_release(knowledge);
    task_release(task);
    free(coalition);
}

static void plans_agree(uint64_t seed)
{
    agrees(seed, false);
}

static void policies_agree(uint64_t seed)
{
    agrees(seed, true);
}

int main(void)
{
    watchdog_arm(0, 0);
    tap_property("plans, cores, witnesses, seek, block and advice agree with plain enumeration",
                 plans_agree, 500);
    tap_property("and so they do where actions have several outcomes", policies_agree, 700);
    printf("# %d losses that only a search proves, %d policies that branch, %d tasks that need "
           "agents\n",
           hard_losses, branching_wins, mixed_tasks);
    tap_tally("the tasks had all of those",
              hard_losses > 100 && branching_wins > 100 && mixed_tasks > 100);
    return tap_done();
}
