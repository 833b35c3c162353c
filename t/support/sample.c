/* Writes and loads the random problems of each kind. */
#include "sample.h"

#include <assert.h>
#include <unistd.h>

static void write_graph(FILE *out, struct sample *self)
{
    const bool is_owned = self->kind == OWNED;
    self->count = is_owned ? 4 : NODES - 1;
    fputs(is_owned ? "from,to,owner\n" : "from,to\n", out);
    for (int from = 0; from < NODES - 1; from++) {
        self->owners[from] = from < self->count ? from : below(self, self->count);
        for (int edges = 2 + below(self, 2); edges > 0; edges--)
            self->ends[from] |=
                1U << (from == NODES - 2 && !self->ends[from] ? from + 1 : below(self, NODES));
        for (int to = 0; to < NODES; to++)
            if (self->ends[from] >> to & 1)
                fprintf(out, is_owned ? "a%d,a%d,a%d\n" : "a%d,a%d\n", from, to,
                        self->owners[from]);
    }
    for (int idler = 0; self->kind == LARGE_NETWORK && idler < IDLERS; idler++)
        fprintf(out, idler % 2 ? "z%d,a1\n" : "a1,z%d\n", idler);
}

static void write_circuit(FILE *out, struct sample *self)
{
    enum { GATES = 5 };
    self->count = 6;
    fputs("agents a0, a1, a2, a3, a4, a5\ngoal g0\n", out);
    for (int gate = 0; gate < GATES; gate++) {
        fprintf(out, "g%d = %d of (", gate, 1 + below(self, 3));
        const int first = below(self, self->count);
        const int later = self->kind == NEGATED ? gate + 1 + below(self, 2) : below(self, GATES);
        fprintf(out, "a%d, %sa%d, ", first, self->kind == NEGATED && !below(self, 3) ? "not " : "",
                (first + 1) % self->count);
        if (later < GATES && later != gate + 1)
            fprintf(out, "g%d, ", later);
        fprintf(out, gate + 1 < GATES ? "g%d)\n" : "a%d)\n",
                gate + 1 < GATES ? gate + 1 : (first + 2) % self->count);
    }
}

static void write_vote(FILE *out, struct sample *self)
{
    self->count = 7;
    fputs("party,seats\n", out);
    for (int agent = 0; agent < self->count; agent++)
        fprintf(out, "a%d,%d\n", agent, 1 + below(self, 9));
}

/* Each of three agents adds something to a sum, which must come to a mark within two steps. */
static void write_simultaneous(FILE *out, struct sample *self)
{
    self->count = 3;
    fputs("Agent Environment Obsvars: sum: 0..40; time: 0..2; end Obsvars Actions = {idle};\n"
          "Protocol: Other: {idle}; end Protocol Evolution:\n",
          out);
    for (int joint = 0; joint < 8; joint++)
        fprintf(out,
                "sum = sum + %d and time = time + 1 if time < 2 and a0.Action = m%d and a1.Action "
                "= m%d and a2.Action = m%d;\n",
                below(self, 4), joint & 1, joint >> 1 & 1, joint >> 2);
    fputs("end Evolution end Agent\n", out);
    for (int agent = 0; agent < self->count; agent++)
        fprintf(
            out,
            "Agent a%d Vars: on: boolean; end Vars Actions = {m0, m1}; Protocol: Other: {m0, m1}; "
            "end Protocol Evolution: on = true if on = true; end Evolution end Agent\n",
            agent);
    fprintf(
        out,
        "Evaluation goal if Environment.sum >= %d; end Evaluation InitStates Environment.sum = 0 "
        "and "
        "Environment.time = 0 and a0.on = true and a1.on = true and a2.on = true; end InitStates "
        "Formulae EF goal; end Formulae\n",
        2 + below(self, 4));
}

static void load(struct sample *self)
{
    static const struct {
        void (*write)(FILE *out, struct sample *self);
        const char *extension, *options;
    } kinds[KINDS] = {
        [NETWORK] = {write_graph, "csv", "start=a0 goal=a7"},
        [LARGE_NETWORK] = {write_graph, "csv", "start=a0 goal=a7"},
        [OWNED] = {write_graph, "csv", "start=a0 goal=a7"},
        [CIRCUIT] = {write_circuit, "circuit", ""},
        [NEGATED] = {write_circuit, "circuit", ""},
        [VOTE] = {write_vote, "csv", "rule=\"seats >= 60% and members >= 3 or members >= 6\""},
        [SIMULTANEOUS] = {write_simultaneous, "ispl", ""}};
    assert(kinds[self->kind].write);
    char *path = text_format("%s/sample.%s", self->bench.folder, kinds[self->kind].extension);
    FILE *file = memory_checked(fopen(path, "w"));
    kinds[self->kind].write(file, self);
    fclose(file);
    ask(&self->bench, "load %s %s", path, kinds[self->kind].options);
    unlink(path);
    free(path);
}

/* Other tests compare `check` with plain solvers, so here it stands in for them. */
void sample_begin(struct sample *self, uint64_t seed, enum kind kind)
{
    *self = (struct sample){.bench = bench_new(seed), .kind = kind};
    self->count = self->bench.plain.agent_count;
    if (kind != STRIPS)
        load(self);
    for (unsigned set = 0; set < 1U << self->count; set++)
        self->wins[set] = result_get_flag(ask(&self->bench, "check %s", braces(set)), "winning");
    ask(&self->bench, "forget");
    for (int agent = 0; agent < self->count; agent++) {
        self->prices[agent] = below(self, 6);
        ask(&self->bench, "cost hire a%d=%d", agent, self->prices[agent]);
        ask(&self->bench, "cost block a%d=%d", agent, self->prices[agent]);
    }
}

int sample_price(const struct sample *self, unsigned set)
{
    int price = 0;
    for (int agent = 0; agent < self->count; agent++)
        price += set >> agent & 1 ? self->prices[agent] : 0;
    return price;
}
