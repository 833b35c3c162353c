/* What has been said in a sitting, kept up to a limit for the screen and for `export`. */
#include <string.h>

#include "journal.h"
#include "pane.h"

enum { MOST_TRANSCRIPT_BYTES = 4 << 20 };

static size_t line_bytes(const struct transcript_line *line)
{
    return sizeof(*line) + strlen(line->text);
}

/* Drops the older half, and always the first line, which becomes a note of that. */
static void trim_transcript(struct session *session)
{
    struct transcript_line *lines = session->transcript.items;
    const int count = session->transcript.count;
    int first_kept = count - 1;
    size_t bytes = line_bytes(&lines[first_kept]);
    while (first_kept > 1 && bytes + line_bytes(&lines[first_kept - 1]) < MOST_TRANSCRIPT_BYTES / 2)
        bytes += line_bytes(&lines[--first_kept]);
    for (int i = 0; i < first_kept; i++)
        free(lines[i].text);
    memmove(lines + 1, lines + first_kept, (count - first_kept) * sizeof(*lines));
    lines[0] = (struct transcript_line){.channel = CHANNEL_ERROR,
                                        .text = text_copy("(Earlier lines are no longer kept.)")};
    session->transcript.count = count - first_kept + 1;
    session->pane->line_count = 0;
    session->transcript_bytes = bytes + line_bytes(&lines[0]);
}

void shell_say(struct session *session, enum channel channel, const char *text)
{
    struct text_builder builder;
    text_write_visible(text_begin(&builder), text);
    char *visible = text_end(&builder);
    for (const char *at = visible; *at;) {
        const size_t length = strcspn(at, "\n");
        const struct transcript_line line = {.channel = channel, .text = text_slice(at, length)};
        LIST_PUSH(session->transcript, line);
        session->transcript_bytes += line_bytes(&line);
        at += length + (at[length] == '\n');
    }
    if (session->transcript_bytes > MOST_TRANSCRIPT_BYTES && session->transcript.count > 2)
        trim_transcript(session);
    if (*visible)
        session->console.write(channel, visible);
    free(visible);
}

int shell_transcript(const struct session *session, const struct transcript_line **lines)
{
    *lines = session->transcript.items;
    return session->transcript.count;
}

void transcript_write(FILE *out, const struct session *session)
{
    for (int i = 0; i < session->transcript.count; i++)
        fprintf(out, "%s\n", session->transcript.items[i].text);
}
