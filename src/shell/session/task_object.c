/* A planning task in the session, with its costs and knowledge. */
#include "task_object.h"

#include "entente/base/file.h"
#include "entente/formats/pddl.h"
#include "hiring.h"
#include "simple_object.h"

struct task *object_task(const struct object *object)
{
    return object && object->kind == &task_kind ? simple_object_of(object)->content : NULL;
}

static void keep_task(void *task)
{
    task_keep(task);
}

static void release_task(void *task)
{
    task_release(task);
}

struct object *task_object_read(struct source *source, const char *file, struct error *error)
{
    static const struct content_ops ops = {
        .kind = &task_kind, .keep = keep_task, .release = release_task};
    const struct pddl_files files = {.problem = source->text,
                                     .problem_file = file,
                                     .domain = source->companion,
                                     .domain_file = source->companion_name};
    struct task *task = pddl_read(&files, source->options, error);
    return task ? simple_object_new(&ops, source, task, names_count(&task->agents)) : NULL;
}

static void describe(const struct object *object, json_t *result)
{
    const struct task *task = object_task(object);
    const struct source *source = simple_object_source(object);
    const int agents = names_count(&task->agents);
    const int facts = task->fact_count - task->token_count;
    result_put(result, "agents", result_names(&task->agents));
    result_put_number(result, "facts", facts);
    result_put_number(result, "actions", task->actions.count);
    result_put_flag(result, "nondeterministic", task->is_nondeterministic);
    result_put_flag(result, "action_costs_ignored", task->has_action_costs);
    result_put(result, "summary",
               json_sprintf("%d agent%s, %d fact%s, %d action%s%s%s", agents, text_plural(agents),
                            facts, text_plural(facts), task->actions.count,
                            text_plural(task->actions.count),
                            task->is_nondeterministic ? ", some with several outcomes" : "",
                            task->has_action_costs ? "; action costs are not counted" : ""));
    result_put_text(result, "file", source->path);
    result_put_text(result, "domain", source->companion_path);
}

/* With its domain before it, the problem loads again by itself. */
static void show(FILE *out, const struct object *object)
{
    const struct source *source = simple_object_source(object);
    if (source->companion)
        source_write(out, &(struct source){.text = source->companion});
    source_write(out, source);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    if (!file_has_extension(path, "pddl"))
        return error_set(error, "a planning problem can be written as .pddl; after `why`, `export "
                                "result FILE.plan` writes a plan");
    show(out, object);
    return true;
}

static struct hiring hiring(const struct object *object)
{
    const struct task *task = object_task(object);
    return (struct hiring){
        .agents = &task->agents, .actions = &task->moves, .setup = simple_object_of(object)->setup};
}

static bool apply(struct object *object, struct setup *setup, struct error *error)
{
    if (!setup || !setup->actions)
        return simple_object_apply(object, setup, error);
    setup_release(setup);
    return error_set(error, "the actions of a planning problem have no costs; only hiring has");
}

static struct problem *problem(const struct object *object, struct terms *terms,
                               const json_t *options)
{
    (void)options;
    return task_problem(object_task(object), simple_object_of(object)->knowledge, terms);
}

struct problem *task_object_moves_problem(const struct object *object, struct error *error)
{
    struct task *task = object_task(object);
    if (names_count(&task->moves) == task->actions.count)
        return task_moves_problem(task);
    error_set(error, "moves can be forbidden only in a planning problem of at most 30,000 actions "
                     "with distinct names");
    return NULL;
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    return simple_object_restore(&task_kind, saved, archive, error);
}

const struct kind task_kind = {.name = "task",
                               .nature = "a planning problem",
                               .group = "Games",
                               .role = ROLE_SUBJECT,
                               .save = simple_object_save,
                               .restore = restore,
                               .describe = describe,
                               .add_notes = simple_object_add_notes,
                               .show = show,
                               .export = export,
                               .free = simple_object_free,
                               .copy = simple_object_copy,
                               .snapshot = simple_object_snapshot,
                               .source = simple_object_source,
                               .hiring = hiring,
                               .apply = apply,
                               .problem = problem,
                               .forget = simple_object_forget};
