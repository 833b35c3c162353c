/* The .world format: a keyword and its numbers on each line, in any order. */
#include "entente/base/scanner.h"
#include "entente/sim/terrain.h"

enum { MOST_NUMBERS = 4 };

/* Obstacles may overlap, so their number alone does not bound the work of drawing them. */
static const double MOST_OBSTACLE_AREA = 100 * TERRAIN_MAX_AREA;

struct reader {
    struct terrain *terrain;
    struct line_reader lines;
    token_list tokens;
    struct error *error;
    double numbers[MOST_NUMBERS];
    unsigned seen; /* a bit for each form */
    double obstacle_area;
    int last_obstacle; /* its line */
};

static bool blame(const struct reader *self, int number)
{
    return tokens_blame(&self->tokens, number + 1, &self->lines.place, self->error);
}

static bool is_whole(const struct reader *self, int number, double least, double most)
{
    const double value = self->numbers[number];
    if (value >= least && value <= most && value == floor(value))
        return true;
    error_set(self->error, "expected a whole number from %.0f to %.0f", least, most);
    return blame(self, number);
}

static bool is_on_map(const struct reader *self, const char *what)
{
    const struct bitmap *walls = &self->terrain->walls;
    if (bitmap_contains(walls, (struct point){self->numbers[0], self->numbers[1]}))
        return true;
    error_set(self->error, "the %s is off the map, whose x is from 0 to %d and y from 0 to %d",
              what, walls->width - 1, walls->height - 1);
    const bool x_fits = bitmap_contains(walls, (struct point){self->numbers[0], 0});
    return blame(self, x_fits ? 1 : 0);
}

static bool take_size(struct reader *self)
{
    if (!is_whole(self, 0, 1, TERRAIN_MAX_SIDE) || !is_whole(self, 1, 1, TERRAIN_MAX_SIDE))
        return false;
    return terrain_set_size(self->terrain, self->numbers[0], self->numbers[1], self->error);
}

static bool take_agents(struct reader *self)
{
    if (!is_whole(self, 0, 1, TERRAIN_MAX_AGENTS))
        return false;
    self->terrain->agent_count = (int)self->numbers[0];
    return true;
}

static bool take_obstacle(struct reader *self)
{
    const struct bitmap *walls = &self->terrain->walls;
    if (!is_on_map(self, "obstacle") || !is_whole(self, 0, 0, walls->width) ||
        !is_whole(self, 1, 0, walls->height) || !is_whole(self, 2, 1, TERRAIN_MAX_SIDE) ||
        !is_whole(self, 3, 1, TERRAIN_MAX_SIDE))
        return false;
    const double *given = self->numbers;
    const struct box box =
        bitmap_clip(walls, (struct box){(int)given[0], (int)given[1], (int)(given[0] + given[2]),
                                        (int)(given[1] + given[3])});
    self->obstacle_area += (double)(box.right - box.left + 64) * (box.bottom - box.top);
    if (self->obstacle_area > MOST_OBSTACLE_AREA)
        return error_set(self->error,
                         "the areas of the obstacles add up to more than 10^11 pixels");
    terrain_add_obstacle(self->terrain, box);
    self->last_obstacle = self->lines.place.line;
    return true;
}

static bool take_enemy(struct reader *self)
{
    if (self->terrain->enemies.count == TERRAIN_MAX_ENEMIES)
        return error_set(self->error, "a world has at most 10,000 enemies");
    if (!is_on_map(self, "enemy"))
        return false;
    terrain_add_enemy(self->terrain, (struct point){self->numbers[0], self->numbers[1]},
                      self->numbers[2]);
    return true;
}

static bool take_base(struct reader *self)
{
    const struct point base = {self->numbers[0], self->numbers[1]};
    if (!is_on_map(self, "base"))
        return false;
    if (bitmap_has(&self->terrain->walls, pixel_of(base.x), pixel_of(base.y))) {
        error_set(self->error, "the base is inside an obstacle");
        return blame(self, 0);
    }
    self->terrain->base = base;
    return true;
}

static bool take_open(struct reader *self)
{
    self->terrain->counts_open = true;
    return true;
}

/* Each pass over the file needs what the ones before have read. */
enum pass { PASS_SIZE, PASS_CONTENTS, PASS_BASE };

static const struct form {
    const char *word, *usage;
    bool (*take)(struct reader *self);
    int count;
    enum pass pass;
    bool repeats;
} FORMS[] = {
    {.word = "size",
     .usage = "size WIDTH HEIGHT",
     .take = take_size,
     .count = 2,
     .pass = PASS_SIZE},
    {.word = "base", .usage = "base X Y", .take = take_base, .count = 2, .pass = PASS_BASE},
    {.word = "agents",
     .usage = "agents COUNT",
     .take = take_agents,
     .count = 1,
     .pass = PASS_CONTENTS},
    {.word = "obstacle",
     .usage = "obstacle LEFT TOP WIDTH HEIGHT",
     .take = take_obstacle,
     .count = 4,
     .pass = PASS_CONTENTS,
     .repeats = true},
    {.word = "enemy",
     .usage = "enemy X Y DEGREES",
     .take = take_enemy,
     .count = 3,
     .pass = PASS_CONTENTS,
     .repeats = true},
    {.word = "open-only",
     .usage = "open-only",
     .take = take_open,
     .count = 0,
     .pass = PASS_CONTENTS},
};

enum { SEEN_SIZE = 1, SEEN_BASE = 2 }; /* the bits of the first two forms */

static bool read_numbers(struct reader *self, const struct form *form)
{
    for (int i = 0; i < form->count || i + 1 < self->tokens.count; i++)
        if (i >= form->count || i + 1 >= self->tokens.count ||
            !text_to_number(self->tokens.items[i + 1].text, &self->numbers[i])) {
            error_set(self->error, "expected `%s`", form->usage);
            return blame(self, i);
        }
    return true;
}

static bool read_line(struct reader *self, enum pass pass)
{
    struct near_miss miss = {.word = self->tokens.items[0].text};
    for (int i = 0; i < COUNT_OF(FORMS); i++) {
        if (!token_is(self->tokens.items, FORMS[i].word))
            continue;
        if (FORMS[i].pass != pass)
            return true;
        if (self->seen >> i & 1 && !FORMS[i].repeats)
            return error_set(self->error, "this is the second `%s`", FORMS[i].word);
        self->seen |= 1U << i;
        return read_numbers(self, &FORMS[i]) && FORMS[i].take(self);
    }
    for (int i = 0; i < COUNT_OF(FORMS); i++)
        near_miss_consider(&miss, FORMS[i].word);
    error_set(self->error,
              "expected size, base, agents, obstacle, enemy or open-only, or # for a comment");
    error_suggest(self->error, &miss);
    return blame(self, -1);
}

static bool read_pass(struct reader *self, const char *text, enum pass pass)
{
    static const struct token_syntax syntax = {",;", ""};
    self->lines.rest = text;
    self->lines.place.line = 0;
    while (line_reader_next(&self->lines))
        if (!tokens_scan(&self->tokens, &self->lines.place, 0, &syntax, self->error) ||
            (self->tokens.count > 0 && !read_line(self, pass)))
            return error_locate(self->error, &self->lines.place, -1);
    return true;
}

static bool blame_line(struct reader *self, const char *text, int line)
{
    self->lines.rest = text;
    self->lines.place = (struct place){self->lines.place.file, 0, ""};
    while (self->lines.place.line < line && line_reader_next(&self->lines))
        continue;
    self->lines.place.line = line;
    return error_locate(self->error, &self->lines.place, -1);
}

/* The safe pixel nearest to the middle, by squares that grow around it. */
static bool choose_base(struct terrain *self, struct error *error)
{
    const struct point middle = {floor(self->walls.width / 2.0), floor(self->walls.height / 2.0)};
    for (int reach = 0; reach <= middle.x || reach <= middle.y; reach++) {
        const struct box square = box_around(middle, reach);
        const struct box shown = bitmap_clip(&self->walls, square);
        for (int y = shown.top; y < shown.bottom; y++) {
            const int stride = y == square.top || y == square.bottom - 1 ? 1 : 2 * reach;
            for (int x = stride == 1 ? shown.left : square.left; x < shown.right; x += stride) {
                self->base = (struct point){x, y};
                if (x >= 0 && terrain_is_safe(self, self->base))
                    return true;
            }
        }
    }
    return error_set(error,
                     "the enemies see all the free ground; say where to start with `base X Y`");
}

static bool read_passes(struct reader *self, const char *text)
{
    if (!read_pass(self, text, PASS_SIZE))
        return false;
    if (!(self->seen & SEEN_SIZE)) {
        error_set(self->error, "a world needs a line `size WIDTH HEIGHT`");
        return blame_line(self, text, 1);
    }
    if (!read_pass(self, text, PASS_CONTENTS))
        return false;
    if (!terrain_count_open(self->terrain, self->error))
        return blame_line(self, text, self->last_obstacle);
    if (!read_pass(self, text, PASS_BASE))
        return false;
    if (!(self->seen & SEEN_BASE) && !choose_base(self->terrain, self->error))
        return blame_line(self, text, 1);
    return true;
}

struct terrain *terrain_read(const char *text, const char *file, struct error *error)
{
    struct reader self = {.terrain = terrain_new(), .lines = {.place.file = file}, .error = error};
    const bool valid = read_passes(&self, text);
    line_reader_free(&self.lines);
    tokens_free(&self.tokens);
    if (valid)
        return self.terrain;
    terrain_release(self.terrain);
    return NULL;
}

void terrain_write(FILE *out, const struct terrain *self)
{
    fprintf(out, "size %d %d\nagents %d\nbase %.15g %.15g\n%s", self->walls.width,
            self->walls.height, self->agent_count, self->base.x, self->base.y,
            self->counts_open ? "open-only\n" : "");
    for (int i = 0; i < self->enemies.count; i++) {
        const struct enemy *enemy = &self->enemies.items[i];
        fprintf(out, "enemy %.15g %.15g %.15g\n", enemy->pose.at.x, enemy->pose.at.y,
                enemy->degrees);
    }
    for (int i = 0; i < self->obstacles.count; i++) {
        const struct box *box = &self->obstacles.items[i];
        fprintf(out, "obstacle %d %d %d %d\n", box->left, box->top, box->right - box->left,
                box->bottom - box->top);
    }
}
