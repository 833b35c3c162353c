/* Reading and writing whole files, and taking paths apart. */
#include "entente/base/file.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "entente/base/guard.h"
#include "entente/base/memory.h"
#include "entente/base/part.h"
#include "entente/base/watchdog.h"

enum {
    MOST_LINKS = 40,
    CHUNK = 1 << 16,
    LARGE_FILE = 4 << 20,
    MAX_BYTES = FILE_MAX_MEGABYTES << 20
};

typedef LIST(char) byte_list;

static struct file_observer observer;

struct file_observer file_observe(struct file_observer next)
{
    const struct file_observer previous = observer;
    observer = next;
    return previous;
}

const char *file_skip_byte_order_mark(const char *text)
{
    return text_starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

static bool refuse_size(const char *path, struct error *error)
{
    return error_set(error, "%s is larger than the limit of %d MB", path, FILE_MAX_MEGABYTES);
}

static void close_stream(void *stream)
{
    fclose(stream);
}

/* The block is held, so that a guard frees it if there is no room for a larger one. */
static void make_room(byte_list *bytes, int count)
{
    const char *old = bytes->items;
    LIST_RESERVE(*bytes, count);
    guard_let_go(old);
    guard_hold(free, bytes->items);
}

static bool read_bytes(FILE *stream, const char *path, byte_list *bytes, struct error *error)
{
    struct stat status;
    const off_t size = fstat(fileno(stream), &status) == 0 ? status.st_size : 0;
    if (size > MAX_BYTES)
        return refuse_size(path, error);
    if (size > LARGE_FILE && !watchdog_allows(size))
        return error_set(error, "%s was not read: %s", path, watchdog_reason());
    make_room(bytes, (int)size + CHUNK + 1);
    size_t got = 0;
    do {
        if (bytes->count > LARGE_FILE && watchdog_poll())
            return error_set(error, "%s was not read: %s", path, watchdog_reason());
        make_room(bytes, bytes->count + CHUNK + 1);
        got = fread(bytes->items + bytes->count, 1, CHUNK, stream);
        if (memchr(bytes->items + bytes->count, 0, got))
            return error_set(error, "%s is binary or UTF-16; save it as UTF-8 text", path);
        bytes->count += (int)got;
        if (bytes->count > MAX_BYTES)
            return refuse_size(path, error);
    } while (got == CHUNK);
    bytes->items[bytes->count] = 0;
    if (ferror(stream))
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    return true;
}

FILE *file_open(const char *path, struct error *error)
{
    if (observer.will_read)
        observer.will_read(observer.context, path);
    FILE *stream = fopen(path, "r");
    if (!stream)
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    return stream;
}

char *file_read(const char *path, struct error *error)
{
    FILE *stream = file_open(path, error);
    if (!stream)
        return NULL;
    byte_list bytes = {0};
    guard_hold(close_stream, stream);
    const bool is_read = read_bytes(stream, path, &bytes, error);
    guard_let_go(stream);
    fclose(stream);
    if (!is_read) {
        guard_let_go(bytes.items);
        free(bytes.items);
        return NULL;
    }
    assert(bytes.items);
    const char *start = file_skip_byte_order_mark(bytes.items);
    const size_t size = bytes.count - (start - bytes.items) + 1;
    memmove(bytes.items, start, size);
    char *text = memory_resize(bytes.items, size, 1);
    guard_let_go(bytes.items);
    return text;
}

static void remove_part(void *path)
{
    unlink(path);
    free(path);
}

static bool refuse_draft(struct file_draft *draft, struct error *error)
{
    error_set(error, "cannot write %s: %s", draft->path, strerror(errno));
    file_draft_discard(draft);
    return false;
}

/* Unlike `realpath`, this also follows a link to a file that is yet to be made. */
char *file_target(const char *path)
{
    char *target = realpath(path, NULL);
    if (target)
        return target;
    target = text_copy(path);
    struct stat status;
    for (int i = 0; i < MOST_LINKS && stat(target, &status) != 0; i++) {
        char link[PATH_MAX + 2] = "./"; /* so that a leading ~ is no home folder */
        if (readlink(target, link + 2, PATH_MAX - 1) <= 0)
            break;
        char *next = file_resolve(target, link[2] == '/' ? link + 2 : link);
        free(target);
        target = next;
    }
    return target;
}

bool file_is_open_as(const char *path, int descriptor)
{
    struct stat named;
    struct stat opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

bool file_is_standard_output(const char *path)
{
    return text_starts_with(path, "/dev/") && file_is_open_as(path, STDOUT_FILENO);
}

bool file_draft_open(struct file_draft *draft, const char *path, struct error *error)
{
    /* A link is written through, and a device or a pipe in place: renaming would replace them. */
    *draft = (struct file_draft){.path = file_target(path)};
    if (file_is_standard_output(path)) {
        /* Opening it again would empty a file that the output is sent to. */
        draft->stream = fdopen(dup(STDOUT_FILENO), "w");
        if (!draft->stream)
            return refuse_draft(draft, error);
        return true;
    }
    struct stat status;
    const bool exists = stat(draft->path, &status) == 0;
    draft->stream = !exists || S_ISREG(status.st_mode) ? part_open(draft->path, &draft->temporary)
                                                       : fopen(draft->path, "w");
    if (!draft->stream)
        return refuse_draft(draft, error);
    guard_hold(close_stream, draft->stream);
    if (draft->temporary)
        guard_hold(remove_part, draft->temporary);
    if (exists && draft->temporary)
        fchmod(fileno(draft->stream), status.st_mode & 0777);
    return true;
}

bool file_draft_commit(struct file_draft *draft, struct error *error)
{
    if (fflush(draft->stream) != 0 || ferror(draft->stream))
        return refuse_draft(draft, error);
    if (draft->temporary &&
        (fsync(fileno(draft->stream)) != 0 || rename(draft->temporary, draft->path) != 0))
        return refuse_draft(draft, error);
    if (observer.has_written)
        observer.has_written(observer.context, draft->path);
    file_draft_discard(draft);
    return true;
}

void file_draft_discard(struct file_draft *draft)
{
    guard_let_go(draft->stream);
    guard_let_go(draft->temporary);
    if (draft->stream)
        fclose(draft->stream);
    if (draft->temporary)
        unlink(draft->temporary);
    free(draft->temporary);
    free(draft->path);
    *draft = (struct file_draft){0};
}

bool file_is_same(const char *path, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *file_extension(const char *path)
{
    const char *dot = strrchr(base_name(path), '.');
    return dot ? dot + 1 : "";
}

bool file_has_extension(const char *path, const char *extension)
{
    return strcasecmp(file_extension(path), extension) == 0;
}

char *file_stem(const char *path)
{
    const char *name = base_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? text_slice(name, dot - name) : text_copy(name);
}

char *file_resolve(const char *origin, const char *path)
{
    const char *home = getenv("HOME");
    if (home && text_starts_with(path, "~/"))
        return text_format("%s%s", home, path + 1);
    if (!origin || path[0] == '/')
        return text_copy(path);
    return text_format("%.*s%s", (int)(base_name(origin) - origin), origin, path);
}

void file_make_folders(const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = text_slice(path, slash - path);
        mkdir(folder, 0700);
        free(folder);
    }
}

char *file_absolute(const char *path)
{
    char *folder = file_resolve(path, ".");
    char *real = realpath(folder, NULL);
    char *absolute =
        real ? text_format("%s/%s", real[1] ? real : "", base_name(path)) : text_copy(path);
    free(real);
    free(folder);
    return absolute;
}

char *file_relative(const char *origin, const char *path)
{
    size_t shared = 0;
    for (size_t i = 0; origin[i] && origin[i] == path[i]; i++)
        shared = origin[i] == '/' ? i + 1 : shared;
    if (shared <= 1)
        return text_copy(path);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (const char *at = origin + shared; *at; at++)
        fputs(*at == '/' ? "../" : "", out);
    fputs(path + shared, out);
    return text_end(&builder);
}
