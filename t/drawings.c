/* What the graph view marks, against the solvers, on small random problems of every kind. */
#include <string.h>

#include "support/sample.h"
#include "support/tap.h"

static struct {
    int barricades, forbidden;
} seen;

static const char *picture(struct sample *self)
{
    return result_get_text(ask(&self->bench, "view graph width=200 height=1000"), "text");
}

/* The sign of the first root, which is the start or the goal gate: `*` if it is won. */
static char root_sign(const char *text)
{
    for (; *text; text = strchr(text, '\n') + 1)
        if (strchr("*o", *text) && text[1] == ' ')
            return *text;
    return 0;
}

/* The agents who move on the rows that have a tag. */
static unsigned owners_of(const char *text, const char *tag)
{
    unsigned owners = 0;
    for (const char *at = text; (at = strstr(at, tag)); at++) {
        const char *digit = at;
        while (digit > text && !(digit[0] == 'a' && digit[1] >= '0' && digit[1] <= '9'))
            digit--;
        owners |= 1U << (unsigned)(digit[1] - '0') % MOST;
    }
    return owners;
}

static void check_coalitions(struct sample *self)
{
    for (unsigned set = 0; set < 1U << self->count; set += 1 + below(self, 7)) {
        ask(&self->bench, "start check %s engine=explicit", braces(set));
        const unsigned barricade =
            mask_of_names(json_object_get(ask(&self->bench, "continue"), "barricade"));
        const char *text = picture(self);
        if (!strstr(text, "GOAL"))
            continue;
        EXPECT(root_sign(text) == (self->wins[set] ? '*' : 'o'));
        if (self->kind != NETWORK && self->kind != OWNED)
            continue;
        EXPECT(owners_of(text, " BARRICADE") == barricade);
        seen.barricades += barricade != 0;
    }
}

static void marks_agree_with_checks(uint64_t seed)
{
    static const enum kind kinds[] = {STRIPS, NETWORK, OWNED};
    struct sample sample;
    sample_begin(&sample, seed, kinds[seed % COUNT_OF(kinds)]);
    check_coalitions(&sample);
    bench_free(&sample.bench);
}

static void answers_win_and_blocks_stop(uint64_t seed)
{
    static const enum kind kinds[] = {STRIPS, NETWORK, OWNED, CIRCUIT, VOTE};
    struct sample sample;
    sample_begin(&sample, seed, kinds[seed % COUNT_OF(kinds)]);
    if (result_has(ask(&sample.bench, "seek"), "coalition")) {
        EXPECT(root_sign(picture(&sample)) == '*');
        if (result_has(ask(&sample.bench, "block"), "coalition"))
            EXPECT(root_sign(picture(&sample)) == 'o');
        if (sample.kind == OWNED &&
            json_array_size(json_object_get(ask(&sample.bench, "block what=moves"), "moves")) > 0) {
            const char *text = picture(&sample);
            EXPECT(root_sign(text) == 'o' && strstr(text, "FORBIDDEN"));
            seen.forbidden++;
        }
    }
    bench_free(&sample.bench);
}

int main(void)
{
    setenv("ENTENTE_ASCII", "1", true);
    tap_property("the won start and the barricade are those of `check`", marks_agree_with_checks,
                 90);
    tap_property("an answer is drawn as winning, and a block as stopping everyone",
                 answers_win_and_blocks_stop, 150);
    tap_tally("barricades and forbidden moves occur", seen.barricades > 50 && seen.forbidden > 10);
    return tap_done();
}
