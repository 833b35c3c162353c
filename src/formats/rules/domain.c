/* Sets of values, and their names. */
#include <inttypes.h>

#include "ground.h"

double domain_size(const struct domain *domain)
{
    return domain->members ? domain->member_count
                           : (double)(domain->range.most - domain->range.least + 1);
}

double signature_size(const struct signature *signature)
{
    double size = 1;
    for (int i = 0; i < signature->arity; i++)
        size *= domain_size(&signature->domains[i]);
    return size;
}

int64_t domain_value(const struct domain *domain, int64_t place)
{
    return domain->members ? domain->members[place] : domain->range.least + place;
}

int64_t domain_place(const struct domain *domain, int64_t value)
{
    if (!domain->members)
        return value > domain->range.least ? value - domain->range.least : 0;
    int low = 0;
    for (int high = domain->member_count; low < high;) {
        const int middle = (low + high) / 2;
        if (domain->members[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool domain_covers(const struct domain *wide, const struct domain *other)
{
    return (!wide->members || wide->members == other->members) &&
           wide->range.least <= other->range.least && other->range.most <= wide->range.most;
}

static void list_union(struct theory *self, struct domain *sum, const struct domain *first,
                       const struct domain *second)
{
    const int sizes[] = {(int)domain_size(first), (int)domain_size(second)};
    int64_t *members = memory_new(sizes[0] + sizes[1], sizeof(int64_t));
    LIST_PUSH(self->unions, members);
    for (int i = 0, j = 0; i < sizes[0] || j < sizes[1];) {
        const int64_t left = i < sizes[0] ? domain_value(first, i) : INT64_MAX;
        const int64_t right = j < sizes[1] ? domain_value(second, j) : INT64_MAX;
        members[sum->member_count++] = left < right ? left : right;
        i += left <= right;
        j += right <= left;
    }
    sum->members = sum->member_count < domain_size(sum) ? members : NULL;
}

/* A union that is too large to list is too large to spell out, so its range will do. */
bool domain_widen(struct theory *self, struct domain *domain, const struct domain *other)
{
    if (domain->type != other->type)
        return false;
    struct domain sum = {
        .type = domain->type,
        .range = {domain->range.least < other->range.least ? domain->range.least
                                                           : other->range.least,
                  domain->range.most > other->range.most ? domain->range.most : other->range.most}};
    if (domain_covers(domain, other) || domain_covers(other, domain))
        sum = domain_covers(domain, other) ? *domain : *other;
    else if (domain_size(domain) + domain_size(other) <= GROUND_MAX_STEPS)
        list_union(self, &sum, domain, other);
    sum.is_open = domain->is_open || other->is_open;
    *domain = sum;
    return true;
}

void signature_values(const struct signature *signature, long instance, int64_t *values)
{
    for (int i = signature->arity - 1; i >= 0; i--) {
        const long size = (long)domain_size(&signature->domains[i]);
        values[i] = domain_value(&signature->domains[i], instance % size);
        instance /= size;
    }
}

struct domain type_domain(const struct theory *self, int type)
{
    const struct type *own = &self->types.items[type];
    return (struct domain){.type = type,
                           .range = {0, type == TYPE_TRUTH ? 1 : names_count(&own->values) - 1},
                           .is_open = own->unbounded != NULL};
}

/* A stand-in has a name that cannot be read back, and so needs no quotes. */
static void write_value(FILE *out, const struct theory *self, int type, int64_t value)
{
    const struct type *own = &self->types.items[type];
    if (type == TYPE_NUMBER)
        fprintf(out, "%" PRId64, value);
    else if (type == TYPE_TRUTH)
        fputs(value ? "true" : "false", out);
    else if (own->unbounded && value >= own->named)
        fputs(names_at(&own->values, (int)value), out);
    else
        words_write_name(out, names_at(&own->values, (int)value));
}

void write_domain(FILE *out, const struct theory *self, const struct domain *domain)
{
    if (domain->type == TYPE_NUMBER && !domain->members) {
        fprintf(out, "%" PRId64 "..%" PRId64, domain->range.least, domain->range.most);
    } else if (domain->is_open) {
        words_write_name(out, self->types.items[domain->type].name);
    } else {
        for (int i = 0; i < (int)domain_size(domain); i++) {
            fputs(i ? ", " : "{", out);
            write_value(out, self, domain->type, domain_value(domain, i));
        }
        fputc('}', out);
    }
}

char *instance_name(const struct theory *self, const char *name, const struct signature *signature,
                    const int64_t *values)
{
    if (!self->text)
        return text_copy(name);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    words_write_name(out, name);
    for (int i = 0; i < signature->arity; i++) {
        fputc(i ? ',' : '(', out);
        write_value(out, self, signature->domains[i].type, values[i]);
    }
    fputs(signature->arity ? ")" : "", out);
    return text_end(&builder);
}

/* The names of values count from 0, so the range of any but a number does too. */
int add_typed_variable(const struct theory *self, struct model *model, const char *name,
                       const struct domain *domain)
{
    const int number =
        model_add_variable(model, name,
                           (struct interval){domain->type == TYPE_NUMBER ? domain->range.least : 0,
                                             domain->range.most});
    model->variables.items[number].is_truth = domain->type == TYPE_TRUTH;
    model->variables.items[number].values = names_copy(&self->types.items[domain->type].values);
    return number;
}
