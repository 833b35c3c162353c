/* Writing the lines of a generated .strips game. */
#include "strips_builder.h"

int generate_option(const json_t *options, const char *name, int fallback)
{
    return result_has(options, name) ? (int)result_get_number(options, name) : fallback;
}

void generate_names(FILE *out, const char *keyword, const char *prefix, int count)
{
    fputs(keyword, out);
    for (int i = 0; i < count; i++)
        fprintf(out, " %s%d", prefix, i);
    fputc('\n', out);
}

FILE *generate_rule(struct rule_writer *rules, int owner, int next)
{
    fprintf(rules->out, "\nrule r%d owner a%d next a%d", rules->count++, owner, next);
    return rules->out;
}

void generate_trade(FILE *out, const char *prefix, int from, int to)
{
    fprintf(out, " pre %s%d add %s%d del %s%d", prefix, from, prefix, to, prefix, from);
}
