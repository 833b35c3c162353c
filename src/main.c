/* The program: its options, and the order in which it takes files, commands and the prompt. */
#include <getopt.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "entente/base/file.h"
#include "entente/base/watchdog.h"
#include "entente/ui/screen.h"

static const char usage[] =
    "Usage: entente [OPTION...] [FILE...]\n"
    "A workbench for multi-agent games: who must cooperate to win, and at what cost.\n"
    "\n"
    "Files and commands are taken in order. A .ent file is a script, - is a script on\n"
    "standard input, a .session file is opened, and any other file is loaded. With no\n"
    "script and no -c, a terminal gets the full screen and a pipe is read as a script.\n"
    "NAME=VALUE after a .ent file replaces $NAME in it.\n"
    "\n"
    "  -c COMMAND           run one command; may be repeated\n"
    "  -i                   stay at the prompt afterwards\n"
    "  --json               print one JSON object for each command\n"
    "  --plain              use a plain prompt, without the full screen\n"
    "  --seed N             default seed (1)\n"
    "  --jobs N             worker processes for sweeps and long searches (all cores)\n"
    "  --timeout SECONDS    time limit for each command\n"
    "  --max-memory MB      memory limit (half of what there is)\n"
    "  --keep-going         go on after a failed command\n"
    "  --no-init            skip ~/.config/entente/init.ent\n"
    "  --reference          print the command reference as Markdown\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 success, 1 a command failed, 2 bad usage, 3 a limit stopped a\n"
    "command, 130 interrupted.\n";

enum { FILE_ARGUMENT = 1, SETTING = 256, PLAIN, NO_INIT, REFERENCE, VERSION };

static const struct option long_options[] = {
    {.name = "json", .val = SETTING},
    {.name = "keep-going", .val = SETTING},
    {.name = "seed", .has_arg = required_argument, .val = SETTING},
    {.name = "jobs", .has_arg = required_argument, .val = SETTING},
    {.name = "timeout", .has_arg = required_argument, .val = SETTING},
    {.name = "max-memory", .has_arg = required_argument, .val = SETTING},
    {.name = "plain", .val = PLAIN},
    {.name = "no-init", .val = NO_INIT},
    {.name = "reference", .val = REFERENCE},
    {.name = "help", .val = 'h'},
    {.name = "version", .val = VERSION},
    {0},
};

struct task {
    bool is_command;
    const char *text;
    json_t *parameters; /* of a script, or NULL */
};

struct invocation {
    LIST(struct task) tasks;
    bool scripted; /* there is a script or a command */
    bool stay, plain, json, no_init;
    bool answered; /* an option such as --help has done all there is to do */
};

/* `name=value` after a script is a parameter of it. */
static bool add_parameter(const struct invocation *given, const char *text)
{
    struct task *last = given->tasks.count ? &given->tasks.items[given->tasks.count - 1] : NULL;
    if (!last || last->is_command || !file_has_extension(last->text, "ent") ||
        !shell_is_parameter(text))
        return false;
    char *name = text_slice(text, strcspn(text, "="));
    last->parameters = last->parameters ? last->parameters : json_object();
    result_put_text(last->parameters, name, text + strlen(name) + 1);
    free(name);
    return true;
}

static void add_task(struct invocation *given, bool is_command, const char *text)
{
    if (!is_command && add_parameter(given, text))
        return;
    LIST_PUSH(given->tasks, (struct task){.is_command = is_command, .text = text});
    given->scripted |= is_command || text_equal(text, "-") || file_has_extension(text, "ent");
}

static bool apply_setting(struct session *session, const char *name)
{
    struct error error = {0};
    const bool valid = session_set(session, name, optarg ? optarg : "yes", &error);
    if (!valid)
        fprintf(stderr, "entente: --%s\n", error.message);
    error_clear(&error);
    return valid;
}

static bool take_option(struct invocation *given, struct session *session, int code, int index)
{
    switch (code) {
    case FILE_ARGUMENT:
        /* A script that is typed in needs the terminal as it is. */
        given->plain |= text_equal(optarg, "-");
        add_task(given, false, optarg);
        return true;
    case 'c':
        add_task(given, true, optarg);
        return true;
    case 'i':
        given->stay = true;
        return true;
    case SETTING:
        given->json |= text_equal(long_options[index].name, "json");
        given->plain |= given->json;
        return apply_setting(session, long_options[index].name);
    case PLAIN:
        given->plain = true;
        return true;
    case NO_INIT:
        given->no_init = true;
        return true;
    case 'h':
        fputs(usage, stdout);
        break;
    case VERSION:
        puts("entente " ENTENTE_VERSION);
        break;
    case REFERENCE:
        shell_write_reference(stdout);
        break;
    default:
        return false;
    }
    given->answered = true;
    return true;
}

static bool read_options(struct invocation *given, struct session *session, int count, char **words)
{
    int index = 0;
    while (!given->answered) {
        /* The leading `-` keeps files and commands in their order. */
        const int code = getopt_long(count, words, "-c:ih", long_options, &index);
        if (code == -1)
            break;
        if (!take_option(given, session, code, index)) {
            fputs("Try 'entente --help'.\n", stderr);
            return false;
        }
    }
    while (optind < count)
        add_task(given, false, words[optind++]);
    return true;
}

static enum outcome perform(struct session *session, const struct task *task)
{
    if (task->is_command)
        return shell_execute(session, task->text, false);
    if (task->parameters)
        return shell_take_script(session, task->text, task->parameters);
    return text_equal(task->text, "-") ? shell_run_stream(session, stdin, "<stdin>")
                                       : shell_take_file(session, task->text);
}

static enum outcome perform_all(const struct invocation *given, struct session *session)
{
    enum outcome outcome = OUTCOME_SUCCESS;
    for (int i = 0; i < given->tasks.count; i++)
        if (!shell_goes_on(session, &outcome, perform(session, &given->tasks.items[i])))
            break;
    return outcome;
}

static int hold_sitting(const struct invocation *given, struct session *session)
{
    sitting_open(session, !given->plain && isatty(STDOUT_FILENO),
                 given->tasks.count == 0 && !given->json);
    char *init = given->no_init ? NULL : shell_config_path("init.ent");
    if (init && access(init, F_OK) == 0)
        shell_take_file(session, init);
    free(init);
    perform_all(given, session);
    sitting_converse(session);
    const int ending = sitting_close(session);
    /* The parent is to see which signal ended the program. */
    if (ending) {
        signal(ending, SIG_DFL);
        raise(ending);
    }
    return OUTCOME_SUCCESS;
}

static int carry_out(struct invocation *given, struct session *session)
{
    const bool wants_input = given->stay || !given->scripted;
    if (isatty(STDIN_FILENO) && wants_input)
        return hold_sitting(given, session);
    if (wants_input)
        add_task(given, false, "-");
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        session_attach(session, &script_console);
    return perform_all(given, session);
}

static void on_interrupt(int signal)
{
    (void)signal;
    watchdog_interrupt();
}

int main(int count, char **words)
{
    /* Only characters carry_out the locale: numbers are the same everywhere. */
    setlocale(LC_CTYPE, "");
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    /* A write that fails is an error of one command, and not the end of the session. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct session *session = session_new();
    struct invocation given = {0};
    int outcome = OUTCOME_USAGE;
    if (read_options(&given, session, count, words))
        outcome = given.answered ? OUTCOME_SUCCESS : carry_out(&given, session);
    for (int i = 0; i < given.tasks.count; i++)
        json_decref(given.tasks.items[i].parameters);
    free(given.tasks.items);
    session_free(session);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("entente: cannot write to standard output\n", stderr);
        return OUTCOME_FAILURE;
    }
    return outcome;
}
