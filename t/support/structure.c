/* Draws a tiny concurrent game and formulas of paths, and writes the game as ISPL. */
#include "structure.h"

#include <string.h>
#include <unistd.h>

#include "tap.h"

bool structure_allows(const struct structure *self, int state, int joint)
{
    bool allowed = true;
    for (int agent = 0; agent < AGENTS; agent++)
        allowed &= self->allowed[state][agent] >> (joint >> agent & 1) & 1;
    return allowed;
}

static void draw_state(struct structure *self, int state)
{
    struct random *random = &self->bench.random;
    const int mover = random_below(random, AGENTS);
    const bool rests = self->shape.ends && state >= self->count - 2;
    for (int agent = 0; agent < AGENTS; agent++)
        self->allowed[state][agent] =
            (self->shape.turns ? agent == mover : random_chance(random, 0.8)) ? 3 : 1;
    for (int joint = 0; joint < JOINTS; joint++)
        for (int i = 0; i < 1 + (self->shape.branches && random_chance(random, 0.2)); i++)
            self->outcomes[state][joint] |=
                1U << (rests ? state
                             : random_between(random, self->shape.ends ? state + 1 : 0,
                                              self->count - 1));
    if (self->shape.stops && state == self->count - 1)
        self->allowed[state][mover] = 0;
    for (int joint = 0; self->shape.overflows && joint < JOINTS; joint++)
        if (random_chance(random, state == 1 ? 0.8 : 0.25))
            self->outcomes[state][joint] = 0;
}

static void write_states(FILE *out, unsigned states)
{
    fputs("(Environment.at = 9", out);
    for (int state = 0; state < MOST_STATES; state++)
        if (states >> state & 1)
            fprintf(out, " or Environment.at = %d", state);
    fputs(")", out);
}

static void write_environment(FILE *out, const struct structure *self)
{
    fprintf(out,
            "Agent Environment Vars: at : 0..%d; v0 : boolean; v1 : boolean; v2 : boolean; end "
            "Vars Evolution:\n",
            self->count - 1);
    for (int i = 0; i < self->count * JOINTS * self->count; i++) {
        const int state = i / self->count / JOINTS;
        const int joint = i / self->count % JOINTS;
        const int next = i % self->count;
        const bool overflows = next == 0 && !self->outcomes[state][joint];
        if (!overflows && !(self->outcomes[state][joint] >> next & 1))
            continue;
        for (int agent = 0; agent < AGENTS; agent++)
            fprintf(out, "v%d = %s and ", agent, self->views[agent] >> next & 1 ? "true" : "false");
        fprintf(
            out,
            "at = %s%d if at = %d and a0.Action = m%d and a1.Action = m%d and a2.Action = m%d;\n",
            overflows ? "at + 9 + " : "", next, state, joint & 1, joint >> 1 & 1, joint >> 2);
    }
    fputs("end Evolution end Agent\n", out);
}

static void write_ending(FILE *out, const struct structure *self)
{
    if (self->shape.formulas) {
        fputs("Groups g1 = {a0}; g2 = {a0, a1}; g3 = {a0, a1, a2}; end Groups\n", out);
    }
    if (self->shape.fair || self->shape.constraints > 0) {
        fputs(self->shape.fair ? "Fairness p1;" : "Fairness", out);
        for (int i = 0; i < self->shape.constraints; i++)
            fprintf(out, " c%d;", i);
        fputs(" end Fairness\n", out);
    }
    fprintf(out, "Formulae %s end Formulae\n", self->shape.formulas ? self->shape.formulas : "");
}

static void write_model(FILE *out, const struct structure *self)
{
    write_environment(out, self);
    for (int agent = 0; agent < AGENTS; agent++) {
        fprintf(out, "Agent a%d Lobsvars = {v%d}; Actions = {m0, m1}; Protocol:\n", agent, agent);
        for (int state = 0; state < self->count; state++)
            if (self->allowed[state][agent])
                fprintf(out, "Environment.at = %d : {m0%s};\n", state,
                        self->allowed[state][agent] == 3 ? ", m1" : "");
        fputs("end Protocol end Agent\n", out);
    }
    for (int fact = 0; fact < 2; fact++) {
        fprintf(out, "%sp%d if ", fact ? "; " : "Evaluation ", fact);
        write_states(out, self->facts[fact]);
    }
    for (int i = 0; i < self->shape.constraints; i++) {
        fprintf(out, "; c%d if ", i);
        write_states(out, self->constraints[i]);
    }
    fputs("; end Evaluation InitStates Environment.at = 0", out);
    for (int agent = 0; agent < AGENTS; agent++)
        fprintf(out, " and Environment.v%d = %s", agent, self->views[agent] & 1 ? "true" : "false");
    fputs("; end InitStates\n", out);
    write_ending(out, self);
}

struct structure structure_new(uint64_t seed, struct shape shape)
{
    struct structure self = {.bench = bench_new(seed), .shape = shape};
    struct random *random = &self.bench.random;
    self.count = random_between(random, 3, shape.ends ? MOST_STATES : MOST_STATES - 1);
    for (int state = 0; state < self.count; state++)
        draw_state(&self, state);
    for (int fact = 0; fact < 2; fact++)
        self.facts[fact] = random_between(random, 1, (1 << self.count) - 2);
    for (int agent = 0; agent < AGENTS; agent++)
        self.views[agent] = random_below(random, 1 << self.count);
    for (int i = 0; i < shape.constraints; i++)
        self.constraints[i] = random_between(random, 1, (1 << self.count) - 1);
    char *path = text_format("%s/sample.ispl", self.bench.folder);
    FILE *out = memory_checked(fopen(path, "w"));
    write_model(out, &self);
    fclose(out);
    ask(&self.bench, "load %s", path);
    unlink(path);
    free(path);
    return self;
}

bool structure_holds(struct structure *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    const bool symbolic_first = random_chance(&self->bench.random, 0.5);
    const bool first = result_get_flag(
        ask(&self->bench, "holds engine=%s %s", symbolic_first ? "symbolic" : "explicit", text),
        "holds");
    EXPECT(result_get_flag(ask(&self->bench, "holds engine=%s %s",
                               symbolic_first ? "explicit" : "symbolic", text),
                           "holds") == first);
    free(text);
    return first;
}

static int grow(struct path *path, struct random *random, int size, const char *operations,
                FILE *out)
{
    const char operation =
        (char)(size <= 0 ? 'p' : operations[random_below(random, (int)strlen(operations))]);
    int left = random_below(random, 2);
    int right = 0;
    if (operation == 'p') {
        fprintf(out, "p%d", left);
    } else if (strchr("!XFG", operation)) {
        fprintf(out, "%c ", operation);
        left = grow(path, random, size - 1, operations, out);
    } else {
        const int part = random_below(random, size);
        fputc('(', out);
        left = grow(path, random, part, operations, out);
        fprintf(out, " %c ", operation);
        right = grow(path, random, size - 1 - part, operations, out);
        fputc(')', out);
    }
    path->nodes[path->count].operation = operation;
    path->nodes[path->count].left = left;
    path->nodes[path->count].right = right;
    return path->count++;
}

struct path path_sample(struct random *random, int size, const char *operations)
{
    struct path path = {0};
    FILE *out = memory_checked(fmemopen(path.text, sizeof(path.text), "w"));
    grow(&path, random, size, operations, out);
    fclose(out);
    return path;
}

/* The places of the play where a node holds are bits. */
bool path_holds(const struct path *path, const struct structure *structure, const int *states,
                int length, int loop)
{
    uint64_t values[MOST_NODES] = {0};
    const uint64_t all = UINT64_MAX >> (64 - length);
    for (int i = 0; i < path->count; i++) {
        const char operation = path->nodes[i].operation;
        const uint64_t left = values[path->nodes[i].left];
        const uint64_t right = values[path->nodes[i].right];
        uint64_t value = operation == 'X' ? left : strchr("GR", operation) ? all : 0;
        for (int at = 0; operation == 'p' && at < length; at++)
            value |= (uint64_t)(structure->facts[path->nodes[i].left] >> states[at] & 1) << at;
        for (int round = 0; round < (operation == 'X'            ? 1
                                     : strchr("FGUR", operation) ? length + 1
                                                                 : 0);
             round++) {
            const uint64_t next = value >> 1 | (value >> loop & 1 ? all ^ all >> 1 : 0);
            value = operation == 'X'   ? next
                    : operation == 'F' ? left | next
                    : operation == 'G' ? left & next
                    : operation == 'U' ? right | (left & next)
                                       : right & (left | next);
        }
        values[i] = operation == '!'   ? all & ~left
                    : operation == '&' ? left & right
                    : operation == '|' ? left | right
                                       : value;
    }
    return values[path->count - 1] & 1;
}
