/* The lattice of coalitions as a drawing. The verdict is in the label as well as the colour. */
#include "entente/solve/knowledge.h"

enum { MOST_AGENTS = 10 };

static void write_coalition(FILE *out, const struct knowledge *knowledge,
                            const struct names *agents, const struct set *coalition)
{
    const bool wins = knowledge_wins(knowledge, coalition);
    const bool loses = knowledge_loses(knowledge, coalition);
    const unsigned members = (unsigned)coalition->words[0];
    struct text_builder builder;
    names_write_set(text_begin(&builder), agents, coalition, MOST_AGENTS);
    char *label = text_end(&builder);
    fprintf(out, "  c%u [label=\"", members);
    text_write_label(out, label);
    fprintf(out, "\\n%s\", fillcolor=%s];\n",
            wins    ? "wins"
            : loses ? "loses"
                    : "unknown",
            wins    ? "palegreen"
            : loses ? "mistyrose"
                    : "white");
    free(label);
    SET_EACH(agent, coalition)
        fprintf(out, "  c%u -- c%u;\n", members, members & ~(1U << agent));
}

bool knowledge_write_dot(FILE *out, const struct knowledge *knowledge, const struct names *agents,
                         struct error *error)
{
    if (knowledge->agent_count > MOST_AGENTS)
        return error_set(error, "a lattice can be drawn for at most %d agents", MOST_AGENTS);
    struct set *coalition = set_new(knowledge->agent_count);
    fputs("graph lattice {\n  node [shape=box, style=filled];\n", out);
    for (uint64_t members = 0; members < UINT64_C(1) << knowledge->agent_count; members++) {
        coalition->words[0] = members;
        write_coalition(out, knowledge, agents, coalition);
    }
    fputs("}\n", out);
    free(coalition);
    return true;
}
