/* The run of `simulate`. A simulation is cheap and always goes the same way, so its past is not
 * stored: pictures, trajectories and the metrics of each step come from repeating it on demand. */
#include <string.h>

#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "simulation.h"

/* Each event begins with the moment that it is of. */
struct moment {
    long step, auctions;
};

struct auction_event {
    struct moment moment;
    struct auction auction;
    double bids[];
};

struct encounter_event {
    struct moment moment;
    struct encounter encounter;
};

struct replay {
    struct simulation *shown, *measured; /* the second only ever goes forward */
    LIST(struct metrics) history;
    json_t *sketch; /* of the first, or NULL */
};

struct exploration {
    struct run run;
    struct terrain *terrain;
    struct mission mission;
    struct simulation *simulation;
    struct replay *replay;
    bool has_begun;
};

static const struct exploration *exploration_of(const struct run *run)
{
    return (const struct exploration *)run;
}

static struct moment moment_of(const struct simulation *simulation)
{
    return (struct moment){simulation->team.step, simulation->auctions};
}

static void emit_auction(struct exploration *self)
{
    const struct simulation *simulation = self->simulation;
    const size_t size = self->mission.agent_count * sizeof(double);
    struct auction_event *event = run_emit(&self->run, "auction", sizeof(*event) + size);
    if (!event)
        return;
    *event =
        (struct auction_event){.moment = moment_of(simulation), .auction = simulation->auction};
    memcpy(event->bids, simulation->auction.bids, size);
}

static void emit_tick(struct exploration *self)
{
    const struct simulation *simulation = self->simulation;
    for (int i = 0; i < simulation->encounters.count; i++) {
        const struct encounter *encounter = &simulation->encounters.items[i];
        struct encounter_event *event =
            run_emit(&self->run, encounter->is_fatal ? "death" : "sighting", sizeof(*event));
        if (event)
            *event = (struct encounter_event){moment_of(simulation), *encounter};
    }
    struct moment *moment = run_emit(&self->run, "tick", sizeof(*moment));
    if (moment)
        *moment = moment_of(simulation);
}

static bool step(struct run *run)
{
    struct exploration *self = (struct exploration *)run;
    if (self->has_begun && simulation_advance(self->simulation))
        emit_auction(self);
    else
        emit_tick(self);
    self->has_begun = true;
    return self->simulation->team.step == self->mission.steps;
}

static void put_metrics(json_t *result, const struct metrics *metrics, int agent_count)
{
    result_put_number(result, "coverage", metrics->coverage);
    result_put_number(result, "quality", metrics->quality);
    result_put_number(result, "density", metrics->density);
    result_put_number(result, "alive", (double)metrics->survivors / agent_count);
    result_put_number(result, "survivors", metrics->survivors);
    result_put_number(result, "area", metrics->area);
    result_put_number(result, "distance", metrics->distance);
}

static void report(const struct run *run, json_t *result)
{
    const struct exploration *self = exploration_of(run);
    const struct metrics metrics = simulation_measure(self->simulation);
    result_put_text(result, "strategy", self->mission.strategy->name);
    result_put_number(result, "steps", self->simulation->team.step);
    put_metrics(result, &metrics, self->mission.agent_count);
    result_put_number(result, "deaths", self->mission.agent_count - metrics.survivors);
    result_put_number(result, "auctions", (double)self->simulation->auctions);
}

static void describe_tick(const struct exploration *self, long step, json_t *fields)
{
    struct replay *replay = self->replay;
    if (!replay->measured)
        replay->measured = simulation_new(self->terrain, &self->mission);
    while (replay->history.count <= step) {
        simulation_reach(replay->measured, replay->history.count, 0);
        LIST_PUSH(replay->history, simulation_measure(replay->measured));
    }
    const struct metrics *metrics = &replay->history.items[step];
    put_metrics(fields, metrics, self->mission.agent_count);
    result_put(fields, "text",
               json_sprintf("step %ld: coverage %.1f%%, quality %.1f, density %.2f, %d alive", step,
                            100 * metrics->coverage, metrics->quality, metrics->density,
                            metrics->survivors));
}

static json_t *agent_name(int agent)
{
    return json_sprintf("%d", agent + 1);
}

static void describe_auction(const struct exploration *self, const struct auction_event *event,
                             json_t *fields)
{
    const struct auction *auction = &event->auction;
    json_t *bids = json_object();
    for (int agent = 0; agent < self->mission.agent_count; agent++) {
        char name[16];
        snprintf(name, sizeof(name), "%d", agent + 1);
        if (!isnan(event->bids[agent]))
            result_put_number(bids, name, event->bids[agent]);
    }
    result_put(fields, "seller", agent_name(auction->seller));
    result_put(fields, "target", json_pack("[ii]", (int)auction->target.x, (int)auction->target.y));
    result_put_number(fields, "revenue", auction->revenue);
    result_put_number(fields, "reserve", auction->reserve);
    result_put(fields, "bids", bids);
    result_put(fields, "winner", agent_name(auction->winner));
    result_put(
        fields, "text",
        auction->winner == auction->seller
            ? json_sprintf("%d keeps (%.0f, %.0f): no bid passes %.4g", auction->seller + 1,
                           auction->target.x, auction->target.y, auction->reserve)
            : json_sprintf("%d sells (%.0f, %.0f) to %d, who bids %.4g against a reserve of %.4g",
                           auction->seller + 1, auction->target.x, auction->target.y,
                           auction->winner + 1, event->bids[auction->winner], auction->reserve));
}

static void describe_encounter(const struct exploration *self, const struct encounter *encounter,
                               json_t *fields)
{
    const struct point at = self->terrain->enemies.items[encounter->enemy].pose.at;
    result_put(fields, "agent", agent_name(encounter->agent));
    result_put_number(fields, "enemy", encounter->enemy + 1);
    result_put(fields, "text",
               json_sprintf("%d %s the enemy at (%.0f, %.0f)", encounter->agent + 1,
                            encounter->is_fatal ? "is killed by" : "sights", at.x, at.y));
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct moment *moment = (const struct moment *)event->payload;
    result_put_number(fields, "step", (double)moment->step);
    result_put_number(fields, "auctions", (double)moment->auctions);
    if (text_equal(event->kind, "tick"))
        describe_tick(exploration_of(run), moment->step, fields);
    else if (text_equal(event->kind, "auction"))
        describe_auction(exploration_of(run), (const struct auction_event *)moment, fields);
    else
        describe_encounter(exploration_of(run),
                           &((const struct encounter_event *)moment)->encounter, fields);
}

static struct moment read_moment(const json_t *fields)
{
    return (struct moment){result_get_index(fields, "step"), result_get_index(fields, "auctions")};
}

/* The moment at the run's position. Without recorded events, that is the latest. */
static struct moment moment_in_view(const struct exploration *self)
{
    const struct run *run = &self->run;
    if (run_at_end(run))
        return (struct moment){.step = self->mission.steps};
    if (run->events.count == 0)
        return moment_of(self->simulation);
    json_t *event =
        run_event(run, run->position > run->forgotten ? run->position : run->forgotten + 1);
    const struct moment moment = read_moment(event);
    json_decref(event);
    return moment;
}

static void set_frame(const struct run *run, json_t *facts)
{
    const struct exploration *self = exploration_of(run);
    struct replay *replay = self->replay;
    const struct moment wanted = moment_in_view(self);
    const struct moment before =
        replay->shown ? moment_of(replay->shown) : (struct moment){.step = -1};
    /* A simulation cannot go back, so an earlier moment is reached from the start. */
    if (!replay->shown || before.step > wanted.step ||
        (wanted.step < self->mission.steps && before.auctions > wanted.auctions)) {
        DISCARD(simulation_free, replay->shown);
        replay->shown = simulation_new(self->terrain, &self->mission);
    }
    simulation_reach(replay->shown, wanted.step, wanted.auctions);
    if (before.step != replay->shown->team.step || before.auctions != replay->shown->auctions) {
        DISCARD(json_decref, replay->sketch);
        replay->sketch = simulation_sketch(replay->shown);
    }
    json_object_update(facts, replay->sketch);
}

static void write_positions(FILE *out, const struct team *team)
{
    for (int agent = 0; agent < team->count; agent++)
        fprintf(out, "%d,%d,%.3f,%.3f,%d\n", team->step, agent + 1, team->poses[agent].at.x,
                team->poses[agent].at.y, team->is_alive[agent]);
}

static bool write_trajectory(const struct run *run, FILE *out, const char *path,
                             struct error *error)
{
    const struct exploration *self = exploration_of(run);
    const bool is_picture = file_has_extension(path, "svg");
    if (!is_picture && !file_has_extension(path, "csv"))
        return error_set(error, "a trajectory can be written as .csv or .svg");
    const struct moment last = moment_in_view(self);
    struct simulation *simulation = simulation_new(self->terrain, &self->mission);
    point_list tracks = {0};
    if (!is_picture)
        fputs("step,agent,x,y,alive\n", out);
    for (long step = 0; step <= last.step && step <= self->mission.steps && !watchdog_poll();
         step++) {
        simulation_reach(simulation, step, step == last.step ? last.auctions : 0);
        for (int agent = 0; is_picture && agent < simulation->team.count; agent++)
            LIST_PUSH(tracks, simulation->team.poses[agent].at);
        if (!is_picture)
            write_positions(out, &simulation->team);
    }
    const bool is_whole = !watchdog_poll();
    if (!is_whole)
        error_set(error, "%s", watchdog_reason());
    if (is_picture && is_whole)
        simulation_write_svg(out, simulation, &tracks);
    simulation_free(simulation);
    free(tracks.items);
    return is_whole;
}

static void save(const struct run *run, json_t *saved)
{
    const struct exploration *self = exploration_of(run);
    result_put_flag(saved, "begun", self->has_begun);
    result_put_number(saved, "step", self->simulation->team.step);
    result_put_number(saved, "auctions", (double)self->simulation->auctions);
}

static bool restore(struct run *run, const json_t *saved)
{
    struct exploration *self = (struct exploration *)run;
    const struct moment moment = read_moment(saved);
    self->has_begun = result_get_flag(saved, "begun");
    simulation_reach(self->simulation, moment.step, moment.auctions);
    return !self->has_begun || self->simulation->team.step < self->mission.steps;
}

static void free_exploration(struct run *run)
{
    struct exploration *self = (struct exploration *)run;
    simulation_free(self->simulation);
    simulation_free(self->replay->shown);
    simulation_free(self->replay->measured);
    json_decref(self->replay->sketch);
    free(self->replay->history.items);
    free(self->replay);
    terrain_release(self->terrain);
    free(self);
}

struct run *exploration_start(struct terrain *terrain, const struct mission *mission)
{
    static const char *const kinds[] = {"tick", "auction", "sighting", "death", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report,
                                         .describe = describe,
                                         .free = free_exploration,
                                         .save = save,
                                         .restore = restore,
                                         .set_frame = set_frame,
                                         .write_trajectory = write_trajectory};
    struct exploration *self = memory_new(1, sizeof(*self));
    *self = (struct exploration){.run = {.type = &type},
                                 .terrain = terrain_keep(terrain),
                                 .mission = *mission,
                                 .replay = memory_new(1, sizeof(struct replay))};
    self->simulation = simulation_new(terrain, &self->mission);
    return &self->run;
}
