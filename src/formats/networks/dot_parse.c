/* All the hooks, jumps and workarounds that cgraph's parser needs. It keeps its state in globals,
 * reports through a callback without a context, records no lines, and cannot be told to stop.
 *
 * So it is fed a line at a time, which tells where each error arises and each string is stored. At
 * a limit, a hook jumps out of it. However a parse ends, `reset_parser` makes ready for the next.
 */
#include "dot_parse.h"

#include <assert.h>
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/pulse.h"
#include "entente/base/scanner.h"

/* Flex's reset of the lexer. cgraph exports it without declaring it, and has no other way out of an
 * unfinished string or comment. */
int aaglex_destroy(void);

enum { CHUNK = 256 };

struct block {
    uintptr_t address;
    size_t size;
    int line;
};

struct dot_file {
    Agdisc_t hooks; /* first, so that a hook that is given these has the rest */
    Agiddisc_t id_hooks;
    Agraph_t *graph;
    Agraph_t *unfinished; /* what the parser is building, until it is done with it */
    const char *file;
    struct line_reader lines;
    const char *unread; /* of the present line, or NULL once its line break has been fed */
    bool is_at_end;
    LIST(struct block) blocks;
    size_t bytes;
    int objects;
    bool failed;
    struct error *error;
    jmp_buf escape;
};

static struct dot_file *parsing;

static void note_failure(struct dot_file *self)
{
    const struct place *place = &self->lines.place;
    error_locate(self->error,
                 &(struct place){.file = self->file,
                                 .line = place->line,
                                 .text = self->is_at_end ? NULL : place->text},
                 -1);
    self->failed = true;
}

static bool is_within_limits(struct dot_file *self)
{
    const bool has_too_many = self->objects > DOT_MAX_OBJECTS;
    const bool must_stop = pulse_must_stop();
    if (!must_stop && !has_too_many && self->bytes <= (size_t)DOT_MAX_MEGABYTES << 20)
        return true;
    if (self->failed)
        return false;
    if (must_stop)
        error_set(self->error, "%s", watchdog_reason());
    else if (has_too_many)
        error_set(self->error, "a DOT graph may have at most %d nodes, edges and subgraphs",
                  DOT_MAX_OBJECTS);
    else
        error_set(self->error, "a DOT graph may take at most %d MB", DOT_MAX_MEGABYTES);
    note_failure(self);
    return false;
}

/* After a failure, the file seems to end. */
static int feed(void *context, char *buffer, int room)
{
    struct dot_file *self = context;
    if (self->failed || !is_within_limits(self))
        return 0;
    /* The lexer's buffer has little room left only if one token fills it. */
    if (room <= CHUNK) {
        error_set(self->error, "a name, string or comment may have at most 16,000 bytes; is a "
                               "quotation mark missing before this line?");
        note_failure(self);
        return 0;
    }
    if (!self->unread) {
        self->is_at_end = !line_reader_next(&self->lines);
        if (self->is_at_end)
            return 0;
        self->unread = self->lines.place.text;
    }
    int length = (int)strnlen(self->unread, CHUNK);
    memcpy(buffer, self->unread, length);
    self->unread += length;
    if (!*self->unread) {
        buffer[length++] = '\n';
        self->unread = NULL;
    }
    return length;
}

static void *open_memory(Agdisc_t *hooks)
{
    return hooks;
}

/* The guards' reserve lets the parser reach a place where it can stop, but is too small for this.
 */
static bool has_room_for_block(struct dot_file *self)
{
    if (self->blocks.count < self->blocks.capacity)
        return true;
    const int capacity = 2 * self->blocks.capacity + CHUNK;
    struct block *larger = reallocarray(self->blocks.items, capacity, sizeof(*larger));
    if (!larger) {
        watchdog_run_out();
        return false;
    }
    self->blocks.items = larger;
    self->blocks.capacity = capacity;
    return true;
}

static void *allocate(void *context, size_t size)
{
    struct dot_file *self = context;
    void *block = memory_new(1, size);
    self->bytes += size;
    if (has_room_for_block(self))
        self->blocks.items[self->blocks.count++] = (struct block){
            .address = (uintptr_t)block, .size = size, .line = self->lines.place.line};
    return block;
}

static void *resize(void *context, void *block, size_t old_size, size_t size)
{
    struct dot_file *self = context;
    char *resized = memory_resize(block, 1, size);
    if (size > old_size) {
        memset(resized + old_size, 0, size - old_size);
        self->bytes += size - old_size;
    }
    return resized;
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

static void *open_ids(Agraph_t *graph, Agdisc_t *hooks)
{
    ((struct dot_file *)hooks)->unfinished = graph;
    return AgIdDisc.open(graph, hooks);
}

static void close_ids(void *state)
{
    if (parsing)
        parsing->unfinished = NULL;
    AgIdDisc.close(state);
}

/* One short statement, `{a b ...} -> {c d ...}`, can make any number of edges. Before a node or an
 * edge is made the graph is whole, so it can be closed after the jump. */
static long map_id(void *state, int type, char *name, IDTYPE *id, int creates)
{
    if (parsing && creates && type != AGRAPH && !is_within_limits(parsing))
        longjmp(parsing->escape, 1);
    if (parsing && creates)
        parsing->objects++;
    return AgIdDisc.map(state, type, name, id, creates);
}

/* A warning fails too: it is about such as `10.0.0.1`, which Graphviz would take for three nodes.
 * Each remark comes in pieces, of which only one says anything. */
static int on_remark(char *piece) // NOLINT(readability-non-const-parameter): cgraph's prototype
{
    struct dot_file *self = parsing;
    if (!self || self->failed || !strchr(piece, ' ') || text_equal(piece, ": "))
        return 0;
    const char *first = strchr(piece, '\'');
    const char *last = strrchr(piece, '\'');
    const int length = first ? (int)(last - first) + 1 : 0;
    if (self->is_at_end)
        error_set(self->error, "the file ends too soon; is a }, a \", a > or a */ missing?");
    else if (strstr(piece, "memory exhausted"))
        error_set(self->error, "this chain of edges or nest of subgraphs is too long for Graphviz; "
                               "up to 1,000 are fine");
    else if (strstr(piece, "badly delimited number"))
        error_set(self->error, "a name that begins with %.*s needs quotation marks", length, first);
    else if (strstr(piece, "near '->'") || strstr(piece, "near '--'"))
        error_set(self->error,
                  "invalid DOT at %.*s; a digraph has edges a -> b, and a graph a -- b", length,
                  first);
    else if (strstr(piece, "syntax error") && first)
        error_set(self->error, "invalid DOT at %.*s", length, first);
    else
        error_set(self->error, "Graphviz cannot read this: %.*s", (int)strcspn(piece, "\n"), piece);
    note_failure(self);
    return 0;
}

static int feed_nonsense(void *context, char *buffer, int room)
{
    (void)room;
    bool *is_fed = context;
    const int length = !*is_fed;
    *buffer = '}';
    *is_fed = true;
    return length;
}

/* Only a syntax error makes the parser drop its stack and close a half-built graph, so give it one.
 */
static void reset_parser(struct dot_file *self)
{
    aaglex_destroy();
    if (self->unfinished) {
        assert(self->failed);
        Agiodisc_t input = {.afread = feed_nonsense};
        bool is_fed = false;
        agconcat(self->unfinished, &is_fed,
                 &(Agdisc_t){.mem = self->hooks.mem, .id = self->hooks.id, .io = &input});
        aaglex_destroy();
    }
    agsetfile(NULL);
    agreseterrors();
}

/* Reading on after the graph finds whatever follows it. */
static void read_graphs(struct dot_file *self)
{
    if (setjmp(self->escape))
        return;
    Agraph_t *graph = agread(self, &self->hooks);
    if (self->failed)
        return;
    self->graph = graph;
    self->unfinished = NULL;
    const Agraph_t *second = graph ? agread(self, &self->hooks) : NULL;
    if (self->failed || (graph && !second && self->is_at_end))
        return;
    error_set(self->error, "%s",
              second  ? "a second graph ends here, and a file may have only one"
              : graph ? "invalid DOT at '@'"
                      : "there is no graph; one begins with `digraph {` or `graph {`");
    note_failure(self);
}

static void free_file(void *file)
{
    dot_free(file);
}

/* A guard must not jump out of the parser, nor free the blocks of a graph one by one. */
struct dot_file *dot_parse(const char *text, const char *file, struct error *error)
{
    static Agmemdisc_t memory = {
        .open = open_memory, .alloc = allocate, .resize = resize, .free = release};
    static Agiodisc_t input = {.afread = feed};
    if (parsing) {
        error_set(error, "Graphviz's parser ran out of memory, and cannot be used again until the "
                         "program is restarted");
        return NULL;
    }
    guard_suspend();
    struct dot_file *self = memory_new(1, sizeof(*self));
    self->hooks = (Agdisc_t){.mem = &memory, .id = &self->id_hooks, .io = &input};
    self->id_hooks = AgIdDisc;
    self->id_hooks.open = open_ids;
    self->id_hooks.map = map_id;
    self->id_hooks.close = close_ids;
    self->file = file;
    self->lines.rest = text;
    self->error = error;

    agseterrf(on_remark);
    /* When a remark outgrows its buffer, cgraph reads the arguments again past their end. This one
     * has none, and is longer than any that quotes a token and a file's name. */
    agerr(AGWARN, "%40000m");
    parsing = self;
    read_graphs(self);
    reset_parser(self);
    parsing = NULL;
    guard_resume();
    guard_hold(free_file, self);
    if (!self->failed)
        return self;
    dot_free(self);
    return NULL;
}

void dot_free(struct dot_file *self)
{
    guard_let_go(self);
    if (self->graph)
        agclose(self->graph);
    line_reader_free(&self->lines);
    free(self->blocks.items);
    free(self);
}

Agraph_t *dot_graph(const struct dot_file *self)
{
    return self->graph;
}

/* An address may have been used before, so the latest block counts. */
bool dot_blame(const struct dot_file *self, const char *string, struct error *error)
{
    int line = 0;
    for (int i = self->blocks.count - 1; string && line == 0 && i >= 0; i--)
        if ((uintptr_t)string - self->blocks.items[i].address < self->blocks.items[i].size)
            line = self->blocks.items[i].line;
    return error_locate(error, &(struct place){.file = self->file, .line = line}, -1);
}
