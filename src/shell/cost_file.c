/* `cost hire FILE` and `cost actions FILE`: costs from a table on disk. */
#include "commands/cost.h"
#include "entente/file.h"
#include "setup.h"

bool read_cost_file(const struct call *call, const struct argument *file, const struct names *names,
                    const char *noun, json_t *stated)
{
    char *path = call_value_path(call, file);
    char *text = file_read(path, call->error);
    const bool valid = text ? read_cost_sheet(stated, text, path, names, noun, call->error)
                            : error_locate(call->error, &call->place, file->offset);
    free(text);
    free(path);
    return valid;
}
