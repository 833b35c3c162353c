/* Differences between trees of JSON values, made of copies and additions as in VCDIFF. A delta is
 *
 *     null                     the value as it was
 *     [VALUE]                  another value
 *     {"fields": {KEY: DELTA}} an object with these fields, in this order
 *     {"items": [PIECE, ...]}  a list made of these pieces, each of which is
 *         [FROM, COUNT]            so many of the old items
 *         {"add": [VALUE, ...]}    new items
 *         {"edit": I, "by": DELTA} an old item, changed
 *
 * Lists are matched greedily, so a delta is not the shortest, but is found in linear time. */
#include "entente/base/delta.h"

#include "entente/base/result.h"

/* How often a whole list may be searched for items that have moved. */
enum { SEARCHES = 8 };

/* Unlike `json_equal`, this minds the order of fields, which decides how they are shown. */
static bool is_alike(json_t *a, json_t *b)
{
    if (a == b)
        return true;
    if (json_is_array(a) && json_is_array(b)) {
        const size_t size = json_array_size(a);
        if (size != json_array_size(b))
            return false;
        for (size_t i = 0; i < size; i++)
            if (!is_alike(json_array_get(a, i), json_array_get(b, i)))
                return false;
        return true;
    }
    if (!json_is_object(a) || !json_is_object(b))
        return json_equal(a, b);
    void *in_a = json_object_iter(a);
    void *in_b = json_object_iter(b);
    while (in_a && in_b && text_equal(json_object_iter_key(in_a), json_object_iter_key(in_b)) &&
           is_alike(json_object_iter_value(in_a), json_object_iter_value(in_b))) {
        in_a = json_object_iter_next(a, in_a);
        in_b = json_object_iter_next(b, in_b);
    }
    return !in_a && !in_b;
}

/* The place of an item in a list, looking from `start` on and around; or -1. The first look is
 * free, and the others are paid for from the budget. */
static long find_item(const json_t *list, json_t *item, size_t start, size_t *budget)
{
    const size_t size = json_array_size(list);
    for (size_t tried = 0; tried < size; tried++) {
        const size_t place = (start + tried) % size;
        if (is_alike(json_array_get(list, place), item))
            return (long)place;
        if (*budget == 0)
            break;
        --*budget;
    }
    return -1;
}

static json_t *between_lists(const json_t *before, const json_t *after)
{
    json_t *pieces = json_array();
    json_t *added = NULL; /* the items of the last piece, if that adds some */
    size_t budget = SEARCHES * json_array_size(before);
    size_t next = 0; /* the old item that is expected */
    for (size_t i = 0; i < json_array_size(after);) {
        json_t *item = json_array_get(after, i);
        /* A number or a text is found by chance more often than because it has moved. */
        const bool may_move = json_is_object(item) || json_is_array(item);
        const long from = find_item(before, item, next, may_move ? &budget : &(size_t){0});
        if (from >= 0) {
            size_t count = 1;
            while (i + count < json_array_size(after) &&
                   is_alike(json_array_get(before, from + count), json_array_get(after, i + count)))
                count++;
            json_array_append_new(pieces, json_pack("[II]", (json_int_t)from, (json_int_t)count));
            added = NULL;
            next = from + count;
            i += count;
            continue;
        }
        json_t *old = json_array_get(before, next);
        if (json_is_object(item) && json_is_object(old)) {
            json_array_append_new(pieces, json_pack("{sIso}", "edit", (json_int_t)next, "by",
                                                    delta_between(old, item)));
            added = NULL;
        } else {
            if (!added) {
                added = json_array();
                json_array_append_new(pieces, json_pack("{so}", "add", added));
            }
            json_array_append(added, item);
        }
        next++;
        i++;
    }
    return json_pack("{so}", "items", pieces);
}

json_t *delta_between(json_t *before, json_t *after)
{
    if (is_alike(before, after))
        return json_null();
    if (json_is_array(before) && json_is_array(after))
        return between_lists(before, after);
    if (!json_is_object(before) || !json_is_object(after))
        return json_pack("[O]", after);
    json_t *fields = json_object();
    const char *key = NULL;
    json_t *field = NULL;
    json_object_foreach(after, key, field)
        result_put(fields, key, delta_between(json_object_get(before, key), field));
    return json_pack("{so}", "fields", fields);
}

static bool apply_piece(json_t *list, const json_t *before, const json_t *piece)
{
    if (result_has(piece, "add"))
        return json_array_extend(list, json_object_get(piece, "add")) == 0;
    if (result_has(piece, "edit")) {
        json_t *old = json_array_get(before, result_get_index(piece, "edit"));
        return json_array_append_new(list, delta_apply(old, json_object_get(piece, "by"))) == 0;
    }
    const long from = result_index(json_array_get(piece, 0));
    const long count = result_index(json_array_get(piece, 1));
    if (from < 0 || count < 0 || from + count > (long)json_array_size(before))
        return false;
    for (long i = from; i < from + count; i++)
        json_array_append(list, json_array_get(before, i));
    return true;
}

json_t *delta_apply(json_t *before, json_t *delta)
{
    if (json_is_null(delta))
        return json_incref(before);
    if (json_is_array(delta))
        return json_incref(json_array_get(delta, 0));
    const json_t *pieces = json_object_get(delta, "items");
    json_t *fields = json_object_get(delta, "fields");
    if (!json_is_array(pieces) && !json_is_object(fields))
        return NULL;
    json_t *after = pieces ? json_array() : json_object();
    bool fits = true;
    for (size_t i = 0; fits && i < json_array_size(pieces); i++)
        fits = apply_piece(after, before, json_array_get(pieces, i));
    const char *key = NULL;
    json_t *change = NULL;
    json_object_foreach(fields, key, change)
        fits &=
            json_object_set_new(after, key, delta_apply(json_object_get(before, key), change)) == 0;
    if (fits)
        return after;
    json_decref(after);
    return NULL;
}
