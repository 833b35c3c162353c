/* The rule for which files a command may write over. Every command that writes a file asks here. */
#ifndef ENTENTE_SHELL_OVERWRITE_H
#define ENTENTE_SHELL_OVERWRITE_H

#include "../call.h"
#include "entente/base/file.h"

// clang-format off
#define REPLACE_OPTION                                                                             \
    {.name = "replace", .type = OPTION_FLAG, .fallback = "no",                                     \
     .help = "write even over a file that is in use, protected or of another kind"}
// clang-format on

enum content {
    CONTENT_BY_EXTENSION, /* the path's extension chooses the format */
    CONTENT_SWEEP,
    CONTENT_PROOF,
    CONTENT_SESSION,
    CONTENT_SCRIPT,
    CONTENT_TRANSCRIPT,
    CONTENT_REPORT,
};

/* What is about to be written. */
struct output {
    const char *path;
    enum content content;
    bool replace; /* the user has lifted the rule */
};

/* The output of a command that has REPLACE_OPTION. It does not copy the path. */
struct output call_output(const struct call *call, const char *path, enum content content);

/* Fails if the file is one from which the session took something, a running script, a sweep's
 * results, of another format, or write-protected. */
bool output_is_allowed(struct session *session, struct output output, struct error *error);

/* The same, and then begins the file. The draft may be discarded in any case. */
bool output_open(struct file_draft *draft, struct session *session, struct output output,
                 struct error *error);

#endif
