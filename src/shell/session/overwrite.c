/* Which files a command may write over. A file is known by its device and inode, so neither a link
 * nor another spelling of its path gets past the rule. */
#include "overwrite.h"

#include <assert.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../report/page.h"
#include "entente/coalition/proof.h"
#include "entente/experiment/sweep.h"
#include "journal.h"
#include "source.h"

enum { OPENING_SIZE = 4096 };

/* A content that may be written under any name. */
struct free_format {
    const char *extensions[3]; /* its own, then NULL */
    const char *telltale;      /* how a line near the top of an earlier such file begins */
};

static const struct free_format free_formats[] = {
    [CONTENT_PROOF] = {.extensions = {"json"}, .telltale = "\n{\"format\":\"" PROOF_FORMAT "\""},
    [CONTENT_SESSION] = {.extensions = {"session"},
                         .telltale = "\n{\"format\":\"entente session\""},
    [CONTENT_SCRIPT] = {.extensions = {"ent"}, .telltale = "\nset seed "},
    [CONTENT_TRANSCRIPT] = {.extensions = {"txt", "log"}, .telltale = "\n> "},
    [CONTENT_REPORT] = {.telltale = "\n" REPORT_SIGNATURE},
};

struct output call_output(const struct call *call, const char *path, enum content content)
{
    assert(json_object_get(call->options, "replace"));
    return (struct output){
        .path = path, .content = content, .replace = result_get_flag(call->options, "replace")};
}

static bool is_among(const char *path, const text_list *paths)
{
    for (int i = 0; i < paths->count; i++)
        if (file_is_same(path, paths->items[i]))
            return true;
    return false;
}

static const struct object *object_from(const struct session *session, const char *path)
{
    for (int i = 0; i < session->work.objects.count; i++) {
        const struct object *object = session->work.objects.items[i];
        if (object->kind->source && source_is_from(object->kind->source(object), path))
            return object;
    }
    return NULL;
}

static bool is_empty_or_like(const char *path, const struct free_format *format)
{
    char opening[OPENING_SIZE] = "\n";
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    const bool is_empty = fread(opening + 1, 1, sizeof(opening) - 2, stream) == 0;
    fclose(stream);
    return is_empty || strstr(opening, format->telltale);
}

/* `name` is the path itself, or where its links lead. */
static bool suits_extension(struct output output, const char *name)
{
    if (!*file_extension(name))
        return true;
    const struct free_format *format = &free_formats[output.content];
    if (!format->extensions[0])
        return file_has_extension(name, file_extension(output.path));
    for (const char *const *extension = format->extensions; *extension; extension++)
        if (file_has_extension(name, *extension))
            return true;
    return is_empty_or_like(name, format);
}

/* A new text that says why a plain file is kept, or NULL. */
static char *reason_to_keep(struct session *session, struct output output, const char *real_path,
                            mode_t mode)
{
    const char *path = output.path;
    const struct object *object = object_from(session, path);
    if (object)
        return text_format("is the file of the %s '%s'", kind_noun(object->kind), object->name);
    journal_note_inputs(session);
    if (is_among(path, &session->inputs.list))
        return text_copy("is an input of this session");
    if (is_among(path, &session->scripts) || file_is_open_as(path, STDIN_FILENO))
        return text_copy("is a running script");
    if (output.content != CONTENT_SWEEP && sweep_is_file(path))
        return text_copy("holds the results of a sweep");
    const char *const names[] = {path, real_path};
    for (int i = 0; i < COUNT_OF(names) && !file_is_standard_output(path); i++)
        if (!suits_extension(output, names[i]))
            return text_format("is a .%s file, of another format", file_extension(names[i]));
    /* Pages are mostly written by people, so the extension is not enough. */
    if (output.content == CONTENT_REPORT && !file_is_standard_output(path) &&
        !is_empty_or_like(path, &free_formats[CONTENT_REPORT]))
        return text_copy("is not an earlier report");
    /* The mode counts too, since root has access to everything. */
    if (!(mode & S_IWUSR) || access(path, W_OK) != 0)
        return text_copy("is write-protected");
    return NULL;
}

bool output_is_allowed(struct session *session, struct output output, struct error *error)
{
    struct stat status;
    if (output.replace || stat(output.path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    char *real_path = file_target(output.path);
    char *reason = reason_to_keep(session, output, real_path, status.st_mode);
    free(real_path);
    if (!reason)
        return true;
    error_set(error, "%s %s; choose another name, or say replace=yes", output.path, reason);
    free(reason);
    return false;
}

bool output_open(struct file_draft *draft, struct session *session, struct output output,
                 struct error *error)
{
    *draft = (struct file_draft){0};
    return output_is_allowed(session, output, error) && file_draft_open(draft, output.path, error);
}
