/* Damages proofs at random, and has them audited. */
#include "forgery.h"

void tamper(json_t *value, struct random *random)
{
    const size_t size = json_is_array(value) ? json_array_size(value) : json_object_size(value);
    if (size == 0)
        return;
    const size_t index = random_below(random, (int)size);
    void *field = json_object_iter(value);
    for (size_t i = 0; field && i < index; i++)
        field = json_object_iter_next(value, field);
    json_t *part = field ? json_object_iter_value(field) : json_array_get(value, index);
    if (json_is_integer(part) && random_chance(random, 0.8))
        json_integer_set(part, json_integer_value(part) + random_between(random, -2, 2));
    else if ((json_is_array(part) || json_is_object(part)) && random_chance(random, 0.85))
        tamper(part, random);
    else if (field)
        json_object_iter_set_new(value, field, json_null());
    else
        json_array_remove(value, index);
}

bool is_valid(struct bench *bench, const json_t *proof, const char *path)
{
    json_dump_file(proof, path, 0);
    return result_get_flag(ask(bench, "audit %s", path), "valid");
}
