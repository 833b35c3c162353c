/* All that a report says of a subject, how it is gathered, and the sections that tell it. */
#ifndef ENTENTE_REPORT_ACCOUNT_H
#define ENTENTE_REPORT_ACCOUNT_H

#include "../session/findings.h"
#include "entente/formats/drawing.h"
#include "page.h"

/* The topics that are searches come first. */
enum { SEARCH_COUNT = TOPIC_MOVES + 1, ALTERNATIVES = 5, MOST_ROWS = 40 };

/* How a kind of problem is spoken of. */
struct wording {
    const char *nature; /* a sentence or two on what it is */
    const char *agent, *agents, *heading;
    const char *wins;        /* what a winning set does */
    const char *to_block[2]; /* the words before and after the names of a block */
};

/* Something that the report set out to show, and could not finish. */
struct gap {
    const char *what;
    char *why;
    bool is_limit; /* and no refusal */
};

struct account {
    const struct object *subject;
    const struct wording *words;
    struct hiring hiring;
    json_t *description;              /* as `info` gives it */
    json_t *deadline;                 /* of a Tileworld, or NULL */
    const json_t *found[TOPIC_COUNT]; /* the subject's findings, each of which may be NULL */
    json_t *needs[SEARCH_COUNT];      /* as `necessity_start` gives them, or NULL */
    json_t *play;                     /* what `why` says of the winner, or NULL */
    json_t *formulas;                 /* the verdicts on a model that has no goal, or NULL */
    struct drawing drawing;
    char *picture; /* in SVG, or NULL */
    LIST(struct gap) gaps;
    bool has_run_out; /* of time */
};

/* Works out, within so many seconds, what has not been asked yet, and adds that to the subject's
 * findings. It arms the watchdog for each question, and leaves it without a limit on time. */
struct account *account_gather(struct session *session, struct object *subject, json_t *deadline,
                               double seconds);
void account_free(struct account *account);

/* `script` is what led to the subject as it is. */
void account_write(struct page *page, const struct account *account, const char *script);

const struct wording *wording_of(const struct object *subject);

/* The members of a finding's answer, or NULL if there is none. */
const json_t *account_members(const struct account *account, enum topic topic);

/* What its file says an agent means, or NULL. */
const char *account_label(const struct account *account, const char *agent);
bool account_has_labels(const struct account *account);

typedef void section(struct page *page, const struct account *account);

section write_question, write_answer, write_picture, write_block, write_budget, write_power,
    write_risk;

/* These serve each of the searches. */
void write_ranking(struct page *page, const struct account *account, enum topic topic);
void write_bounds(struct page *page, const json_t *result);

#endif
