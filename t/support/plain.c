#include "plain.h"

static void write_some(FILE *out, const char *keyword, int count, double chance,
                       struct random *random)
{
    fprintf(out, " %s", keyword);
    for (int proposition = 0; proposition < count; proposition++)
        if (random_chance(random, chance))
            fprintf(out, " p%d", proposition);
}

/* Some games mostly trade one proposition for another, which makes those exclusive. */
static void write_rule(FILE *out, int count, bool trades, struct random *random)
{
    if (trades && random_chance(random, 0.95)) {
        const int from = random_below(random, count);
        fprintf(out, " pre p%d add p%d del p%d", from, random_below(random, count), from);
        return;
    }
    write_some(out, "pre", count, random_chance(random, 0.6) ? 0 : 0.2, random);
    write_some(out, "add", count, 0.3, random);
    write_some(out, "del", count, 0.2, random);
}

static struct strips *any_strips(struct random *random)
{
    const int agents = random_between(random, 1, 7);
    const bool trades = random_chance(random, 0.25);
    const int count = random_between(random, 2, trades ? 4 : 7);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int agent = 0; agent < agents; agent++)
        fprintf(out, "agents a%d\n", agent);
    write_some(out, "props", count, 1, random);
    fputs("\nstart a0 p0\n", out);
    write_some(out, "goal", count - 1, trades ? 0 : 0.35, random);
    fprintf(out, " p%d\n", count - 1);
    for (int rule = 0; rule < agents * (trades ? 6 : 3); rule++) {
        const int owner = random_chance(random, 0.8) ? rule % agents : random_below(random, agents);
        fprintf(out, "rule r%d owner a%d next a%d", rule, owner, random_below(random, agents));
        write_rule(out, count, trades, random);
        fputc('\n', out);
    }
    char *text = text_end(&builder);
    struct strips *strips = read_valid(text);
    free(text);
    return strips;
}

static int count_minimal_winners(const struct strips *strips)
{
    struct plain_game game = plain_game_of(strips);
    bool wins[1 << 7] = {false};
    int count = 0;
    for (unsigned coalition = 0; coalition < 1U << game.agent_count; coalition++) {
        for (int agent = 0; agent < game.agent_count; agent++)
            wins[coalition] |= wins[coalition & ~(1U << agent)];
        if (!wins[coalition] && plain_wins(&game, coalition)) {
            wins[coalition] = true;
            count++;
        }
    }
    plain_game_free(&game);
    return count;
}

/* Left to chance, most games have at most one minimal winner, and so nothing to choose. */
struct strips *sample_strips(struct random *random)
{
    const int wanted = random_chance(random, 0.75) ? 3 : 0;
    struct strips *strips = any_strips(random);
    while (count_minimal_winners(strips) < wanted) {
        strips_free(strips);
        strips = any_strips(random);
    }
    return strips;
}

struct strips *read_valid(const char *text)
{
    struct error error = {0};
    struct strips *strips = strips_read(text, "sample", &error);
    if (!strips) {
        error_write(stderr, &error);
        abort();
    }
    return strips;
}

unsigned mask_of_list(const int_list *members)
{
    unsigned mask = 0;
    for (int i = 0; i < members->count; i++)
        mask |= 1U << members->items[i];
    return mask;
}

struct set *set_of_mask(int size, unsigned mask)
{
    struct set *set = set_new(size);
    set->words[0] = mask;
    return set;
}

unsigned mask_of_set(const struct set *set)
{
    return (unsigned)set->words[0];
}

unsigned mask_of_names(const json_t *names)
{
    unsigned mask = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        mask |= 1U << strtol(json_string_value(json_array_get(names, i)) + 1, NULL, 10);
    return mask;
}

static int position_of(struct plain_game *game, int mover, unsigned state)
{
    for (int i = 0; i < game->positions.count; i++)
        if (game->positions.items[i].mover == mover && game->positions.items[i].state == state)
            return i;
    LIST_PUSH(game->positions, (struct plain_position){.mover = mover, .state = state});
    return game->positions.count - 1;
}

struct plain_game plain_game_of(const struct strips *strips)
{
    struct plain_game game = {.strips = strips, .agent_count = names_count(&strips->agents)};
    position_of(&game, strips->first_mover, mask_of_list(&strips->start));
    for (int at = 0; at < game.positions.count; at++) {
        for (int i = 0; i < strips->rules.count; i++) {
            const struct strips_rule *rule = &strips->rules.items[i];
            const unsigned state = game.positions.items[at].state;
            if (rule->owner != game.positions.items[at].mover || mask_of_list(&rule->pre) & ~state)
                continue;
            const int target = position_of(
                &game, rule->next, (state | mask_of_list(&rule->add)) & ~mask_of_list(&rule->del));
            LIST_PUSH(game.positions.items[at].rules, i);
            LIST_PUSH(game.positions.items[at].targets, target);
        }
    }
    return game;
}

void plain_game_free(struct plain_game *game)
{
    for (int i = 0; i < game->positions.count; i++) {
        free(game->positions.items[i].rules.items);
        free(game->positions.items[i].targets.items);
    }
    free(game->positions.items);
}

bool plain_wins(const struct plain_game *game, unsigned coalition)
{
    const unsigned goal = mask_of_list(&game->strips->goal);
    bool *won = memory_new(game->positions.count, sizeof(bool));
    for (bool changed = true; changed;) {
        changed = false;
        for (int at = game->positions.count - 1; at >= 0; at--) {
            const struct plain_position *position = &game->positions.items[at];
            int good = 0;
            for (int i = 0; i < position->targets.count; i++)
                good += won[position->targets.items[i]];
            const bool hired = coalition >> position->mover & 1;
            if (!won[at] && ((position->state & goal) == goal ||
                             (good > 0 && (hired || good == position->targets.count))))
                won[at] = changed = true;
        }
    }
    const bool wins = won[0];
    free(won);
    return wins;
}

json_t *finish(struct run *run)
{
    json_t *result = json_object();
    run_advance(run, 0, NULL);
    run->type->report(run, result);
    run_free(run);
    return result;
}
