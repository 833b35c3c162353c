/* The bundled examples, which are found from where the program is. */
#include <dirent.h>
#include <unistd.h>

#include "../session/source.h"
#include "commands.h"
#include "entente/base/file.h"

/* Installed, in the build folder, and in a folder within that. */
static const char *const PLACES[] = {"../share/entente/examples/", "../examples/",
                                     "../../examples/"};

/* With a slash at the end, or NULL. */
static char *find_folder(void)
{
    char *program = realpath("/proc/self/exe", NULL);
    char *folder = NULL;
    for (int i = 0; program && !folder && i < COUNT_OF(PLACES); i++) {
        char *place = file_resolve(program, PLACES[i]);
        char *tour = text_format("%stour.ent", place);
        folder = access(tour, R_OK) == 0 ? file_absolute(place) : NULL;
        free(tour);
        free(place);
    }
    free(program);
    return folder;
}

/* A file that needs options to be loaded comes with a script. */
static int is_example(const struct dirent *entry)
{
    const struct format *format = format_find(file_extension(entry->d_name), NULL, NULL);
    return file_has_extension(entry->d_name, "ent") || (format && !format->options);
}

/* The example files, in order. Of a script and a game with one name, only the script is listed. */
static text_list list_files(void)
{
    char *folder = find_folder();
    struct dirent **entries = NULL;
    const int count = folder ? scandir(folder, &entries, is_example, alphasort) : 0;
    text_list paths = {0};
    for (int i = 0; i < count; i++) {
        char *stem = file_stem(entries[i]->d_name);
        char *script = text_format("%s%s.ent", folder, stem);
        if (file_has_extension(entries[i]->d_name, "ent") || access(script, F_OK) != 0)
            LIST_PUSH(paths, text_format("%s%s", folder, entries[i]->d_name));
        free(script);
        free(stem);
        free(entries[i]);
    }
    free(entries);
    free(folder);
    return paths;
}

text_list example_names(void)
{
    text_list names = list_files();
    for (int i = 0; i < names.count; i++) {
        char *path = names.items[i];
        names.items[i] = file_stem(path);
        free(path);
    }
    return names;
}

char *example_path(const char *name, struct error *error)
{
    text_list paths = list_files();
    struct names names = {0};
    for (int i = 0; i < paths.count; i++) {
        char *stem = file_stem(paths.items[i]);
        names_intern(&names, stem);
        free(stem);
    }
    const int found = names_require(&names, name, "example", error);
    if (paths.count == 0)
        error_set(error, EXAMPLES_MISSING);
    char *path = found >= 0 && found < paths.count ? text_copy(paths.items[found]) : NULL;
    names_free(&names);
    text_list_clear(&paths);
    return path;
}
