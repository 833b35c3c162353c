/* Reads a PDDL domain and problem, section by section, and has them ground. */
#include "reader.h"

const struct option_spec pddl_options[] = {
    {.name = "domain",
     .type = OPTION_TEXT,
     .help = "the file of the domain; by default it is looked for beside the problem"},
    {.name = "agents",
     .type = OPTION_TEXT,
     .help = "what is for hire, as a,b: each a type, a predicate for its initial facts, or an "
             "object; by default MA-PDDL's agents"},
    {0},
};

/* An action's name is known before any is read, for the error about concurrent actions. */
static bool note_action(struct pddl_reader *self, const struct sexp *section)
{
    const struct sexp *name = section->first->next;
    if (name && name->word)
        names_intern(&self->lifted->schema_names, name->word);
    return true;
}

/* One agent's part of a problem looks whole, and only this tells them apart. */
static bool read_requirements(struct pddl_reader *self, const struct sexp *section)
{
    SEXP_EACH(requirement, section->first->next)
        if (sexp_is(requirement, ":factored-privacy"))
            return pddl_fail(
                self, requirement,
                "factored MA-PDDL has only one agent's part; load the unfactored form");
    return true;
}

/* In the order of reading, which lets a domain's actions name the problem's objects. */
static const struct {
    const char *keyword;
    bool in_problem, is_single, is_needed;
    bool (*read)(struct pddl_reader *self, const struct sexp *section); /* NULL to pass over it */
} SECTIONS[] = {
    {.keyword = ":requirements", .read = read_requirements},
    {.keyword = ":requirements", .in_problem = true, .read = read_requirements},
    {.keyword = ":types", .read = pddl_read_types},
    {.keyword = ":constants", .read = pddl_read_objects},
    {.keyword = ":objects", .in_problem = true, .read = pddl_read_objects},
    {.keyword = ":predicates", .read = pddl_read_predicates},
    {.keyword = ":action", .read = note_action},
    {.keyword = ":action", .read = pddl_read_action},
    {.keyword = ":init", .in_problem = true, .is_single = true, .read = pddl_read_init},
    {.keyword = ":goal",
     .in_problem = true,
     .is_single = true,
     .is_needed = true,
     .read = pddl_read_goal},
    {.keyword = ":functions"},
    {.keyword = ":domain", .in_problem = true},
    {.keyword = ":metric", .in_problem = true},
    {.keyword = ":length", .in_problem = true},
};

/* The one `(define (KIND ...) ...)` of the text in hand, or NULL. Lisp's `in-package` may precede.
 */
static const struct sexp *find_definition(const struct pddl_reader *self, const char *kind)
{
    const struct sexp *found = NULL;
    SEXP_EACH(element, self->tree->root->first) {
        if (sexp_is(element->first, "in-package"))
            continue;
        if (!sexp_is(element->first, "define") || !*sexp_head(element->first->next)) {
            pddl_fail(self, element, "expected (define (%s NAME) ...)", kind);
            return NULL;
        }
        if (!sexp_is(element->first->next->first, kind))
            continue;
        if (found) {
            pddl_fail(self, element, "a file may have only one %s", kind);
            return NULL;
        }
        found = element;
    }
    if (found)
        return found;
    const struct sexp *root = self->tree->root;
    if (root->first && text_equal(kind, "problem"))
        pddl_fail(self, root->first, "this is a domain; load one of its problems");
    else
        pddl_fail(self, root->first ? root->first : root, "this file has no %s", kind);
    return NULL;
}

static bool check_sections(const struct pddl_reader *self, const struct sexp *definition,
                           bool in_problem)
{
    SEXP_EACH(section, definition->first->next->next) {
        const char *keyword = sexp_head(section);
        bool is_known = false;
        for (int i = 0; i < COUNT_OF(SECTIONS); i++)
            is_known |=
                SECTIONS[i].in_problem == in_problem && text_equal(keyword, SECTIONS[i].keyword);
        if (*keyword != ':')
            return pddl_fail(self, section, "expected a section, such as (%s ...)",
                             in_problem ? ":init" : ":action");
        if (!is_known)
            return pddl_fail(self, section, "`%s` is not supported in a %s", keyword,
                             in_problem ? "problem" : "domain");
    }
    return true;
}

static bool read_sections(struct pddl_reader *self, const struct sexp *definition, int row)
{
    const char *keyword = SECTIONS[row].keyword;
    int count = 0;
    SEXP_EACH(section, definition->first->next->next) {
        if (!sexp_is(section->first, keyword))
            continue;
        if (count++ > 0 && SECTIONS[row].is_single)
            return pddl_fail(self, section, "the problem has `%s` twice", keyword);
        if (SECTIONS[row].read && !SECTIONS[row].read(self, section))
            return false;
    }
    if (count == 0 && SECTIONS[row].is_needed)
        return pddl_fail(self, definition, "the problem has no `%s`", keyword);
    return true;
}

static bool read_definitions(struct pddl_reader *self)
{
    const struct sexp_tree *const trees[] = {self->lifted->domain_tree,
                                             &self->lifted->problem_tree};
    const struct sexp *definitions[2] = {0};
    for (int in_problem = 1; in_problem >= 0; in_problem--) {
        self->tree = trees[in_problem];
        definitions[in_problem] = find_definition(self, in_problem ? "problem" : "domain");
        if (!definitions[in_problem] || !check_sections(self, definitions[in_problem], in_problem))
            return false;
    }
    for (int row = 0; row < COUNT_OF(SECTIONS); row++) {
        self->tree = trees[SECTIONS[row].in_problem];
        if (!read_sections(self, definitions[SECTIONS[row].in_problem], row))
            return false;
    }
    pddl_sort_objects(self);
    return true;
}

bool lifted_read(struct lifted *self, const struct pddl_files *files, struct error *error)
{
    *self = (struct lifted){.problem_tree = {.text = files->problem, .file = files->problem_file},
                            .own_domain_tree = {.text = files->domain, .file = files->domain_file},
                            .domain_tree =
                                files->domain ? &self->own_domain_tree : &self->problem_tree};
    if (!sexp_read(&self->problem_tree, error))
        return false;
    if (files->domain && !sexp_read(&self->own_domain_tree, error))
        return false;
    pddl_declare_builtins(self);
    LIST_RESERVE(self->terms, 1); /* an atom without terms still points at them */
    struct pddl_reader reader = {.lifted = self, .error = error};
    const bool is_valid = read_definitions(&reader);
    free(reader.typings.items);
    free(reader.scope.items);
    return is_valid;
}

void lifted_free(struct lifted *self)
{
    sexp_free(&self->problem_tree);
    sexp_free(&self->own_domain_tree);
    names_free(&self->type_names);
    names_free(&self->objects);
    names_free(&self->predicate_names);
    names_free(&self->schema_names);
    for (int i = 0; i < self->types.count; i++) {
        free(self->types.items[i].parents.items);
        free(self->types.items[i].members);
    }
    for (int i = 0; i < self->schemas.count; i++)
        free(self->schemas.items[i].types.items);
    void *const blocks[] = {self->types.items,   self->predicates.items, self->schemas.items,
                            self->effects.items, self->atoms.items,      self->terms.items,
                            self->hired};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct task *pddl_read(const struct pddl_files *files, const json_t *options, struct error *error)
{
    const char *agents = json_string_value(json_object_get(options, "agents"));
    struct lifted lifted;
    struct task *task = NULL;
    if (lifted_read(&lifted, files, error) && lifted_hire(&lifted, agents, error))
        task = lifted_ground(&lifted, error);
    lifted_free(&lifted);
    return task;
}
