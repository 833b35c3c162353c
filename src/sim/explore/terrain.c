/* Building and describing a world to explore. Places on it are drawn by rejection sampling. */
#include "entente/sim/terrain.h"

enum { MOST_TRIES = 1000 };

struct perception usual_senses(void)
{
    return (struct perception){.sight = 60, .hearing = 15, .edge = point_at_angle(35 * M_PI / 180)};
}

struct terrain *terrain_new(void)
{
    return memory_copy(&(struct terrain){.references = 1, .agent_count = 4}, 1,
                       sizeof(struct terrain));
}

struct terrain *terrain_keep(struct terrain *self)
{
    self->references++;
    return self;
}

void terrain_release(struct terrain *self)
{
    if (!self || --self->references > 0)
        return;
    free(self->obstacles.items);
    free(self->enemies.items);
    free(self->walls.words);
    free(self);
}

bool terrain_set_size(struct terrain *self, double width, double height, struct error *error)
{
    if (width > TERRAIN_MAX_SIDE || height > TERRAIN_MAX_SIDE || width * height > TERRAIN_MAX_AREA)
        return error_set(error,
                         "this world is %.0f by %.0f pixels, and the limits are 100,000 a side and "
                         "1,000,000,000 in all",
                         width, height);
    self->walls = bitmap_new((int)width, (int)height);
    return true;
}

void terrain_add_obstacle(struct terrain *self, struct box box)
{
    LIST_PUSH(self->obstacles, box);
    bitmap_fill(&self->walls, box);
}

void terrain_add_enemy(struct terrain *self, struct point at, double degrees)
{
    LIST_PUSH(self->enemies, (struct enemy){{at, point_at_angle(degrees * M_PI / 180)}, degrees});
}

bool terrain_count_open(struct terrain *self, struct error *error)
{
    self->open_area =
        bitmap_count_clear(&self->walls, (struct box){0, 0, self->walls.width, self->walls.height});
    if (self->open_area == 0)
        return error_set(error, "this leaves no free ground");
    return true;
}

bool terrain_is_safe(const struct terrain *self, struct point at)
{
    const struct perception senses = usual_senses();
    bool is_safe = !bitmap_has(&self->walls, pixel_of(at.x), pixel_of(at.y));
    for (int i = 0; is_safe && i < self->enemies.count; i++)
        is_safe = !perceives(&senses, &self->enemies.items[i].pose, at);
    return is_safe;
}

/* Where open ground is too rare to be hit by chance, it is counted off. */
struct point terrain_draw_open(const struct terrain *self, struct random *random)
{
    const struct bitmap *walls = &self->walls;
    for (int i = 0; i < MOST_TRIES; i++) {
        const int x = random_below(random, walls->width);
        const int y = random_below(random, walls->height);
        if (!bitmap_has(walls, x, y))
            return (struct point){x, y};
    }
    long left = random_below(random, (int)self->open_area);
    int y = 0;
    for (long in_row = 0;
         (in_row = bitmap_count_clear(walls, (struct box){0, y, walls->width, y + 1})) <= left; y++)
        left -= in_row;
    int x = 0;
    while (bitmap_has(walls, x, y) || left-- > 0)
        x++;
    return (struct point){x, y};
}

bool terrain_scatter_enemies(struct terrain *self, int count, struct random *random,
                             const struct point *spare, struct error *error)
{
    const struct perception senses = usual_senses();
    for (int placed = 0, failures = 0; placed < count;) {
        const struct point at = terrain_draw_open(self, random);
        terrain_add_enemy(self, at, random_below(random, 360));
        const struct pose *enemy = &self->enemies.items[self->enemies.count - 1].pose;
        if (!spare || !perceives(&senses, enemy, *spare)) {
            placed++;
            failures = 0;
            continue;
        }
        self->enemies.count--;
        if (++failures == MOST_TRIES)
            return error_set(error, "there is no room for an enemy that does not see the base");
    }
    return true;
}

void terrain_describe(const struct terrain *self, json_t *result)
{
    json_t *agents = json_array();
    const int width = self->walls.width;
    const int height = self->walls.height;
    const double open = (double)self->open_area / width / height;
    for (int agent = 1; agent <= self->agent_count; agent++)
        json_array_append_new(agents, json_sprintf("%d", agent));
    result_put(result, "agents", agents);
    result_put_number(result, "width", width);
    result_put_number(result, "height", height);
    result_put_number(result, "obstacles", self->obstacles.count);
    result_put_number(result, "enemies", self->enemies.count);
    result_put_number(result, "open", open);
    result_put(result, "summary",
               json_sprintf("%d by %d pixels, %.0f%% open, %d agent%s, %d enem%s", width, height,
                            100 * open, self->agent_count, text_plural(self->agent_count),
                            self->enemies.count, self->enemies.count == 1 ? "y" : "ies"));
}
