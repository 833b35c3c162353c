/* Whole files: reading text, writing atomically, and taking paths apart. */
#ifndef ENTENTE_BASE_FILE_H
#define ENTENTE_BASE_FILE_H

#include "entente/base/error.h"

enum { FILE_MAX_MEGABYTES = 256 };

/* Opens a file to read it, or returns NULL. */
FILE *file_open(const char *path, struct error *error);

/* The text of a file without its byte-order mark, or NULL. Binary and oversized files fail. */
char *file_read(const char *path, struct error *error);

const char *file_skip_byte_order_mark(const char *text);

/* Is told of each file that is opened to be read, even in vain, and of each draft committed. */
struct file_observer {
    void (*will_read)(void *context, const char *path);
    void (*has_written)(void *context, const char *path);
    void *context;
};

/* Sets the one observer, and returns the one before. A zeroed observer is none. */
struct file_observer file_observe(struct file_observer next);

/* A file that replaces `path` only once it is complete. A command opens one with `output_open`. */
struct file_draft {
    FILE *stream;
    char *path, *temporary;
};

bool file_draft_open(struct file_draft *draft, const char *path, struct error *error);
bool file_draft_commit(struct file_draft *draft, struct error *error);
void file_draft_discard(struct file_draft *draft);

/* Creates, for the user alone, the folders that a file is to be in. Writing it reports any failure.
 */
void file_make_folders(const char *path);

/* Whether both paths lead to one file that exists. */
bool file_is_same(const char *path, const char *other);

bool file_is_open_as(const char *path, int descriptor);

/* Whether a path is /dev/stdout or the like. */
bool file_is_standard_output(const char *path);

/* A new path for the file that is written through the links of `path`. */
char *file_target(const char *path);

/* What follows the last dot of the file's name, or "". */
const char *file_extension(const char *path);
bool file_has_extension(const char *path, const char *extension);

/* The file's name without folder or extension; the caller frees it. */
char *file_stem(const char *path);

/* A path from the root, with links resolved as far as its folder exists. The caller frees it. */
char *file_absolute(const char *path);

/* The reverse of `file_resolve`, for two absolute paths. It stays absolute if they share no folder.
 */
char *file_relative(const char *origin, const char *path);

/* `path` as seen from the folder of the file `origin`, which may be NULL. `~/` is the home folder.
 * The caller frees it. */
char *file_resolve(const char *origin, const char *path);

#endif
