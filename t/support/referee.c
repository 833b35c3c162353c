/* The interpreter of rulebook.h. */
#include <math.h>

#include "rulebook.h"

static int fail_unless(bool is_sound, struct scene_of_play scene, int value)
{
    *scene.has_failed |= !is_sound;
    return is_sound ? value : 0;
}

static int fold_value(const struct phrase *phrase, struct scene_of_play scene)
{
    const int last = phrase->piece == SUM ? scene.now->cells[CELL_N] : 2;
    int sum = 0;
    scene.depth++;
    for (int k = 0; k <= last; k += phrase->piece == SOME ? 2 : 1) {
        scene.locals[scene.depth - 1] = k;
        sum += phrase_value(phrase->parts[0], scene);
    }
    return phrase->piece == ALL ? sum == 3 : phrase->piece == SOME ? sum > 0 : sum;
}

static int binary_value(enum piece piece, int a, int b, struct scene_of_play scene)
{
    const int quotient = b ? (int)floor((double)a / b) : 0;
    const int values[PIECES] = {[PLUS] = a + b,
                                [MINUS] = a - b,
                                [TIMES] = a * b,
                                [QUOTIENT] = quotient,
                                [MODULO] = a - quotient * b,
                                [LEAST] = a < b ? a : b,
                                [EXCLUSIVE] = abs(a) ^ abs(b),
                                [LESS] = a < b,
                                [AT_LEAST] = a >= b,
                                [SAME] = a == b,
                                [BETWEEN] = a >= 1 && a <= b};
    return fail_unless(b != 0 || (piece != QUOTIENT && piece != MODULO), scene, values[piece]);
}

static int unary_value(const struct phrase *phrase, int a, struct scene_of_play scene)
{
    const int *cells = scene.now->cells;
    const int agent = phrase->number / VERBS;
    if (phrase->piece == READ_F)
        return fail_unless(a == 0 || a == 1, scene, cells[CELL_F + (a == 1)]);
    if (phrase->piece == ABSOLUTE || phrase->piece == NOT)
        return phrase->piece == NOT ? !a : abs(a);
    if (a < 0 || a >= ARGUMENTS)
        return false;
    if (phrase->piece == READ_P)
        return cells[CELL_P + a];
    return (phrase->piece == LAST ? cells[CELL_LAST + agent] : scene.deeds[agent]) ==
           1 + phrase->number % VERBS * ARGUMENTS + a;
}

int phrase_value(const struct phrase *phrase, struct scene_of_play scene)
{
    const enum piece piece = phrase->piece;
    if (piece <= LOCAL)
        return piece == LOCAL ? scene.locals[phrase->number] : phrase->number;
    if (piece == READ_N || piece == READ_Q)
        return scene.now->cells[piece == READ_N ? CELL_N : CELL_Q];
    if (piece == COUNT || piece == SUM || piece == ALL || piece == SOME)
        return fold_value(phrase, scene);
    if (piece == NEXT) {
        scene.now = scene.next;
        return phrase_value(phrase->parts[0], scene);
    }
    const int first = phrase_value(phrase->parts[0], scene);
    if (piece == CHOOSE)
        return phrase_value(phrase->parts[first ? 1 : 2], scene);
    if (piece >= AND && piece <= IMPLIES)
        return first == (piece == OR) ? piece != AND : phrase_value(phrase->parts[1], scene);
    return phrase->parts[1]
               ? binary_value(piece, first, phrase_value(phrase->parts[1], scene), scene)
               : unary_value(phrase, first, scene);
}

unsigned rulebook_options(const struct rulebook *self, const struct situation *now, int agent,
                          bool *has_failed)
{
    struct scene_of_play scene = {.now = now};
    scene.has_failed = has_failed;
    unsigned options = 0;
    if ((self->end && phrase_value(self->end, scene)) ||
        (self->alternates && now->cells[CELL_TURN] != agent))
        return 1;
    scene.depth = 1;
    for (int deed = 1; deed < DEEDS; deed++) {
        scene.locals[0] = (deed - 1) % ARGUMENTS;
        options |= (unsigned)(phrase_value(self->possible[agent][(deed - 1) / ARGUMENTS], scene) ||
                              deed == 1)
                   << deed;
    }
    return options;
}

struct draft {
    struct situation next;
    bool is_set[CELLS];
};

static void make_change(const struct change *change, struct scene_of_play scene,
                        struct draft *draft)
{
    const int size = change->cell == CELL_P ? 3 : change->cell == CELL_F ? 2 : 1;
    const int bound = change->cell == CELL_P ? 2 : change->cell == CELL_F ? 3 : 4;
    scene.depth += change->loops;
    for (int k = 0; k < (change->loops ? 3 : 1); k++) {
        if (change->loops)
            scene.locals[scene.depth - 1] = k;
        if (!phrase_value(change->guard, scene))
            continue;
        const int index = size > 1 ? phrase_value(change->index, scene) : 0;
        const int cell = change->cell + fail_unless(index >= 0 && index < size, scene, index);
        const int value = phrase_value(change->value, scene);
        draft->next.cells[cell] =
            fail_unless(value >= 0 && value < bound &&
                            (!draft->is_set[cell] || draft->next.cells[cell] == value),
                        scene, value);
        draft->is_set[cell] = true;
    }
}

static bool forbids(const struct rulebook *self, const struct situation *now, const int *deeds,
                    bool *has_failed)
{
    return self->forbidden &&
           phrase_value(self->forbidden, (struct scene_of_play){.now = now,
                                                                .next = NULL,
                                                                .deeds = {deeds[0], deeds[1]},
                                                                .has_failed = has_failed});
}

struct situation rulebook_step(const struct rulebook *self, const struct situation *now,
                               const int *deeds, bool *has_failed)
{
    struct draft draft = {.next = *now};
    const struct scene_of_play scene = {
        .now = now, .next = &draft.next, .deeds = {deeds[0], deeds[1]}, .has_failed = has_failed};
    if (forbids(self, now, deeds, has_failed) || deeds[0] + deeds[1] == 0)
        return *now;
    for (int agent = 0; agent < PLAYERS; agent++) {
        struct scene_of_play own = scene;
        own.locals[own.depth++] = (deeds[agent] - 1) % ARGUMENTS;
        for (int i = 0; deeds[agent] && i < EFFECTS; i++)
            make_change(&self->effects[agent][(deeds[agent] - 1) / ARGUMENTS][i], own, &draft);
        draft.next.cells[CELL_LAST + agent] = deeds[agent];
    }
    if (self->trigger && phrase_value(self->trigger, scene))
        make_change(&self->joint, scene, &draft);
    draft.next.cells[CELL_Q] = phrase_value(self->axiom, scene);
    draft.next.cells[CELL_TURN] = self->alternates && !now->cells[CELL_TURN];
    return draft.next;
}
