/* The files that a run reads are observed as it opens them, so those count too that a parameter
 * names, that a nested script loads, or that come with another. */
#include "provenance.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "entente/base/file.h"
#include "entente/base/random.h"

enum { CHUNK_WORDS = 1 << 12 };

struct input_log {
    const struct sweep *sweep;
    struct names read;
    text_list written;
    struct text_builder cell;
};

static uint64_t fingerprint_bytes(FILE *stream)
{
    uint64_t fingerprint = 0;
    uint64_t words[CHUNK_WORDS];
    for (size_t size = sizeof(words); size == sizeof(words);) {
        memset(words, 0, sizeof(words));
        size = fread(words, 1, sizeof(words), stream);
        for (size_t i = 0; i * sizeof(*words) < size; i++)
            fingerprint = random_mix(fingerprint + words[i] + 1);
        fingerprint = random_mix(fingerprint + size);
    }
    return fingerprint;
}

static bool is_plain_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* A new text. That a file cannot be read decides a row too. */
static char *fingerprint_file(const struct sweep *sweep, const char *path)
{
    FILE *stream = is_plain_file(path) ? fopen(path, "re") : NULL;
    if (!stream)
        return text_copy("none");
    const uint64_t fingerprint = file_has_extension(path, "ent") ? sweep->fingerprint_script(path)
                                                                 : fingerprint_bytes(stream);
    fclose(stream);
    return text_format("%016" PRIx64, fingerprint);
}

/* A path stays as the script spelt it, so that it follows a link that is changed, and a folder that
 * is moved. What would divide the cell, or is not ASCII, is written as in a URL. */
static void write_input(FILE *out, const struct sweep *sweep, const char *path,
                        const char *fingerprint)
{
    const char *slash = strrchr(sweep->script, '/');
    const size_t folder = slash ? (size_t)(slash - sweep->script) + 1 : 0;
    if (strncmp(path, sweep->script, folder) == 0 && path[folder] != '/')
        path += folder;
    fputs(*path == '~' ? " ./" : " ", out);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fprintf(out, *at <= ' ' || *at > '~' || strchr("%=,;\"", *at) ? "%%%02X" : "%c", *at);
    fprintf(out, "=%s", fingerprint);
}

static char *decode_name(const char *name)
{
    char *decoded = text_copy(name);
    char *to = decoded;
    for (; *name; name++) {
        if (*name == '%' && isxdigit((unsigned char)name[1]) && isxdigit((unsigned char)name[2])) {
            *to++ = (char)strtol((char[]){name[1], name[2], '\0'}, NULL, 16);
            name += 2;
        } else {
            *to++ = *name;
        }
    }
    *to = '\0';
    return decoded;
}

/* The order of the parameters does not matter. */
static uint64_t key_of(const struct sweep *sweep, json_t *parameters)
{
    uint64_t sum = 0;
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(parameters, name, value)
        sum += fingerprint_add(fingerprint_add(0, name), json_string_value(value));
    return random_mix(sum + sweep->fingerprint) | 1;
}

/* It begins with a letter, so that no spreadsheet takes it for a number. */
static FILE *begin_cell(struct text_builder *builder, const struct sweep *sweep, json_t *parameters)
{
    fprintf(text_begin(builder), "r%016" PRIx64, key_of(sweep, parameters));
    return builder->stream;
}

/* What the run has written itself is no input, and a pipe cannot be read twice. */
static void note_reading(void *context, const char *path)
{
    struct input_log *self = context;
    struct stat status;
    if (names_find(&self->read, path) >= 0 ||
        (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return;
    for (int i = 0; i < self->written.count; i++)
        if (file_is_same(path, self->written.items[i]))
            return;
    /* First, since the fingerprint of a script reads it and so comes here again. */
    names_intern(&self->read, path);
    char *fingerprint = fingerprint_file(self->sweep, path);
    write_input(self->cell.stream, self->sweep, path, fingerprint);
    free(fingerprint);
}

static void note_writing(void *context, const char *path)
{
    LIST_PUSH(((struct input_log *)context)->written, text_copy(path));
}

void provenance_run(const struct sweep *sweep, json_t *row)
{
    struct input_log self = {.sweep = sweep};
    begin_cell(&self.cell, sweep, row);
    const struct file_observer outer = file_observe((struct file_observer){
        .will_read = note_reading, .has_written = note_writing, .context = &self});
    sweep->run(sweep->context, row);
    file_observe(outer);
    char *cell = text_end(&self.cell);
    result_put_text(row, SWEEP_INPUTS, cell);
    free(cell);
    names_free(&self.read);
    text_list_clear(&self.written);
}

static bool is_modified_after(const char *path, const struct timespec *time)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    return status.st_mtim.tv_sec != time->tv_sec ? status.st_mtim.tv_sec > time->tv_sec
                                                 : status.st_mtim.tv_nsec > time->tv_nsec;
}

char *provenance_guess(const struct sweep *sweep, long run, const struct timespec *since)
{
    json_t *parameters = grid_at(sweep->grid, run);
    text_list paths = sweep->guess_inputs(sweep->context, parameters);
    struct text_builder builder;
    FILE *out = begin_cell(&builder, sweep, parameters);
    for (int i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (!is_plain_file(path))
            continue;
        char *fingerprint = since && is_modified_after(path, since) ? text_copy("older")
                                                                    : fingerprint_file(sweep, path);
        write_input(out, sweep, path, fingerprint);
        free(fingerprint);
    }
    text_list_clear(&paths);
    json_decref(parameters);
    return text_end(&builder);
}

uint64_t provenance_key(const struct sweep *sweep, long run)
{
    json_t *parameters = grid_at(sweep->grid, run);
    const uint64_t key = key_of(sweep, parameters);
    json_decref(parameters);
    return key;
}

uint64_t provenance_key_in(const char *cell)
{
    return *cell ? strtoull(cell + 1, NULL, 16) : 0;
}

static void learn(json_t *known, const char *name, const char *claimed, const struct sweep *sweep)
{
    if (!sweep) {
        result_put_text(known, name, claimed);
        return;
    }
    char *decoded = decode_name(name);
    char *path = file_resolve(sweep->script, decoded);
    char *fingerprint = fingerprint_file(sweep, path);
    result_put_text(known, name, fingerprint);
    free(fingerprint);
    free(path);
    free(decoded);
}

char *provenance_find_change(const char *cell, json_t *known, const struct sweep *sweep)
{
    char *words = text_copy(cell);
    char *rest = NULL;
    char *changed = NULL;
    for (char *name = strtok_r(words, " ", &rest); name && !changed;
         name = strtok_r(NULL, " ", &rest)) {
        char *sign = strchr(name, '=');
        if (!sign)
            continue;
        *sign = '\0';
        if (!result_has(known, name))
            learn(known, name, sign + 1, sweep);
        if (!text_equal(result_get_text(known, name), sign + 1))
            changed = decode_name(name);
    }
    free(words);
    return changed;
}
