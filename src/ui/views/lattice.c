/* The lattice of coalitions, as in Table 1 of the thesis: a row for each size, the largest on top.
 * Each agent is one letter. Where those do not fit, a coalition shrinks to its sign. */
#include <ctype.h>
#include <string.h>

#include "views.h"

enum { MOST_AGENTS = 8, MARGIN = 3 };

static const struct {
    const char *sign, *meaning; /* a verdict's meaning depends on the search */
    enum style style;
} verdicts[] = {
    {.sign = "+", .style = STYLE_WINNING},
    {.sign = "-", .style = STYLE_LOSING},
    {.sign = "?", .meaning = "unknown", .style = STYLE_PLAIN},
    {.sign = "*", .meaning = "best", .style = STYLE_BEST},
    {.sign = ".", .meaning = "not needed", .style = STYLE_FAINT},
    {.sign = "=", .meaning = "cached", .style = STYLE_LOSING},
};

struct lattice {
    const json_t *agents;
    int size;
    char letters[MOST_AGENTS + 1];
    const char *signs;
    int checked; /* the coalition, or -1 */
    bool labelled;
};

/* Initials if they differ, else last characters as for a0 and a1, else the alphabet. */
static void choose_letters(struct lattice *lattice)
{
    for (int way = 0; (int)strlen(lattice->letters) < lattice->size; way++) {
        memset(lattice->letters, 0, sizeof(lattice->letters));
        for (int i = 0; i < lattice->size; i++) {
            const char *name = json_string_value(json_array_get(lattice->agents, i));
            const char letter = way > 1 || !name || !*name ? (char)('a' + i)
                                                           : name[way == 0 ? 0 : strlen(name) - 1];
            if (!isascii(letter) || !isalnum(letter) || strchr(lattice->letters, letter))
                break;
            lattice->letters[i] = letter;
        }
    }
}

static int last_checked(const struct lattice *lattice, const struct run *run)
{
    json_t *event = run_event(run, latest_event(run, run->position, "check"));
    const json_t *members = json_object_get(event, "coalition");
    int checked = members ? 0 : -1;
    for (size_t i = 0; i < json_array_size(members); i++)
        for (int agent = 0; agent < lattice->size; agent++)
            if (json_equal(json_array_get(members, i), json_array_get(lattice->agents, agent)))
                checked |= 1 << agent;
    json_decref(event);
    return checked;
}

static void put_coalition(struct area area, int x, int y, const struct lattice *lattice,
                          int members)
{
    char label[MOST_AGENTS + 3] = {lattice->signs[members]};
    enum style style = STYLE_PLAIN;
    for (int i = 0; i < COUNT_OF(verdicts); i++)
        if (*verdicts[i].sign == *label)
            style = verdicts[i].style;
    int length = 1;
    for (int agent = 0; lattice->labelled && agent < lattice->size; agent++)
        if (members >> agent & 1)
            label[length++] = lattice->letters[agent];
    if (lattice->labelled && members == 0)
        memcpy(label + 1, "{}", sizeof("{}"));
    if (members == lattice->checked)
        area_print(area, x - 1, y, STYLE_MARKED, "[%s]", label);
    else
        area_put(area, x, y, style, label);
}

/* Lists the coalitions of a size in the order of their labels, and returns how many there are. */
static int list_level(const struct lattice *lattice, int size, int *coalitions)
{
    int count = 0;
    for (int reversed = (1 << lattice->size) - 1; reversed >= 0; reversed--) {
        int members = 0;
        for (int agent = 0; agent < lattice->size; agent++)
            members |= (reversed >> (lattice->size - 1 - agent) & 1) << agent;
        if (__builtin_popcount(members) == size)
            coalitions[count++] = members;
    }
    return count;
}

/* Returns the row after the level. One that is too wide is split evenly. */
static int put_level(struct area area, int y, const struct lattice *lattice, int size)
{
    int coalitions[1 << MOST_AGENTS];
    const int count = list_level(lattice, size, coalitions);
    const int pitch = lattice->labelled ? size + 2 : 2;
    const int room = area.width - MARGIN - 1 > pitch ? (area.width - MARGIN - 1) / pitch : 1;
    const int rows = (count + room - 1) / room;
    area_print(area, 0, y, STYLE_FAINT, "%d", size);
    for (int row = 0; row < rows; row++) {
        const int first = row * count / rows;
        const int end = (row + 1) * count / rows;
        const int left = MARGIN + (area.width - MARGIN - (end - first) * pitch) / 2;
        for (int i = first; i < end; i++)
            put_coalition(area, left + (i - first) * pitch, y + row, lattice, coalitions[i]);
    }
    return y + rows;
}

static int put_levels(struct area area, int y, const struct lattice *lattice, int gap)
{
    for (int size = lattice->size; size >= 0; size--)
        y = put_level(area, y, lattice, size) + (size > 0 ? gap : 0);
    return y;
}

static void put_key(struct area area, int y, const struct lattice *lattice, const struct run *run)
{
    int x = 0;
    for (int i = 0; i < COUNT_OF(verdicts); i++)
        x = put_legend(area, x, y, verdicts[i].style, verdicts[i].sign,
                       verdicts[i].meaning ? verdicts[i].meaning
                                           : verdict_word(run, verdicts[i].style == STYLE_WINNING));
    put_legend(area, x, y, STYLE_MARKED, "[ ]", "checked");
    x = 0;
    for (int agent = 0; lattice->labelled && agent < lattice->size; agent++) {
        const char *name = json_string_value(json_array_get(lattice->agents, agent));
        x = put_legend(area, x, y + 1, STYLE_STRONG, (char[]){lattice->letters[agent], 0},
                       name ? name : "");
    }
}

void draw_lattice(struct area area, const struct scene *scene)
{
    json_t *event = run_event(scene->run, scene->run->position);
    struct lattice lattice = {
        .agents = json_object_get(scene->facts, "agents"),
        .size = (int)json_array_size(json_object_get(scene->facts, "agents")),
        .signs = result_get_text(result_has(event, "lattice") ? event : scene->facts, "lattice"),
        .labelled = true};
    if (lattice.size <= MOST_AGENTS && strlen(lattice.signs) == (size_t)1 << lattice.size) {
        const struct area nowhere = area_part(area, 0, 0, area.width, 0);
        choose_letters(&lattice);
        lattice.checked = last_checked(&lattice, scene->run);
        /* As room allows: first the labels, then the heading, then a row between the levels. */
        lattice.labelled = put_levels(nowhere, 0, &lattice, 0) + 1 <= area.height;
        const int spare = area.height - put_levels(nowhere, 0, &lattice, 0);
        const bool airy = spare >= lattice.size + 5;
        const bool has_heading = spare > 1 + lattice.labelled;
        if (has_heading)
            put_standing(area, scene->run);
        const int rows = put_levels(nowhere, has_heading + airy, &lattice, airy) + airy;
        const struct window window =
            window_open(area, scene->viewport, rows + 1 + (lattice.labelled && spare > 1), 0);
        const struct area page = area_part(window.area, 0, 0, area.width, window.area.height);
        put_levels(page, has_heading + airy, &lattice, airy);
        put_key(page, rows, &lattice, scene->run);
    }
    json_decref(event);
}
