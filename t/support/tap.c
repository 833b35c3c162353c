#include "tap.h"

static int tests, failures;
static bool failing;

bool tap_expect(bool holds, const char *condition, const char *file, int line)
{
    if (!holds && !failing)
        fprintf(stderr, "# %s:%d: expected %s\n", file, line, condition);
    failing |= !holds;
    return holds;
}

void tap_property(const char *title, void (*property)(uint64_t seed), int seeds)
{
    failing = false;
    for (int seed = 1; seed <= seeds && !failing; seed++) {
        property(seed);
        if (failing)
            fprintf(stderr, "# with seed %d\n", seed);
    }
    failures += failing;
    printf("%sok %d - %s\n", failing ? "not " : "", ++tests, title);
    fflush(stdout);
}

void tap_tally(const char *title, bool holds)
{
    failures += !holds;
    printf("%sok %d - %s\n", holds ? "" : "not ", ++tests, title);
}

int tap_done(void)
{
    printf("1..%d\n", tests);
    return failures > 0;
}
