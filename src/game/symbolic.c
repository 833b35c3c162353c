/* What all symbolic forms of games share. */
#include "entente/game/symbolic.h"

void symbolic_init(struct symbolic_game *form, int part_count, int first_variable,
                   int variable_count)
{
    form->part_count = part_count;
    form->first_variable = first_variable;
    form->end_variable = first_variable + variable_count;
    form->mover = memory_new(part_count, sizeof(int));
    form->start = memory_new(part_count, sizeof(dd));
    form->goal = memory_new(part_count, sizeof(dd));
    dd_reserve(form->end_variable);
}

void symbolic_free(struct symbolic_game *form)
{
    if (!form)
        return;
    free(form->mover);
    free(form->lasting);
    dd_free_slots(form->start, form->part_count);
    dd_free_slots(form->goal, form->part_count);
    dd_free_slots(form->staying, form->part_count);
    adjacency_free(&form->sources);
    form->free(form);
}
