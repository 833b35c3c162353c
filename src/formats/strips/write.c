/* Writes the .strips format. */
#include "entente/game/strips.h"

/* A name that would open a list is quoted. */
static void write_name(FILE *out, const char *before, const struct names *names, int number)
{
    const char *name = names_at(names, number);
    fprintf(out, "%s ", before);
    if (text_equal(name, "pre") || text_equal(name, "add") || text_equal(name, "del"))
        text_write_quoted(out, name);
    else
        text_write_name(out, name);
}

static void write_declaration(FILE *out, const char *keyword, const struct names *names)
{
    fputs(keyword, out);
    for (int i = 0; i < names_count(names); i++)
        write_name(out, "", names, i);
    fputc('\n', out);
}

static void write_list(FILE *out, const char *keyword, const struct strips *strips,
                       const int_list *list)
{
    for (int i = 0; i < list->count; i++)
        write_name(out, i == 0 ? keyword : "", &strips->propositions, list->items[i]);
}

void strips_write(FILE *out, const struct strips *strips)
{
    write_declaration(out, "agents", &strips->agents);
    write_declaration(out, "props", &strips->propositions);
    write_name(out, "start", &strips->agents, strips->first_mover);
    write_list(out, "", strips, &strips->start);
    fputs("\ngoal", out);
    write_list(out, "", strips, &strips->goal);
    fputc('\n', out);
    for (int i = 0; i < strips->rules.count; i++) {
        const struct strips_rule *rule = &strips->rules.items[i];
        write_name(out, "rule", &strips->rule_names, i);
        write_name(out, " owner", &strips->agents, rule->owner);
        write_name(out, " next", &strips->agents, rule->next);
        write_list(out, " pre", strips, &rule->pre);
        write_list(out, " add", strips, &rule->add);
        write_list(out, " del", strips, &rule->del);
        fputc('\n', out);
    }
}
