/* The libFuzzer targets, one for each parser. FUZZ_TARGET chooses among them, and scripts/fuzz
 * prepares the folder that they work in. Each input gets a session of its own. */
#include <inttypes.h>
#include <locale.h>
#include <string.h>

#include "entente/base/file.h"
#include "entente/shell.h"

enum { MOST_COMMANDS = 10 };

/* The commands end at the first that fails. One that ends in a blank is completed by the input. */
struct target {
    const char *name;
    const char *file; /* that the input is written to, or NULL */
    const char *commands[MOST_COMMANDS];
};

#define WRITE_AND_SOLVE                                                                            \
    "export in out.dot", "export in out.circuit", "load out.circuit", "seek", "view graph"

static const struct target targets[] = {
    {"strips", "in.strips", {"load in.strips", "seek", "export in out.strips", "view graph"}},
    {"edges",
     "in.csv",
     {"load in.csv start=outside goal=records_copied", "seek", "show", "view graph"}},
    {"links", "in.csv", {"load in.csv start=a goal=d", "seek", "show", "view graph"}},
    {"graphml", "in.graphml", {"load in.graphml start=a goal=d", "seek", "show", "view graph"}},
    {"dot", "in.dot", {"load in.dot start=a goal=d", "seek", "show", "view graph"}},
    {"circuit", "in.circuit", {"load in.circuit", WRITE_AND_SOLVE}},
    {"open-psa", "in.xml", {"load in.xml", WRITE_AND_SOLVE}},
    {"vertices", "intrusion/in.csv", {"load intrusion/in.csv as in", WRITE_AND_SOLVE}},
    {"arcs", "pair/ARCS.CSV", {"load pair/VERTICES.CSV as in", WRITE_AND_SOLVE}},
    {"vote", "in.csv", {"load in.csv quota=majority weights=seats", WRITE_AND_SOLVE}},
    {"rule", NULL, {"load districts.csv ", "show", "seek"}},
    {"game", "in.game", {"load in.game", "show", "seek", "unroll horizon=2", "view", "view graph"}},
    {"ispl", "in.ispl", {"load in.ispl", "reachable", "holds", "view graph"}},
    {"prism",
     "in.prism",
     {"load in.prism", "show", "reachable", "value <<>> F deadlock", "view graph"}},
    {"props", "in.props", {"load seed.prism props=in.props", "holds"}},
    {"pddl", "in.pddl", {"load in.pddl agents=object", "seek", "why", "why {}", "play", "move"}},
    {"domain", "in.pddl", {"load fleet/monday.pddl domain=in.pddl", "seek", "why"}},
    {"efg",
     "in.efg",
     {"load in.efg", "show", "view tree", "evaluate 1=best", "nash subgame=yes", "view table"}},
    {"nfg", "in.nfg", {"load in.nfg", "export in out.nfg", "evaluate 1=best", "view table"}},
    {"matrix",
     "in.csv",
     {"load in.csv", "nash", "nash all=yes", "dominance", "export in out.nfg", "view table"}},
    {"machine",
     "in.machine",
     {"load in.machine", "view machine", "export in out.dot", "generate pursuit rounds=2",
      "consistent in", "minimize in"}},
    {"world", "in.world", {"load in.world", "show", "simulate steps=5", "view map"}},
    {"map", "in.map", {"load in.map", "show", "simulate steps=5"}},
    {"tiles", "in.tiles", {"load in.tiles", "show", "simulate steps=10", "view board"}},
    {"lisp", "in.lisp", {"load in.lisp", "show in", "load tw1.tiles", "simulate program=in"}},
    {"costs", "in.csv", {"load supply-chain.strips", "cost hire in.csv", "seek"}},
    {"strategies", "in.csv", {"load commitment.efg", "evaluate in.csv"}},
    {"observations", "in.csv", {"load commitment.efg", "machines observe=in.csv"}},
    {"rows",
     "in.csv",
     {"summarize in.csv", "plot in.csv x=agents y=checks out=out.svg",
      "summarize in.csv compare=agents", "merge in.csv out=out.csv"}},
    {"proof", "in.json", {"load supply-chain.strips", "audit in.json"}},
    {"session", "in.session", {"open in.session", "list", "view", "step 2", "save out.session"}},
    {"script", "in.ent", {"load supply-chain.strips", "source in.ent"}},
    {"sentence", NULL, {"load bridge.ispl", "holds "}},
    {"first-order", NULL, {"load chomp.game rows=2 cols=2", "holds "}},
    {"specification", NULL, {"load chomp.game rows=2 cols=2", "spec s for ", "verify s"}},
    {"goal", NULL, {"load supply-chain.strips", "goal ", "seek"}},
    {"terms", NULL, {"load supply-chain.strips", "cost formula ", "seek"}},
};

static const struct target *target;

static void ignore(enum channel channel, const char *text)
{
    (void)channel;
    (void)text;
}

/* Commands from an input must not reach outside the folder, or start processes. */
static bool is_harmless(const char *text)
{
    if (text_equal(target->name, "session"))
        return !strcasestr(text, "certify");
    return !text_equal(target->name, "script") ||
           (!strpbrk(text, "/~") && !strcasestr(text, "swe"));
}

/* Without the right checksum, a changed session would never be read. */
static void write_session_header(FILE *out, const char *content)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const char *at = content; *at && !strchr("\r\n", *at); at++)
        hash = (hash ^ (unsigned char)*at) * UINT64_C(0x100000001b3);
    fprintf(out, "{\"format\":\"entente session\",\"version\":1,\"checksum\":\"%016" PRIx64 "\"}\n",
            hash);
}

static void write_input(const char *bytes, size_t size)
{
    FILE *out = memory_checked(fopen(target->file, "w"));
    if (file_has_extension(target->file, "session"))
        write_session_header(out, bytes);
    fwrite(bytes, 1, size, out);
    fclose(out);
}

static void run_commands(const char *input)
{
    struct session *session = session_new();
    session_attach(session, &(struct console){.write = ignore});
    session_set(session, "timeout", "0.2", NULL);
    session_set(session, "max-memory", "2000", NULL);
    bool goes_on = true;
    for (const char *const *command = target->commands; goes_on && *command; command++) {
        const bool is_open = (*command)[strlen(*command) - 1] == ' ';
        char *line = text_format("%s%s", *command, is_open ? input : "");
        goes_on = shell_execute(session, line, false) == OUTCOME_SUCCESS;
        free(line);
    }
    session_free(session);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerInitialize(const int *count, char ***words);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *input = memcpy(memory_new(size + 1, 1), data, size);
    if (is_harmless(input)) {
        if (target->file)
            write_input(input, size);
        run_commands(input);
    }
    free(input);
    return 0;
}

/* Without a known target, it lists them. */
int LLVMFuzzerInitialize(const int *count, char ***words)
{
    (void)count;
    (void)words;
    setlocale(LC_CTYPE, "");
    const char *name = getenv("FUZZ_TARGET");
    for (int i = 0; name && i < COUNT_OF(targets); i++)
        target = text_equal(targets[i].name, name) ? &targets[i] : target;
    if (target)
        return 0;
    for (int i = 0; i < COUNT_OF(targets); i++)
        puts(targets[i].name);
    exit(name != NULL);
}
