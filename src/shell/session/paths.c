/* Where the user's own files live, by the XDG convention. */
#include "entente/shell.h"

static char *user_path(const char *variable, const char *fallback, const char *name)
{
    const char *folder = getenv(variable);
    const char *home = getenv("HOME");
    if (folder && *folder == '/')
        return text_format("%s/entente/%s", folder, name);
    return home && *home ? text_format("%s/%s/entente/%s", home, fallback, name) : NULL;
}

char *shell_config_path(const char *name)
{
    return user_path("XDG_CONFIG_HOME", ".config", name);
}

char *shell_state_path(const char *name)
{
    return user_path("XDG_STATE_HOME", ".local/state", name);
}
