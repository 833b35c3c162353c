/* Figures of random trees and tables, read back from their SVG: no text may meet another or leave
 * the page. Also the numbers and names that figures print. */
#include "../src/shell/figures/figures.h"

#include <math.h>
#include <string.h>

#include "../src/shell/figures/label.h"
#include "entente/base/random.h"
#include "entente/base/svg.h"
#include "entente/formats/gambit.h"
#include "entente/tree/profile.h"
#include "support/tap.h"

static int cut_trees, drawn_tables;

static const char *const WORDS[] = {"a", "WM", "raise the stakes", "été",
                                    "the longest name that anybody could want for a move"};

/* A set always has the same actions, and is drawn with no regard to what came before. */
static void write_node(FILE *out, struct random *random, int players, int depth, int *numbers)
{
    if (depth == 0 || random_chance(random, 0.2)) {
        fprintf(out, "t \"\" %d \"\" {", ++*numbers);
        for (int player = 0; player < players; player++)
            fprintf(out, " %d/%d", random_between(random, -500, 500), random_between(random, 1, 7));
        fputs(" }\n", out);
        return;
    }
    const int set = random_between(random, 1, 20);
    const int children = set == 20 ? 14 : 1 + set % 3;
    const bool is_chance = random_chance(random, 0.2);
    if (is_chance)
        fprintf(out, "c \"\" %d \"\" {", ++*numbers);
    else
        fprintf(out, "p \"\" %d %d \"%s\" {", random_between(random, 1, players), set,
                set % 4 ? "" : WORDS[set / 4 - 1]);
    for (int i = 0; i < children; i++) {
        fprintf(out, " \"%s%d\"", WORDS[set % 2 ? 0 : (set + i) % COUNT_OF(WORDS)], i);
        if (is_chance)
            fprintf(out, " 1/%d", children);
    }
    fputs(" } 0\n", out);
    for (int i = 0; i < children; i++)
        write_node(out, random, players, depth - 1, numbers);
}

static struct tree *sample_tree(struct random *random)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const int players = random_between(random, 1, 4);
    int numbers = 0;
    fputs("EFG 2 R \"\" {", out);
    for (int player = 0; player < players; player++)
        fprintf(out, " \"%s\"", WORDS[random_below(random, COUNT_OF(WORDS))]);
    fputs(" } \"\"\n", out);
    write_node(out, random, players, random_between(random, 0, 7), &numbers);
    struct error error = {0};
    char *text = text_end(&builder);
    struct tree *tree = memory_checked(gambit_read(text, "sample", &error));
    free(text);
    return tree;
}

static double attribute(const char *element, const char *name, double fallback)
{
    const char *found = strstr(element, name);
    return found ? strtod(found + strlen(name), NULL) : fallback;
}

/* `line` is one text element. The box is that of its capitals, less the error of its rounding. */
static struct svg_box box_of(char *line)
{
    char *text = strchr(line, '>') + 1;
    text[strcspn(text, "<")] = '\0';
    const double size = attribute(line, " font-size=\"", LABEL_SIZE);
    const double width = label_width(text, (int)size);
    const double before = strstr(line, "\"end\"")      ? width
                          : strstr(line, "\"middle\"") ? width / 2
                                                       : 0;
    return (struct svg_box){.left = attribute(line, " x=\"", NAN) - before + 0.1,
                            .top = attribute(line, " y=\"", NAN) - 0.75 * size,
                            .width = width - 0.2,
                            .height = 0.95 * size};
}

static bool are_apart(struct svg_box a, struct svg_box b)
{
    return a.left >= b.left + b.width || b.left >= a.left + a.width || a.top >= b.top + b.height ||
           b.top >= a.top + a.height;
}

static void expect_clear_texts(char *svg)
{
    char *numbers = strstr(svg, "viewBox=\"") + strlen("viewBox=\"");
    double view[4];
    for (int i = 0; i < COUNT_OF(view); i++)
        view[i] = strtod(numbers, &numbers);
    LIST(struct svg_box) boxes = {0};
    for (char *line = NULL; (line = strsep(&svg, "\n"));) {
        if (!text_starts_with(line, "<text"))
            continue;
        const struct svg_box box = box_of(line);
        EXPECT(box.left >= view[0] && box.left + box.width <= view[0] + view[2]);
        EXPECT(box.top >= view[1] && box.top + box.height <= view[1] + view[3]);
        for (int i = 0; i < boxes.count; i++)
            EXPECT(are_apart(box, boxes.items[i]));
        LIST_PUSH(boxes, box);
    }
    EXPECT(boxes.count > 0);
    free(boxes.items);
}

static void clear_figures(uint64_t seed)
{
    struct random random = {seed};
    struct tree *tree = sample_tree(&random);
    double *profile = profile_new(tree);
    json_t *strategies = seed % 2 ? profile_describe_all(tree, profile) : NULL;
    struct text_builder builder;
    tree_figure_write(text_begin(&builder), tree, strategies);
    char *svg = text_end(&builder);
    EXPECT((strstr(svg, ">Cut to ") != NULL) == (tree->leaf_count > 100));
    cut_trees += tree->leaf_count > 100;
    expect_clear_texts(svg);
    free(svg);

    struct error error = {0};
    const bool is_drawn = table_figure_write(text_begin(&builder), tree, strategies, &error);
    svg = text_end(&builder);
    drawn_tables += is_drawn;
    if (is_drawn)
        expect_clear_texts(svg);
    else
        EXPECT(!*svg && strstr(error.message, "at most"));
    error_clear(&error);
    free(svg);
    json_decref(strategies);
    free(profile);
    tree_release(tree);
}

static void numbers_and_names(uint64_t seed)
{
    (void)seed;
    EXPECT(text_equal(label_payoff(3.99999999999999).text, "4"));
    EXPECT(text_equal(label_payoff(-0.0).text, "0"));
    EXPECT(text_equal(label_payoff(-2.75).text, "−2.75"));
    EXPECT(text_equal(label_payoff(-1.0 / 18).text, "−1/18"));
    EXPECT(text_equal(label_payoff(123456789012).text, "123456789012"));
    EXPECT(text_equal(label_payoff(1e-20).text, "1e-20"));
    EXPECT(text_equal(label_payoff(1e306).text, "1e+306"));
    EXPECT(text_equal(label_probability(0.66666666666667).text, "2/3"));
    EXPECT(text_equal(label_probability(0.666666).text, "0.667"));
    EXPECT(text_equal(label_probability(0.37).text, "0.37"));
    EXPECT(text_equal(label_probability(0.99998).text, "0.99998"));
    EXPECT(text_equal(label_probability(1e-15).text, "1e-15"));
    EXPECT(text_equal(label_name(WORDS[4]).text, "the longest name that…for a move"));
}

int main(void)
{
    tap_property("no text of a tree or a table meets another, or leaves the page", clear_figures,
                 400);
    tap_tally("some trees are cut, and some tables refused",
              cut_trees > 20 && drawn_tables > 100 && drawn_tables < 380);
    tap_property("numbers are fractions only where that is exact, and long names are shortened",
                 numbers_and_names, 1);
    return tap_done();
}
