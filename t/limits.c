/* Work stops when it must, wherever it is, and what is asked afterwards is answered rightly. */
#include <bdd.h>
#include <dlfcn.h>
#include <ftw.h>
#include <glpk.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../src/shell/session/source.h"
#include "entente/base/capacity.h"
#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "entente/base/pulse.h"
#include "entente/bdd.h"
#include "entente/sat.h"
#include "support/bench.h"
#include "support/tap.h"

/* The address sanitizer reserves terabytes. */
#ifdef __SANITIZE_ADDRESS__
enum { MAY_LIMIT_ADDRESSES = false };
#else
enum { MAY_LIMIT_ADDRESSES = true };
#endif

static void calm_down(void)
{
    watchdog_take_interrupt();
    watchdog_arm(0, 0);
}

/* Runs a check in a child, whose leaks and limits stay its own. */
static bool holds_apart(bool (*check)(uint64_t seed), uint64_t seed)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        const bool holds = check(seed);
        fflush(NULL);
        _exit(!holds);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

static void put_file(const char *root, const char *name, const char *text)
{
    char *path = text_format("%s/%s", root, name);
    file_make_folders(path);
    FILE *file = memory_checked(fopen(path, "w"));
    fputs(text, file);
    fclose(file);
    free(path);
}

static int remove_inner(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type;
    return place->level > 0 ? remove(path) : 0;
}

static void cgroup_limits_are_found(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const char *root = bench.folder;
    EXPECT(isinf(capacity_of_cgroup(root)));
    put_file(root, "proc/self/cgroup", "0::/jobs/mine\n");
    put_file(root, "sys/fs/cgroup/jobs/mine/memory.max", "max\n");
    put_file(root, "sys/fs/cgroup/jobs/other/memory.max", "1\n");
    EXPECT(isinf(capacity_of_cgroup(root)));
    put_file(root, "sys/fs/cgroup/jobs/mine/memory.max", "9000\n");
    EXPECT(capacity_of_cgroup(root) == 9000);
    put_file(root, "sys/fs/cgroup/jobs/memory.max", "8000\n");
    EXPECT(capacity_of_cgroup(root) == 8000);
    put_file(root, "sys/fs/cgroup/memory.high", "7000\n");
    EXPECT(capacity_of_cgroup(root) == 7000);
    put_file(root, "proc/self/cgroup", "5:cpu:/other\n4:blkio,memory:/box/a:b\n");
    put_file(root, "sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
    put_file(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n");
    EXPECT(capacity_of_cgroup(root) == 6000);
    put_file(root, "sys/fs/cgroup/memory/box/a:b/memory.limit_in_bytes", "5000\n");
    EXPECT(capacity_of_cgroup(root) == 5000);
    nftw(root, remove_inner, 8, FTW_DEPTH | FTW_PHYS);
    bench_free(&bench);
}

static bool has_its_share(uint64_t seed)
{
    const int workers = 4 * (int)seed;
    const double whole = capacity_default_limit();
    capacity_share(workers);
    const double room = capacity_default_limit() - capacity_resident();
    return room <= whole / workers && room >= (whole - capacity_resident()) / (workers + 1);
}

static void workers_share_the_default(uint64_t seed)
{
    EXPECT(holds_apart(has_its_share, seed));
}

static const char *const EXAMPLES[] = {
    "supply-chain.strips", "safe.circuit",  "cooling.xml", "bridge.ispl",    "nim.game",
    "commitment.efg",      "outpost.world", "tw1.tiles",   "evader.machine",
};

/* Under the sanitizers, this also shows that nothing leaks. */
static void abandon_reader(const char *example)
{
    struct error error = {0};
    char *path = text_format("examples/%s", example);
    char *text = memory_checked(file_read(path, &error));
    const struct format *format = format_find(file_extension(path), NULL, NULL);
    struct object *object = NULL;
    int refusals = -1;
    /* The first few allocations are for the source itself. */
    for (long allowed = 4; !object; allowed += 1 + allowed / 16, refusals++) {
        const struct source source = {.format = format,
                                      .text = text_copy(text),
                                      .options = format->options ? options_new(format->options)
                                                                 : json_object()};
        calm_down();
        guard_refuse_after(allowed);
        object = source_read(source, NULL, &error);
        const bool was_refused = guard_refuse_after(-1) < 0;
        if (!EXPECT(was_refused == !object && (object || strstr(error.message, "no more memory"))))
            break;
    }
    EXPECT(refusals > 3);
    object_free(object);
    error_clear(&error);
    free(text);
    free(path);
}

static void a_reader_is_abandoned_anywhere(uint64_t seed)
{
    (void)seed;
    for (int i = 0; i < COUNT_OF(EXAMPLES); i++)
        abandon_reader(EXAMPLES[i]);
}

static const struct sample_command {
    const char *setup, *command, *field;
} QUESTIONS[] = {
    {"generate random agents=8 seed=3", "seek engine=explicit", "cost"},
    {"generate random agents=8 seed=3", "seek engine=symbolic", "cost"},
    {"generate random agents=6 seed=5", "winners", "winning_count"},
    {"generate majority agents=5", "power", "shapley"},
    {"load examples/cooling.xml", "winners", "minimal"},
    {"load examples/cooling.xml", "risk", "fussell_vesely"},
    {"list", "load examples/relays.dot start=\"North hut\" goal=\"Rescue base\"", "summary"},
    {"load examples/safe.circuit", "seek", "cost"},
    {"load examples/safe.circuit", "block budget=3", "cost"},
    {"load examples/supply-chain.strips", "block budget=3 what=moves", "cost"},
    {"load examples/bridge.ispl", "holds engine=explicit", "verdicts"},
    {"load examples/bridge.ispl", "holds engine=symbolic", "verdicts"},
    {"load examples/bridge.ispl", "reachable engine=explicit", "states"},
    {"load examples/handshake.game", "holds <<client>> F (connected and X not connected)", "holds"},
    {"load examples/nim.game a=1 b=2 c=2", "synthesize {one} F wins(one)", "holds"},
    {"load examples/supply-chain.strips", "certify /dev/null", "cost"},
    {"load examples/insiders.csv start=outside goal=vpn", "certify /dev/null for=moves", "cost"},
    {"load examples/supply-chain.strips", "strategy", "states"},
    {"load examples/supply-chain.strips", "why {}", "blockers"},
    {"load examples/handshake.game", "seek", "cost"},
    {"load examples/relay.game", "value <<sender>> F delivered", "value"},
    {"load examples/relay.game", "curve F delivered", "curve"},
    {"load examples/pager.game", "seek", "cost"},
    {"load examples/pager.game", "synthesize {operator, monitor}", "states"},
    {"load examples/commitment.efg", "stackelberg", "value"},
    {"load examples/signalling.efg", "efce", "value"},
    {"generate kuhn", "nash", "value"},
    {"load examples/inspection.csv", "nash", "exact"},
    {"load examples/inspection.csv", "nash all=yes", "equilibria"},
    {"load examples/inspection.csv", "dominance", "removals"},
    {"generate tree players=3", "nash", "payoffs"},
    {"generate tree players=3", "nash pure=yes", "count"},
    {"generate tree", "nash subgame=yes", "payoffs"},
    {"load examples/fleet/monday.pddl", "seek", "cost"},
    {"load examples/fleet/monday.pddl", "why {red-van, bike}", "unreached"},
    {"list", "load examples/fleet/monday.pddl", "summary"},
    {"load examples/outpost.world", "simulate steps=3", "steps"},
    {"generate tileworld width=4 height=4 agents=1 tiles=1 holes=1", "plan", "steps"},
    {"generate majority agents=3", "load examples/supply-chain.strips", "summary"},
};

/* The refusals are spread evenly over the command's allocations. */
static bool answers_after_any_refusal(uint64_t seed)
{
    const struct sample_command *question = &QUESTIONS[seed - 1];
    enum { TRIALS = 16, PLENTY = 1 << 30 };
    struct bench bench = bench_new(seed);
    ask(&bench, "%s", question->setup);
    guard_refuse_after(PLENTY);
    bench_try(&bench, question->command);
    const long allocations = PLENTY - guard_refuse_after(-1);
    const json_t *right = json_incref(json_object_get(bench.result, question->field));
    int failures = 0;
    bool holds = EXPECT(right != NULL);
    for (int trial = 0; holds && trial < TRIALS; trial++) {
        ask(&bench, "%s", question->setup);
        guard_refuse_after(allocations * trial / (TRIALS + 2));
        failures += shell_execute(bench.session, question->command, false) != OUTCOME_SUCCESS;
        guard_refuse_after(-1);
        const json_t *answer = ask(&bench, "%s", question->command);
        holds = EXPECT(json_equal(json_object_get(answer, question->field), right));
    }
    bench_free(&bench);
    return holds && EXPECT(failures > TRIALS / 3);
}

static void a_refusal_ends_only_the_command(uint64_t seed)
{
    EXPECT(holds_apart(answers_after_any_refusal, seed));
}

static const struct {
    const char *setup, *play;
} PLAYS[] = {{"load examples/supply-chain.strips", "play {port, depot} control=opponents"},
             {"load examples/thieves.game", "play all control=all pick=both"},
             {"generate kuhn", "play 1"},
             {"load examples/fleet/monday.pddl", "play all"},
             {"load examples/tw1.tiles", "play"}};

/* A move that is abandoned has been made whole or not at all, and the play goes on either way. */
static bool a_play_is_whole_after_any_refusal(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    ask(&bench, "%s", PLAYS[seed - 1].setup);
    ask(&bench, "%s", PLAYS[seed - 1].play);
    json_t *right = json_incref(ask(&bench, "move 2"));
    bool holds = true;
    bool was_refused = true;
    int trials = 0;
    for (long allowed = 0; holds && was_refused; allowed += 1 + allowed / 8, trials++) {
        ask(&bench, "%s", PLAYS[seed - 1].play);
        guard_refuse_after(allowed);
        shell_execute(bench.session, "move 2", false);
        was_refused = guard_refuse_after(-1) < 0;
        bench_try(&bench, "undo");
        const json_t *again = ask(&bench, "move 2");
        holds = EXPECT(
            json_equal(json_object_get(again, "moves"), json_object_get(right, "moves")) &&
            json_equal(json_object_get(again, "choices"), json_object_get(right, "choices")));
    }
    json_decref(right);
    bench_free(&bench);
    return holds && EXPECT(trials > 10);
}

static void a_refusal_spares_a_play(uint64_t seed)
{
    EXPECT(holds_apart(a_play_is_whole_after_any_refusal, seed));
}

/* A paused run keeps the bounds that it shares with the abandoned one, so they must be whole. */
static bool a_paused_search_is_right_after_any_refusal(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const char *const game = "generate tree depth=2 actions=3 signals=1 chance=0 stop=0 seed=2";
    const int leader = (int)seed;
    ask(&bench, "%s", game);
    const double right = result_get_number(ask(&bench, "stackelberg leader=%d", leader), "value");
    bool holds = true;
    bool was_refused = true;
    long allowed = 0;
    for (; holds && was_refused; allowed++) {
        ask(&bench, "%s", game);
        ask(&bench, "start stackelberg leader=%d as paused", leader);
        guard_refuse_after(allowed);
        shell_execute(bench.session, "stackelberg", false);
        was_refused = guard_refuse_after(-1) < 0;
        ask(&bench, "use paused");
        holds = EXPECT(result_get_number(ask(&bench, "continue"), "value") == right);
    }
    bench_free(&bench);
    return holds && EXPECT(allowed > 100);
}

static void a_refusal_spares_a_paused_search(uint64_t seed)
{
    EXPECT(holds_apart(a_paused_search_is_right_after_any_refusal, seed));
}

static void never_poll(void *rounds)
{
    for (long *round = rounds; *round < 1L << 32; ++*round)
        free(memory_new(1, 1));
}

static void work_that_never_polls_is_ended(uint64_t seed)
{
    (void)seed;
    long rounds = 0;
    calm_down();
    watchdog_interrupt();
    EXPECT(!guard_isolate(never_poll, &rounds) && rounds == 0);
    watchdog_arm(0, 0);
    EXPECT(!guard_limit(never_poll, &rounds) && rounds > 0 && watchdog_poll() == STOP_INTERRUPT);
    calm_down();
}

static void ask_for_a_terabyte(void *context)
{
    *(void **)context = memory_new(1 << 20, 1 << 20);
}

static void one_huge_block_is_refused(uint64_t seed)
{
    (void)seed;
    void *block = NULL;
    watchdog_arm(0, 1000);
    EXPECT(!guard_limit(ask_for_a_terabyte, &block) && !block);
    EXPECT(text_equal(watchdog_reason(), "the memory limit was reached"));
    calm_down();
}

struct operands {
    int pairs;
    dd even, odd, variables, result;
    long nodes_made;
};

/* Each says that one of every second pair of variables is true, and each pair doubles its size. */
static void build_operands(void *context)
{
    struct operands *self = context;
    dd some[2] = {DD_FALSE, DD_FALSE};
    dd variables = DD_TRUE;
    for (int i = 0; i < self->pairs; i++) {
        const dd pair = dd_and(dd_literal(i, true), dd_literal(self->pairs + i, true));
        some[i % 2] = dd_or(some[i % 2], pair);
        variables = dd_and(variables, pair);
    }
    const dd last = dd_literal(2 * self->pairs, true);
    dd_store(&self->even, dd_and(some[0], last));
    dd_store(&self->odd, dd_minus(some[1], last));
    dd_store(&self->variables, dd_and(variables, last));
}

/* The operands exclude each other only at the last variable, so this visits 2^pairs pairs of nodes
 * to find nothing. */
static void meet_after_interrupt(void *context)
{
    struct operands *self = context;
    self->nodes_made = dd_nodes_made();
    watchdog_interrupt();
    dd_and_exists(self->even, self->odd, self->variables);
}

static void an_operation_without_new_nodes_stops(uint64_t seed)
{
    (void)seed;
    struct operands operands = {.pairs = 30};
    dd_reserve(2 * operands.pairs + 1);
    calm_down();
    EXPECT(dd_guard(build_operands, &operands));
    const int alive = dd_nodes_alive();
    EXPECT(!dd_guard(meet_after_interrupt, &operands) && watchdog_noticed() == STOP_INTERRUPT);
    EXPECT(dd_nodes_made() == operands.nodes_made && dd_nodes_alive() == alive);
    calm_down();
    dd_shut_down();
}

static void combine(void *context)
{
    struct operands *self = context;
    const dd last = dd_literal(2 * self->pairs, true);
    dd_store(&self->result, dd_xor(dd_exists(self->even, last), dd_exists(self->odd, last)));
}

static volatile sig_atomic_t pulses_sent, pulses_outlived;

/* A true pulse comes too seldom to try many places. */
static void send_pulse(int signal)
{
    (void)signal;
    watchdog_interrupt();
    pulse_overrun = 1000;
    pulses_sent++;
    raise(SIGVTALRM);
    pulses_outlived++;
}

static void combine_until_the_pulse(void *context)
{
    const struct operands *self = context;
    const dd last = dd_literal(2 * self->pairs, true);
    const dd even = dd_exists(self->even, last);
    const dd odd = dd_exists(self->odd, last);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = send_pulse, .sa_flags = SA_NODEFER}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100 + pulses_sent * 397 % 4000},
              NULL);
    for (int i = 0;; i = (i + 1) % self->pairs) {
        const int mark = dd_mark();
        dd_choose(even, odd, dd_literal(i, true));
        dd_release(mark);
    }
}

static bool pulses_in_growth;

/* BuDDy calls this with the table's size already raised, and before it tells of the growth. */
unsigned bdd_prime_lte(unsigned number);

unsigned bdd_prime_lte(unsigned number)
{
    unsigned (*own)(unsigned) = NULL;
    *(void **)&own = dlsym(RTLD_NEXT, "bdd_prime_lte");
    if (pulses_in_growth) {
        pulses_in_growth = false;
        send_pulse(SIGALRM);
    }
    return own(number);
}

static void a_pulse_waits_for_the_table_to_grow(uint64_t seed)
{
    (void)seed;
    struct operands operands = {.pairs = 18};
    dd_shut_down();
    dd_reserve(2 * operands.pairs + 1);
    calm_down();
    const int outlived = pulses_outlived;
    pulses_in_growth = true;
    EXPECT(!(dd_guard(build_operands, &operands) && dd_guard(combine, &operands)));
    EXPECT(!pulses_in_growth && pulses_outlived == outlived + 1);
    calm_down();
    dd_shut_down();
}

/* Equal functions must still be one node, or verdicts would be wrong. */
static void diagrams_survive_the_pulse(uint64_t seed)
{
    struct operands operands = {.pairs = 10 + (int)seed % 4};
    dd_reserve(2 * operands.pairs + 1);
    calm_down();
    EXPECT(dd_guard(build_operands, &operands) && dd_guard(combine, &operands));
    const struct operands before = operands;
    bdd_addref(before.result);
    const int alive = dd_nodes_alive();
    /* Under the sanitizers, more pulses fall where they may not jump. */
    const int jumps = pulses_sent - pulses_outlived + 7;
    for (int round = 0; round < 25 || (round < 1000 && pulses_sent - pulses_outlived < jumps);
         round++) {
        EXPECT(!dd_guard(combine_until_the_pulse, &operands));
        calm_down();
        EXPECT(dd_guard(build_operands, &operands) && dd_guard(combine, &operands));
        EXPECT(operands.result == before.result && operands.even == before.even);
        EXPECT(dd_nodes_alive() == alive);
    }
    dd_shut_down();
}

/* BuDDy's own test always says to grow here, as it does when its product overflows. */
static void a_free_table_does_not_grow(uint64_t seed)
{
    (void)seed;
    enum { VARIABLES = 20 };
    dd_reserve(VARIABLES);
    const int size = bdd_getallocnum();
    const long last_node = dd_nodes_made() + 4L * size;
    EXPECT(bdd_setminfreenodes(100) == 100);
    for (int value = 0; dd_nodes_made() < last_node; value += 7919) {
        dd cube = DD_TRUE;
        for (int i = 0; i < VARIABLES; i++)
            cube = dd_and(cube, dd_literal(i, value >> i & 1));
        dd_release(0);
    }
    EXPECT(bdd_getallocnum() == size);
    dd_shut_down();
}

static void glpk_stops_within_a_call(uint64_t seed)
{
    glp_prob *problem = glp_create_prob();
    glp_add_rows(problem, 1);
    glp_add_cols(problem, 1);
    glp_set_row_bnds(problem, 1, GLP_UP, 0, 3);
    glp_set_col_bnds(problem, 1, GLP_LO, 0, 0);
    glp_set_obj_coef(problem, 1, -1);
    glp_set_mat_row(problem, 1, 1, (int[]){0, 1}, (double[]){0, 1});
    glp_smcp options;
    glp_init_smcp(&options);
    options.msg_lev = GLP_MSG_OFF;
    options.meth = seed == 1 ? GLP_PRIMAL : GLP_DUALP;
    int (*const method)(glp_prob *, const glp_smcp *) = seed == 3 ? glp_exact : glp_simplex;
    calm_down();
    watchdog_interrupt();
    EXPECT(method(problem, &options) == GLP_ETMLIM);
    calm_down();
    EXPECT(method(problem, &options) == 0 && glp_get_obj_val(problem) == -3);
    glp_delete_prob(problem);
}

static void cadical_stops_within_a_call(uint64_t seed)
{
    (void)seed;
    enum { HOLES = 7 };
    struct sat *sat = sat_new();
    for (int pigeon = 0; pigeon <= HOLES; pigeon++) {
        int somewhere[HOLES];
        for (int hole = 0; hole < HOLES; hole++) {
            somewhere[hole] = sat_new_variable(sat);
            for (int other = somewhere[hole] - HOLES; other > 0; other -= HOLES)
                sat_add_clause(sat, (int[]){-somewhere[hole], -other}, 2);
        }
        sat_add_clause(sat, somewhere, HOLES);
    }
    calm_down();
    watchdog_interrupt();
    EXPECT(sat_solve(sat, &(int_list){0}, 1 << 30) == SAT_UNDECIDED);
    calm_down();
    EXPECT(sat_solve(sat, &(int_list){0}, 1 << 30) == SAT_UNSATISFIABLE);
    sat_free(sat);
}

static void add_clauses_for_ever(void *sat)
{
    for (;;)
        sat_add_clause(sat, (int[]){sat_new_variable(sat), sat_new_variable(sat)}, 2);
}

static void make_a_huge_number(void *unused)
{
    (void)unused;
    mpz_t number;
    mpz_init(number);
    mpz_setbit(number, 1UL << 34);
}

static void nest_lists_for_ever(void *unused)
{
    (void)unused;
    for (json_t *list = json_array();; list = json_array_get(list, 0))
        json_array_append_new(list, json_array());
}

static bool libraries_run_out(uint64_t seed)
{
    enum { ROOM = 64 << 20 };
    struct sat *sat = sat_new();
    watchdog_arm(0, 1e6);
    char *pages = memory_checked(file_read("/proc/self/statm", &(struct error){0}));
    const rlim_t most = strtol(pages, NULL, 10) * sysconf(_SC_PAGESIZE) + ROOM * seed / 2;
    setrlimit(RLIMIT_AS, &(struct rlimit){.rlim_cur = most, .rlim_max = most});
    bool holds = !guard_try(add_clauses_for_ever, sat);
    sat_free(sat);
    watchdog_arm(0, 1e6);
    holds &= !guard_try(make_a_huge_number, NULL);
    watchdog_arm(0, 1e6);
    holds &= !guard_isolate(nest_lists_for_ever, NULL) && watchdog_poll() == STOP_MEMORY;
    /* All that they took is free again. */
    free(memory_new(ROOM / 4, 1));
    free(pages);
    return holds;
}

static void libraries_are_refused_memory(uint64_t seed)
{
    EXPECT(holds_apart(libraries_run_out, seed));
}

int main(void)
{
    guard_adopt_libraries();
    tap_property("the limit of a control group is found, in either version",
                 cgroup_limits_are_found, 1);
    tap_property("workers share the default memory limit", workers_share_the_default, 2);
    tap_property("a reader can be abandoned at any allocation", a_reader_is_abandoned_anywhere, 1);
    tap_property("after any allocation is refused, the same command gives the right answer",
                 a_refusal_ends_only_the_command, COUNT_OF(QUESTIONS));
    tap_property("and so does a paused search for a commitment", a_refusal_spares_a_paused_search,
                 2);
    tap_property("work that never polls is ended", work_that_never_polls_is_ended, 1);
    tap_property("a block far above the limit is not allocated", one_huge_block_is_refused, 1);
    tap_property("an operation of BuDDy that makes no nodes is stopped",
                 an_operation_without_new_nodes_stops, 1);
    tap_property("diagrams are right after the pulse has cut an operation short",
                 diagrams_survive_the_pulse, 8);
    tap_tally("the pulse did jump out of those", pulses_sent - pulses_outlived >= 50);
    tap_property("the pulse does not jump while the table has a size that it has no room for",
                 a_pulse_waits_for_the_table_to_grow, 1);
    tap_property("BuDDy's arithmetic does not decide whether its table grows",
                 a_free_table_does_not_grow, 1);
    tap_property("GLPK stops within a call, and goes on later", glpk_stops_within_a_call, 3);
    tap_property("and so does CaDiCaL", cadical_stops_within_a_call, 1);
    if (MAY_LIMIT_ADDRESSES)
        tap_property("CaDiCaL, GMP and Jansson are refused memory, and the program goes on",
                     libraries_are_refused_memory, 3);
    tap_property("a refusal leaves a play whole", a_refusal_spares_a_play, COUNT_OF(PLAYS));
    return tap_done();
}
