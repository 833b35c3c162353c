#include "arena_state.h"

/* Up to here, a pass over the whole graph is cheaper than one over diagrams. */
enum { SMALL_GAME = 20000 };

const char *checker_engine_name(int index)
{
    static const char *const names[] = {[ENGINE_AUTO] = "auto",
                                        [ENGINE_SYMBOLIC] = "symbolic",
                                        [ENGINE_EXPLICIT] = "explicit",
                                        NULL};
    return names[index];
}

struct arena *arena_new(struct game *game)
{
    struct arena *arena = memory_new(1, sizeof(*arena));
    arena->references = 1;
    arena->whole = game_keep(game);
    arena->game = game_slice(game);
    arena->knowledge = knowledge_new(game_agent_count(game));
    return arena;
}

struct arena *arena_keep(struct arena *arena)
{
    arena->references++;
    return arena;
}

void arena_shed(struct arena *arena)
{
    cache_clear(&arena->cache);
    /* Runs point into a complete graph, but look an incomplete one up again at each step. */
    if (arena->graph && (!arena->graph->complete || arena->references <= 1)) {
        graph_free(arena->graph);
        arena->graph = NULL;
    }
}

void arena_release(struct arena *arena)
{
    if (!arena || --arena->references > 0)
        return;
    arena_shed(arena);
    symbolic_free(arena->form);
    knowledge_release(arena->knowledge);
    game_release(arena->game);
    game_release(arena->whole);
    free(arena);
}

struct knowledge *arena_knowledge(const struct arena *arena)
{
    return arena->knowledge;
}

bool arena_supports(const struct arena *arena, enum engine engine, struct error *error)
{
    return engine != ENGINE_SYMBOLIC || arena->game->ops->symbolic ||
           error_set(error, "this game has no symbolic form; use engine=explicit");
}

enum engine arena_prepare(struct arena *arena, enum engine wanted, long small)
{
    if (wanted != ENGINE_SYMBOLIC) {
        if (!arena->graph)
            arena->graph = graph_new(arena->game);
        if (wanted == ENGINE_EXPLICIT || !arena->game->ops->symbolic ||
            arena->graph->count <= small) {
            const bool was_complete = arena->graph->complete;
            graph_explore(arena->graph);
            return was_complete ? ENGINE_EXPLICIT : ENGINE_AUTO;
        }
    }
    if (!arena->form)
        arena->form = arena->game->ops->symbolic(arena->game);
    return ENGINE_SYMBOLIC;
}

struct attractor *arena_attractor(struct arena *arena, enum engine wanted, long *work)
{
    const enum engine engine = arena_prepare(arena, wanted, SMALL_GAME);
    if (engine == ENGINE_EXPLICIT)
        return explicit_attractor_new(arena->graph, work);
    if (engine == ENGINE_SYMBOLIC)
        return symbolic_attractor_new(arena->form, game_agent_count(arena->game), work);
    return NULL;
}
