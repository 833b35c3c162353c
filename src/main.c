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
    "  --jobs N             worker processes for parallel commands (all cores)\n"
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
    {"json", no_argument, NULL, SETTING},          {"keep-going", no_argument, NULL, SETTING},
    {"seed", required_argument, NULL, SETTING},    {"jobs", required_argument, NULL, SETTING},
    {"timeout", required_argument, NULL, SETTING}, {"max-memory", required_argument, NULL, SETTING},
    {"plain", no_argument, NULL, PLAIN},           {"no-init", no_argument, NULL, NO_INIT},
    {"reference", no_argument, NULL, REFERENCE},   {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},       {0},
};

struct task {
    bool is_command;
    const char *text;
    json_t *parameters; /* of a script, or NULL */
};

struct plan {
    LIST(struct task) tasks;
    bool scripted; /* there is a script or a command */
    bool stay, plain, json, no_init;
    bool answered; /* an option such as --help has done all there is to do */
};

/* `name=value` after a script is a parameter of it. */
static bool add_parameter(const struct plan *plan, const char *text)
{
    struct task *last = plan->tasks.count ? &plan->tasks.items[plan->tasks.count - 1] : NULL;
    if (!last || last->is_command || !file_has_extension(last->text, "ent") ||
        !shell_is_parameter(text))
        return false;
    char *name = text_slice(text, strcspn(text, "="));
    last->parameters = last->parameters ? last->parameters : json_object();
    result_put_text(last->parameters, name, text + strlen(name) + 1);
    free(name);
    return true;
}

static void add_task(struct plan *plan, bool is_command, const char *text)
{
    if (!is_command && add_parameter(plan, text))
        return;
    LIST_PUSH(plan->tasks, (struct task){.is_command = is_command, .text = text});
    plan->scripted |= is_command || text_equal(text, "-") || file_has_extension(text, "ent");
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

static bool take_option(struct plan *plan, struct session *session, int code, int index)
{
    plan->stay |= code == 'i';
    plan->json |= code == SETTING && text_equal(long_options[index].name, "json");
    /* A script that is typed in needs the terminal as it is. */
    plan->plain |=
        code == PLAIN || plan->json || (code == FILE_ARGUMENT && text_equal(optarg, "-"));
    plan->no_init |= code == NO_INIT;
    plan->answered = code == 'h' || code == VERSION || code == REFERENCE;
    if (code == FILE_ARGUMENT || code == 'c')
        add_task(plan, code == 'c', optarg);
    else if (code == SETTING)
        return apply_setting(session, long_options[index].name);
    else if (code == 'h')
        fputs(usage, stdout);
    else if (code == VERSION)
        puts("entente " ENTENTE_VERSION);
    else if (code == REFERENCE)
        shell_write_reference(stdout);
    return code != '?';
}

static bool read_options(struct plan *plan, struct session *session, int count, char **words)
{
    int index = 0;
    for (int code = 0; !plan->answered &&
                       (code = getopt_long(count, words, "-c:ih", long_options, &index)) != -1;) {
        if (!take_option(plan, session, code, index)) {
            fputs("Try 'entente --help'.\n", stderr);
            return false;
        }
    }
    while (optind < count)
        add_task(plan, false, words[optind++]);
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

static void read_init_file(struct session *session)
{
    char *path = shell_config_path("init.ent");
    if (path && access(path, F_OK) == 0)
        shell_take_file(session, path);
    free(path);
}

static enum outcome perform_all(const struct plan *plan, struct session *session)
{
    enum outcome outcome = OUTCOME_SUCCESS;
    for (int i = 0; i < plan->tasks.count; i++)
        if (!shell_goes_on(session, &outcome, perform(session, &plan->tasks.items[i])))
            break;
    return outcome;
}

static int sit(const struct plan *plan, struct session *session)
{
    sitting_open(session, !plan->plain && isatty(STDOUT_FILENO),
                 plan->tasks.count == 0 && !plan->json);
    if (!plan->no_init)
        read_init_file(session);
    perform_all(plan, session);
    sitting_converse(session);
    const int ending = sitting_close(session);
    if (ending) {
        signal(ending, SIG_DFL);
        raise(ending);
    }
    return OUTCOME_SUCCESS;
}

static int follow(struct plan *plan, struct session *session)
{
    const bool wants_input = plan->stay || !plan->scripted;
    if (isatty(STDIN_FILENO) && wants_input)
        return sit(plan, session);
    if (wants_input)
        add_task(plan, false, "-");
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        session_attach(session, &script_console);
    return perform_all(plan, session);
}

static void on_interrupt(int signal)
{
    (void)signal;
    watchdog_interrupt();
}

int main(int count, char **words)
{
    /* Only characters follow the locale: numbers are the same everywhere. */
    setlocale(LC_CTYPE, "");
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    /* A write that fails is an error of one command, and not the end of the session. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct session *session = session_new();
    struct plan plan = {0};
    int outcome = OUTCOME_USAGE;
    if (read_options(&plan, session, count, words))
        outcome = plan.answered ? OUTCOME_SUCCESS : follow(&plan, session);
    for (int i = 0; i < plan.tasks.count; i++)
        json_decref(plan.tasks.items[i].parameters);
    free(plan.tasks.items);
    session_free(session);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("entente: cannot write to standard output\n", stderr);
        return OUTCOME_FAILURE;
    }
    return outcome;
}
