/* Finds mutex groups, as planners do for a finite-domain representation (Helmert, 2009), and
 * compiles the rules to bits.
 *
 * A counter written with a hundred propositions becomes seven bits, and the states in which it has
 * two values at once no longer exist for a symbolic checker to explore. Groups are guessed from
 * rules that trade one proposition for another, and kept only if the start and every rule respect
 * them. */
#include "strips_encoding.h"

/* What one rule does to one group. */
struct usage {
    int required, deleted, added; /* numbers of members */
    int requirement, addition;    /* the last member of each kind */
    bool requirement_deleted;
};

/* The usages of the groups that a rule mentions. */
struct footprint {
    struct usage *usages;
    int_list groups;
    struct set *deleted;
};

static struct footprint footprint_new(int propositions)
{
    return (struct footprint){.usages = memory_new(propositions, sizeof(struct usage)),
                              .deleted = set_new(propositions)};
}

static void footprint_free(struct footprint *footprint)
{
    free(footprint->usages);
    free(footprint->groups.items);
    free(footprint->deleted);
}

static struct usage *usage_of(struct footprint *footprint, int group)
{
    struct usage *usage = &footprint->usages[group];
    if (usage->required + usage->deleted + usage->added == 0)
        LIST_PUSH(footprint->groups, group);
    return usage;
}

static void take_footprint(struct footprint *footprint, const int *group_of,
                           const struct strips_rule *rule)
{
    while (footprint->groups.count > 0)
        footprint->usages[footprint->groups.items[--footprint->groups.count]] = (struct usage){0};
    set_clear(footprint->deleted);
    for (int i = 0; i < rule->del.count; i++) {
        set_add(footprint->deleted, rule->del.items[i]);
        if (group_of[rule->del.items[i]] >= 0)
            usage_of(footprint, group_of[rule->del.items[i]])->deleted++;
    }
    for (int i = 0; i < rule->pre.count; i++) {
        struct usage *usage = usage_of(footprint, group_of[rule->pre.items[i]]);
        usage->required++;
        usage->requirement = rule->pre.items[i];
        usage->requirement_deleted = set_has(footprint->deleted, usage->requirement);
    }
    for (int i = 0; i < rule->add.count; i++) {
        const int added = rule->add.items[i];
        if (group_of[added] < 0 || set_has(footprint->deleted, added))
            continue;
        struct usage *usage = usage_of(footprint, group_of[added]);
        usage->added++;
        usage->addition = added;
    }
}

static int find_root(int *parent, int member)
{
    while (parent[member] != member)
        member = parent[member] = parent[parent[member]];
    return member;
}

/* Joins the two propositions of a rule that requires and deletes one, and adds one other. */
static void join_traded(int *parent, const struct footprint *footprint)
{
    int given = -1;
    int gained = -1;
    int changes = 0;
    for (int i = 0; i < footprint->groups.count; i++) {
        const struct usage *usage = &footprint->usages[footprint->groups.items[i]];
        if (usage->requirement_deleted)
            given = usage->requirement;
        if (usage->added)
            gained = usage->addition;
        changes += usage->requirement_deleted + usage->added;
    }
    if (changes == 2 && given >= 0 && gained >= 0)
        parent[find_root(parent, given)] = find_root(parent, gained);
}

static void guess_groups(int *group_of, const struct strips *strips, struct footprint *footprint)
{
    const int count = names_count(&strips->propositions);
    int *parent = memory_copy(group_of, count, sizeof(int));
    for (int i = 0; i < strips->rules.count; i++) {
        take_footprint(footprint, group_of, &strips->rules.items[i]);
        join_traded(parent, footprint);
    }
    for (int i = 0; i < count; i++)
        group_of[i] = group_of[i] < 0 ? -1 : find_root(parent, i);
    free(parent);
}

/* Whether a rule leaves at most one member true, and that one regardless of which was before. */
static bool respects(const struct usage *usage, int size)
{
    if (usage->required > 1 || usage->added + usage->deleted == 0)
        return true;
    if (usage->added > 1)
        return false;
    if (usage->required == 0)
        return usage->added + usage->deleted == size;
    return !usage->added || usage->requirement_deleted || usage->addition == usage->requirement;
}

static bool empties(const struct usage *usage)
{
    return !usage->added && (usage->required ? usage->requirement_deleted : usage->deleted > 0);
}

/* Marks the groups that fail, and sets `can_be_empty` on the others. */
static void test_groups(struct encoding *encoding, const struct strips *strips,
                        struct footprint *footprint, struct set *failed)
{
    struct set *started = set_new(failed->size);
    for (int i = 0; i < strips->start.count; i++) {
        const int group = encoding->group_of[strips->start.items[i]];
        if (group >= 0)
            set_add(set_has(started, group) ? failed : started, group);
    }
    for (int group = 0; group < failed->size; group++)
        encoding->groups[group].can_be_empty = !set_has(started, group);
    free(started);
    for (int i = 0; i < strips->rules.count; i++) {
        take_footprint(footprint, encoding->group_of, &strips->rules.items[i]);
        for (int j = 0; j < footprint->groups.count; j++) {
            const int group = footprint->groups.items[j];
            if (!respects(&footprint->usages[group], encoding->groups[group].size))
                set_add(failed, group);
            encoding->groups[group].can_be_empty |= empties(&footprint->usages[group]);
        }
    }
}

static void form_groups(struct encoding *encoding, const struct strips *strips, bool grouped)
{
    const int count = names_count(&strips->propositions);
    struct footprint footprint = footprint_new(count);
    struct set *failed = set_new(count);
    if (grouped)
        guess_groups(encoding->group_of, strips, &footprint);
    for (int i = 0; i < count; i++)
        if (encoding->group_of[i] >= 0)
            encoding->rank[i] = encoding->groups[encoding->group_of[i]].size++;
    test_groups(encoding, strips, &footprint, failed);
    for (int i = 0; i < count; i++) {
        const int group = encoding->group_of[i];
        if (group >= 0 && (set_has(failed, group) || encoding->groups[group].size == 1)) {
            encoding->group_of[i] = i;
            encoding->rank[i] = 0;
            encoding->groups[i] = (struct group){.size = 1, .can_be_empty = true};
        }
    }
    free(failed);
    footprint_free(&footprint);
}

static void place_group(struct encoding *encoding, int proposition)
{
    if (encoding->group_of[proposition] < 0)
        return;
    struct group *group = &encoding->groups[encoding->group_of[proposition]];
    if (group->width > 0)
        return;
    while (1 << group->width < group->size + group->can_be_empty)
        group->width++;
    group->first_bit = encoding->bit_count;
    encoding->bit_count += group->width;
}

struct encoding encoding_new(const struct strips *strips, const struct set *kept, bool grouped)
{
    const int count = kept->size;
    struct encoding encoding = {.group_of = memory_new(count, sizeof(int)),
                                .rank = memory_new(count, sizeof(int)),
                                .groups = memory_new(count, sizeof(struct group))};
    for (int i = 0; i < count; i++)
        encoding.group_of[i] = set_has(kept, i) ? i : -1;
    form_groups(&encoding, strips, grouped);
    /* Every winning region depends on the goal's bits, and diagrams are smaller with those on top.
     */
    for (int i = 0; i < strips->goal.count; i++)
        place_group(&encoding, strips->goal.items[i]);
    for (int i = 0; i < count; i++)
        place_group(&encoding, i);
    return encoding;
}

void encoding_free(struct encoding *encoding)
{
    free(encoding->group_of);
    free(encoding->rank);
    free(encoding->groups);
}

static void add_code(cube *literals, const struct group *group, int code)
{
    for (int i = 0; i < group->width; i++)
        LIST_PUSH(*literals,
                  (struct literal){group->first_bit + i, code >> (group->width - 1 - i) & 1});
}

static void add_proposition(cube *literals, const struct encoding *encoding, int proposition)
{
    const struct group *group = &encoding->groups[encoding->group_of[proposition]];
    add_code(literals, group, encoding->rank[proposition] + group->can_be_empty);
}

/* Fills in the guard and effect of the rule of a footprint. Returns false if it is never legal. */
static bool compile_rule(struct bit_rule *rule, const struct encoding *encoding,
                         const struct footprint *footprint)
{
    for (int i = 0; i < footprint->groups.count; i++)
        if (footprint->usages[footprint->groups.items[i]].required > 1)
            return false;
    for (int i = 0; i < footprint->groups.count; i++) {
        const int group = footprint->groups.items[i];
        const struct usage *usage = &footprint->usages[group];
        if (usage->required)
            add_proposition(&rule->guard, encoding, usage->requirement);
        if (usage->added)
            add_proposition(&rule->effect, encoding, usage->addition);
        else if (empties(usage))
            add_code(&rule->effect, &encoding->groups[group], 0);
    }
    return true;
}

static struct set *compile_start(const struct encoding *encoding, const struct strips *strips)
{
    cube literals = {0};
    for (int i = 0; i < strips->start.count; i++)
        if (encoding->group_of[strips->start.items[i]] >= 0)
            add_proposition(&literals, encoding, strips->start.items[i]);
    struct set *start = set_new(encoding->bit_count);
    for (int i = 0; i < literals.count; i++)
        if (literals.items[i].value)
            set_add(start, literals.items[i].bit);
    free(literals.items);
    return start;
}

struct bit_game encoding_compile(const struct encoding *encoding, const struct strips *strips)
{
    struct bit_game bits = {.agent_count = names_count(&strips->agents),
                            .bit_count = encoding->bit_count,
                            .first_mover = strips->first_mover,
                            .start = compile_start(encoding, strips)};
    struct footprint footprint = footprint_new(names_count(&strips->propositions));
    for (int i = 0; i < strips->rules.count; i++) {
        const struct strips_rule *source = &strips->rules.items[i];
        struct bit_rule rule = {.label = i, .owner = source->owner, .next = source->next};
        take_footprint(&footprint, encoding->group_of, source);
        if (compile_rule(&rule, encoding, &footprint))
            LIST_PUSH(bits.rules, rule);
    }
    for (int i = 0; i < names_count(&strips->propositions); i++) {
        LIST_PUSH(bits.facts, (cube){0});
        if (encoding->group_of[i] >= 0)
            add_proposition(&bits.facts.items[i], encoding, i);
    }
    struct bit_rule goal = {0};
    take_footprint(&footprint, encoding->group_of, &(struct strips_rule){.pre = strips->goal});
    bits.goal_impossible = !compile_rule(&goal, encoding, &footprint);
    bits.goal = goal.guard;
    free(goal.effect.items);
    footprint_free(&footprint);
    bit_game_index(&bits);
    return bits;
}
