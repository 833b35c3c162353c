#include "bench.h"

#include <unistd.h>

#include "tap.h"

static json_t *latest;

static void capture(enum channel channel, const char *text)
{
    if (channel == CHANNEL_RESULT)
        latest = json_loads(text, 0, NULL);
}

bool bench_try(struct bench *bench, const char *line)
{
    const bool succeeded = shell_execute(bench->session, line, false) == OUTCOME_SUCCESS;
    json_decref(bench->result);
    bench->result = latest;
    return succeeded;
}

json_t *ask(struct bench *bench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = text_vformat(format, arguments);
    va_end(arguments);
    if (!EXPECT(bench_try(bench, line)))
        fprintf(stderr, "# %s: %s\n", line,
                result_get_text(json_object_get(latest, "error"), "message"));
    free(line);
    return bench->result;
}

struct bench bench_new(uint64_t seed)
{
    struct bench bench = {.session = session_new(), .random = {seed}};
    bench.strips = sample_strips(&bench.random);
    bench.plain = plain_game_of(bench.strips);
    bench.everyone = (1U << bench.plain.agent_count) - 1;
    bench.folder = memory_checked(mkdtemp(text_format("%s/entente-XXXXXX", P_tmpdir)));
    char *path = text_format("%s/game.strips", bench.folder);
    FILE *file = memory_checked(fopen(path, "w"));
    strips_write(file, bench.strips);
    fclose(file);
    session_attach(bench.session, &(struct console){.write = capture});
    session_set(bench.session, "json", "yes", NULL);
    session_set(bench.session, "timeout", "60", NULL);
    ask(&bench, "load %s", path);
    unlink(path);
    free(path);
    return bench;
}

bool bench_load(struct bench *bench, const char *name, const char *text)
{
    char *path = text_format("%s/%s", bench->folder, name);
    char *line = text_format("load %s", path);
    FILE *file = memory_checked(fopen(path, "w"));
    fputs(text, file);
    fclose(file);
    const bool loaded = bench_try(bench, line);
    unlink(path);
    free(line);
    free(path);
    return loaded;
}

void bench_free(struct bench *bench)
{
    EXPECT(rmdir(bench->folder) == 0);
    free(bench->folder);
    json_decref(bench->result);
    session_free(bench->session);
    plain_game_free(&bench->plain);
    strips_free(bench->strips);
}

const char *braces(unsigned coalition)
{
    static char text[200];
    int length = sprintf(text, "{");
    for (int agent = 0; coalition >> agent; agent++)
        if (coalition >> agent & 1)
            length += sprintf(text + length, " a%d", agent);
    sprintf(text + length, "}");
    return text;
}

struct test sample_test(struct bench *bench)
{
    const int proposition = random_below(&bench->random, names_count(&bench->strips->propositions));
    struct test test = {.bit = 1U << proposition, .value = random_chance(&bench->random, 0.5)};
    snprintf(test.text, sizeof(test.text), "%sp%d", test.value ? "" : "not ", proposition & 0xff);
    return test;
}

bool passes(const struct test *test, unsigned state)
{
    return ((state & test->bit) != 0) == test->value;
}
