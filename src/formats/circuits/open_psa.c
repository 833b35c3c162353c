/* Reads a fault tree in the Open-PSA Model Exchange Format 2.0.
 *
 * A gate may be used before it is defined, so one pass declares every event and a second reads the
 * formulas. An event has a path, such as Plant.pump.Stuck, by its fault tree and components. A
 * public one is known by its bare name too. A reference is looked up within its container first.
 */
#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "../xml.h"
#include "entente/formats/circuit_files.h"
#include "open_psa_odds.h"
#include "reading.h"

/* Every event keeps its path, so a long one could multiply the size of the file. */
enum { LONGEST_PATH = 500 };
enum { HOURS_IN_A_YEAR = 8760 };

static const char *undefined_choice(int index)
{
    return index == 0 ? "basic" : NULL;
}

const struct option_spec open_psa_options[] = {
    {.name = "goal", .type = OPTION_TEXT, .help = "the gate to cause; by default the top gate"},
    {.name = "undefined",
     .type = OPTION_CHOICE,
     .choice = undefined_choice,
     .help = "take each undefined `<event>` for a basic event, in a file that defines none"},
    {.name = "mission",
     .type = OPTION_NUMBER,
     .most = 1e12,
     .help = "the mission time in hours, for probabilities that depend on it; by default 8,760"},
    {0},
};

enum event_type { GATE, BASIC_EVENT, HOUSE_EVENT, ANY_EVENT };

static const struct {
    const char *reference, *definition, *noun;
} EVENT_TYPES[] = {
    [GATE] = {.reference = "gate", .definition = "define-gate", .noun = "gate"},
    [BASIC_EVENT] = {.reference = "basic-event",
                     .definition = "define-basic-event",
                     .noun = "basic event"},
    [HOUSE_EVENT] = {.reference = "house-event",
                     .definition = "define-house-event",
                     .noun = "house event"},
    [ANY_EVENT] = {.reference = "event", .noun = "event"},
};

/* Other definitions. Those that would change the cut sets cannot be passed over. */
static const struct {
    const char *element, *noun;
    bool is_refused;
} UNREAD[] = {
    {.element = "include", .noun = "included files", .is_refused = true},
    {.element = "define-substitution", .noun = "substitutions", .is_refused = true},
    {.element = "define-CCF-group", .noun = "common-cause groups", .is_refused = true},
    {.element = "define-alignment", .noun = "alignments"},
    {.element = "define-event-tree", .noun = "event trees"},
    {.element = "define-initiating-event", .noun = "event trees"},
    {.element = "define-initiating-event-group", .noun = "event trees"},
    {.element = "define-consequence", .noun = "event trees"},
    {.element = "define-consequence-group", .noun = "event trees"},
    {.element = "define-rule", .noun = "event trees"},
    {.element = "define-extern-library", .noun = "external functions"},
    {.element = "define-extern-function", .noun = "external functions"},
};

/* Events are the first nodes of the circuit, with the same numbers. */
struct event {
    enum event_type type;
    const struct xml_element *body; /* its formula, constant or probability; or NULL */
    int container;                  /* among the reader's `containers` */
    bool has_several_bodies;
};

struct reader {
    const char *file;
    struct error *error;
    struct circuit *circuit;
    LIST(struct event) events;
    text_list containers; /* their paths, each with a dot at its end; the model's is empty */
    struct names keys;    /* paths and public names */
    int_list key_nodes;
    bool defines_basic_events;
    bool undefined_are_basic; /* as the user has said */
    struct names ignored;
    struct parameters *parameters;
    const char *scope; /* the container of the gate that is being read */
};

PRINTF_LIKE(3)
static bool fail(const struct reader *reader, const struct xml_element *element, const char *format,
                 ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(reader->error, format, arguments);
    va_end(arguments);
    return xml_blame(element, reader->file, reader->error);
}

static bool is(const struct xml_element *element, const char *name)
{
    return text_equal(element->name, name);
}

static bool is_remark(const struct xml_element *element)
{
    return is(element, "label") || is(element, "attributes");
}

/* The value, or NULL with an error if it is missing or empty. */
static const char *require(const struct reader *reader, const struct xml_element *element,
                           const char *attribute)
{
    const char *value = xml_attribute(element, attribute);
    if (value && *value)
        return value;
    fail(reader, element, "<%s> needs the attribute %s=", element->name, attribute);
    return NULL;
}

static struct circuit_node *node_at(const struct reader *reader, int node)
{
    return &reader->circuit->nodes.items[node];
}

/* Declarations. */

/* A new text in which each run of blanks and line breaks is one blank. */
static char *one_line(const char *text)
{
    char *line = text_copy(text);
    char *end = line;
    for (; *text; text++) {
        if (!isspace((unsigned char)*text))
            *end++ = *text;
        else if (!isspace((unsigned char)text[1]))
            *end++ = ' ';
    }
    *end = 0;
    return line;
}

/* Without the attribute, the role stays that of the container. */
static bool read_role(const struct reader *reader, const struct xml_element *element,
                      bool *is_private)
{
    const char *role = xml_attribute(element, "role");
    if (!role)
        return true;
    if (!text_equal(role, "private") && !text_equal(role, "public"))
        return fail(reader, element, "a role is public or private, not '%s'", role);
    *is_private = text_equal(role, "private");
    return true;
}

/* The new path of an element that has a name, or NULL. */
static char *path_of(const struct reader *reader, const struct xml_element *element, int container)
{
    const char *name = require(reader, element, "name");
    if (!name)
        return NULL;
    if (strlen(reader->containers.items[container]) + strlen(name) > LONGEST_PATH) {
        fail(reader, element, "a name may have at most %d bytes, with those of its containers",
             LONGEST_PATH);
        return NULL;
    }
    return text_format("%s%s", reader->containers.items[container], name);
}

static bool add_key(struct reader *reader, const struct xml_element *element, const char *key,
                    int node)
{
    const int number = names_intern(&reader->keys, key);
    if (number == reader->key_nodes.count)
        LIST_PUSH(reader->key_nodes, node);
    const int owner = reader->key_nodes.items[number];
    if (owner != node)
        return fail(reader, element, "'%s' is already defined, on line %d", key,
                    node_at(reader, owner)->line);
    return true;
}

static bool declare_event(struct reader *reader, const struct xml_element *element,
                          enum event_type type, int container, bool is_private)
{
    if (!read_role(reader, element, &is_private))
        return false;
    char *path = path_of(reader, element, container);
    if (!path)
        return false;
    const char *name = is_private ? path : xml_attribute(element, "name");
    const int node = type == BASIC_EVENT ? circuit_add_agent(reader->circuit, name, element->line)
                                         : circuit_add_gate(reader->circuit, name, element->line);
    const bool is_new =
        add_key(reader, element, name, node) && add_key(reader, element, path, node);
    free(path);
    if (!is_new)
        return false;

    struct event event = {.type = type, .container = container};
    for (const struct xml_element *part = element->first_child; part; part = part->next_sibling) {
        if (is(part, "label") && *part->text && !node_at(reader, node)->label)
            node_at(reader, node)->label = one_line(part->text);
        if (is_remark(part))
            continue;
        if (event.body && type != BASIC_EVENT)
            return fail(reader, part, "the %s '%s' has more than one formula",
                        EVENT_TYPES[type].noun, node_at(reader, node)->name);
        event.has_several_bodies = event.body != NULL;
        event.body = part;
    }
    if (type == GATE && !event.body)
        return fail(reader, element, "the gate '%s' has no formula", node_at(reader, node)->name);
    reader->defines_basic_events |= type == BASIC_EVENT;
    LIST_PUSH(reader->events, event);
    return true;
}

static bool sets_house_event(const struct xml_element *element)
{
    for (const struct xml_element *part = element->first_child; part; part = part->next_sibling)
        if (is(part, "set-house-event") || sets_house_event(part))
            return true;
    return false;
}

static bool pass_over(struct reader *reader, const struct xml_element *element)
{
    int row = 0;
    while (row < COUNT_OF(UNREAD) && !is(element, UNREAD[row].element))
        row++;
    if (row == COUNT_OF(UNREAD))
        return fail(reader, element, "<%s> is no definition that Open-PSA allows in <%s>",
                    element->name, element->parent->name);
    if (UNREAD[row].is_refused)
        return fail(reader, element, "%s (<%s>) are not supported, and would change the cut sets",
                    UNREAD[row].noun, element->name);
    if (is(element, "define-alignment") && sets_house_event(element))
        return fail(reader, element,
                    "phases that set house events (<define-alignment>) are not supported, and "
                    "would change the cut sets");
    names_intern(&reader->ignored, UNREAD[row].noun);
    return true;
}

static bool declare(struct reader *reader, const struct xml_element *element, int container,
                    bool is_private);

static bool declare_all(struct reader *reader, const struct xml_element *parent, int container,
                        bool is_private)
{
    for (const struct xml_element *part = parent->first_child; part; part = part->next_sibling)
        if (!is_remark(part) && !declare(reader, part, container, is_private))
            return false;
    return true;
}

static bool declare(struct reader *reader, const struct xml_element *element, int container,
                    bool is_private)
{
    for (enum event_type type = GATE; type < ANY_EVENT; type++)
        if (is(element, EVENT_TYPES[type].definition))
            return declare_event(reader, element, type, container, is_private);
    if (is(element, "define-parameter")) {
        parameters_define(reader->parameters, element, reader->containers.items[container],
                          is_private);
        return true;
    }
    if (is(element, "model-data"))
        return declare_all(reader, element, container, is_private);
    if (!is(element, "define-fault-tree") && !is(element, "define-component"))
        return pass_over(reader, element);
    if (!read_role(reader, element, &is_private))
        return false;
    char *path = path_of(reader, element, container);
    if (!path)
        return false;
    LIST_PUSH(reader->containers, text_format("%s.", path));
    free(path);
    return declare_all(reader, element, reader->containers.count - 1, is_private);
}

/* Formulas. */

static int find_event(const struct reader *reader, const char *scope, const char *name)
{
    char path[2 * LONGEST_PATH + 2];
    if (strlen(name) > LONGEST_PATH)
        return -1;
    stpcpy(stpcpy(path, scope), name);
    int key = names_find(&reader->keys, path);
    if (key < 0)
        key = names_find(&reader->keys, name);
    return key < 0 ? -1 : reader->key_nodes.items[key];
}

/* A basic event that was met only in a formula comes after the declared ones. */
static enum event_type type_of(const struct reader *reader, int node)
{
    return node < reader->events.count ? reader->events.items[node].type : BASIC_EVENT;
}

static bool suggest(const struct reader *reader, const char *name, enum event_type type)
{
    struct near_miss miss = {.word = name};
    for (int key = 0; key < names_count(&reader->keys); key++)
        if (type == ANY_EVENT || type == type_of(reader, reader->key_nodes.items[key]))
            near_miss_consider(&miss, names_at(&reader->keys, key));
    return error_suggest(reader->error, &miss);
}

/* The type that a tag such as `gate` refers to, or -1. */
static int type_named(const char *reference)
{
    for (int type = 0; type < COUNT_OF(EVENT_TYPES); type++)
        if (text_equal(reference, EVENT_TYPES[type].reference))
            return type;
    return -1;
}

static bool read_reference(struct reader *reader, const struct xml_element *element, int *literal)
{
    const char *stated = is(element, "event") ? xml_attribute(element, "type") : NULL;
    const int type = type_named(stated ? stated : element->name);
    if (type < 0)
        return fail(reader, element, "a type is gate, basic-event or house-event, not '%s'",
                    stated);
    const char *name = require(reader, element, "name");
    if (!name)
        return false;
    int node = find_event(reader, reader->scope, name);
    if (node < 0 && !reader->defines_basic_events && (type == BASIC_EVENT || type == ANY_EVENT)) {
        /* They are all in another file, which has only their probabilities to add. */
        if (type == ANY_EVENT && !reader->undefined_are_basic)
            return fail(reader, element,
                        "the event '%s' is not defined in this file, and may be a gate; if all "
                        "such are basic events, say undefined=basic",
                        name);
        node = circuit_add_agent(reader->circuit, name, element->line);
        if (!add_key(reader, element, name, node))
            return false;
    }
    if (node < 0) {
        fail(reader, element, "the %s '%s' is not defined in this file", EVENT_TYPES[type].noun,
             name);
        return suggest(reader, name, type);
    }
    if (type != ANY_EVENT && type != (int)type_of(reader, node))
        return fail(reader, element, "'%s' is used as a %s, but line %d makes it a %s", name,
                    EVENT_TYPES[type].noun, node_at(reader, node)->line,
                    EVENT_TYPES[type_of(reader, node)].noun);
    *literal = literal_of(node);
    return true;
}

static bool read_constant(const struct reader *reader, const struct xml_element *element, int gate)
{
    const char *value = require(reader, element, "value");
    if (!value)
        return false;
    const bool is_true = text_equal(value, "true") || text_equal(value, "1");
    if (!is_true && !text_equal(value, "false") && !text_equal(value, "0"))
        return fail(reader, element, "a constant is true or false, not '%s'", value);
    node_at(reader, gate)->threshold = is_true ? 0 : 1;
    return true;
}

static bool read_count(const struct reader *reader, const struct xml_element *element,
                       const char *attribute, int most, int *count)
{
    const char *text = require(reader, element, attribute);
    if (!text)
        return false;
    double number = 0;
    if (!text_to_number(text, &number) || number < 0 || number > INT_MAX || number != (int)number)
        return fail(reader, element, "%s= must be a whole number, not '%s'", attribute, text);
    if (number > most)
        return fail(reader, element, "<%s> has %s=\"%s\", but only %d argument%s", element->name,
                    attribute, text, most, text_plural(most));
    *count = (int)number;
    return true;
}

/* Makes a gate hold if at least so many of the literals do. */
static void set_gate(const struct reader *reader, int gate, int threshold, const int *literals,
                     int count)
{
    node_at(reader, gate)->threshold = threshold;
    for (int i = 0; i < count; i++)
        circuit_connect(reader->circuit, gate, literals[i], 1);
}

/* The literal of a new gate without a name. */
static int add_part(const struct reader *reader, int line, int threshold, const int *literals,
                    int count)
{
    const int gate = circuit_add_gate(reader->circuit, NULL, line);
    set_gate(reader, gate, threshold, literals, count);
    return literal_of(gate);
}

static bool set_cardinality(const struct reader *reader, const struct xml_element *element,
                            int gate, const int *literals, int count)
{
    int least = 0;
    int most = 0;
    if (!read_count(reader, element, "min", count, &least) ||
        !read_count(reader, element, "max", INT_MAX, &most))
        return false;
    if (most < least)
        return fail(reader, element, "max= is less than min=");
    if (most >= count) {
        set_gate(reader, gate, least, literals, count);
        return true;
    }
    const int enough = add_part(reader, element->line, least, literals, count);
    const int too_many = add_part(reader, element->line, most + 1, literals, count);
    set_gate(reader, gate, 2, (int[]){enough, literal_not(too_many)}, 2);
    return true;
}

/* Of xor, iff and imply. With more arguments, programs disagree on what they mean. */
static bool set_binary(const struct reader *reader, const struct xml_element *element, int gate,
                       const int *literals, int count)
{
    if (count != 2)
        return fail(reader, element, "<%s> takes two arguments, not %d", element->name, count);
    const int left = literals[0];
    if (is(element, "imply")) {
        set_gate(reader, gate, 1, (int[]){literal_not(left), literals[1]}, 2);
        return true;
    }
    const int right = is(element, "xor") ? literal_not(literals[1]) : literals[1];
    const int both = add_part(reader, element->line, 2, (int[]){left, right}, 2);
    const int neither =
        add_part(reader, element->line, 2, (int[]){literal_not(left), literal_not(right)}, 2);
    set_gate(reader, gate, 1, (int[]){both, neither}, 2);
    return true;
}

/* May change the literals. */
static bool set_connective(const struct reader *reader, const struct xml_element *element, int gate,
                           int *literals, int count)
{
    const bool is_counting = is(element, "atleast") || is(element, "cardinality");
    const char *repeat = is_counting ? circuit_find_repeat(reader->circuit, literals, count) : NULL;
    if (repeat)
        return fail(reader, element, "<%s> has '%s' twice among its arguments", element->name,
                    repeat);
    if (is(element, "cardinality"))
        return set_cardinality(reader, element, gate, literals, count);
    if (is(element, "xor") || is(element, "iff") || is(element, "imply"))
        return set_binary(reader, element, gate, literals, count);
    if (is(element, "nand") || is(element, "nor"))
        for (int i = 0; i < count; i++)
            literals[i] = literal_not(literals[i]);
    int threshold = is(element, "and") || is(element, "nor") ? count : 1;
    if (is(element, "atleast") && !read_count(reader, element, "min", count, &threshold))
        return false;
    set_gate(reader, gate, threshold, literals, count);
    return true;
}

static bool is_connective(const struct xml_element *element)
{
    static const char *const CONNECTIVES[] = {"or",  "and", "atleast", "xor",        "nand",
                                              "nor", "iff", "imply",   "cardinality"};
    for (int i = 0; i < COUNT_OF(CONNECTIVES); i++)
        if (is(element, CONNECTIVES[i]))
            return true;
    return false;
}

static bool read_gate(struct reader *reader, const struct xml_element *element, int gate);

static bool read_literal(struct reader *reader, const struct xml_element *element, int *literal)
{
    if (type_named(element->name) >= 0)
        return read_reference(reader, element, literal);
    if (is(element, "not")) {
        if (!element->first_child || element->first_child->next_sibling)
            return fail(reader, element, "<not> takes one argument");
        if (!read_literal(reader, element->first_child, literal))
            return false;
        *literal = literal_not(*literal);
        return true;
    }
    if (!is_connective(element) && !is(element, "constant"))
        return fail(reader, element,
                    "<%s> is no formula; expected an event, and, or, atleast, not, xor, nand, nor, "
                    "iff, imply, cardinality or constant",
                    element->name);
    *literal = literal_of(circuit_add_gate(reader->circuit, NULL, element->line));
    return read_gate(reader, element, literal_variable(*literal));
}

/* Makes a gate hold just when the formula does. */
static bool read_gate(struct reader *reader, const struct xml_element *element, int gate)
{
    int literal = 0;
    if (is(element, "constant"))
        return read_constant(reader, element, gate);
    if (!is_connective(element)) {
        if (!read_literal(reader, element, &literal))
            return false;
        set_gate(reader, gate, 1, &literal, 1);
        return true;
    }
    if (!element->first_child)
        return fail(reader, element, "<%s> has no arguments", element->name);
    int_list literals = {0};
    const struct xml_element *part = element->first_child;
    for (; part && read_literal(reader, part, &literal); part = part->next_sibling)
        LIST_PUSH(literals, literal);
    const bool valid =
        !part && set_connective(reader, element, gate, literals.items, literals.count);
    free(literals.items);
    return valid;
}

/* Cut sets need no probabilities, so a fault in one is kept for whoever asks for it. */
static void read_odds(const struct reader *reader, int agent)
{
    const struct event *event = &reader->events.items[agent];
    struct error fault = {0};
    double odds = 0;
    if (event->has_several_bodies) {
        error_set(&fault, "a basic event has more than one expression");
        xml_blame(event->body, NULL, &fault);
    } else if (parameters_probability(reader->parameters, event->body, reader->scope, &odds,
                                      &fault)) {
        node_at(reader, agent)->odds = odds;
        return;
    }
    node_at(reader, agent)->no_odds = text_format("in line %d, %s", fault.line, fault.message);
    error_clear(&fault);
}

static bool define_event(struct reader *reader, int node)
{
    const struct event *event = &reader->events.items[node];
    reader->scope = reader->containers.items[event->container];
    if (event->type == GATE)
        return read_gate(reader, event->body, node);
    if (event->type == BASIC_EVENT) {
        if (event->body)
            read_odds(reader, node);
        return true;
    }
    /* A house event is false unless it says otherwise. */
    node_at(reader, node)->threshold = 1;
    if (event->body && !is(event->body, "constant"))
        return fail(reader, event->body, "a house event is a <constant>, not <%s>",
                    event->body->name);
    return !event->body || read_constant(reader, event->body, node);
}

/* The goal. */

/* By its name or path, or by the end of its path if that fits no other. */
static int find_goal(const struct reader *reader, const char *name)
{
    int goal = find_event(reader, "", name);
    const bool is_exact = goal >= 0;
    for (int i = 0; !is_exact && i < reader->containers.count; i++) {
        const int node = find_event(reader, reader->containers.items[i], name);
        if (node >= 0 && goal >= 0 && node != goal) {
            error_set(reader->error, "goal=%s may be %s or %s; give its whole path", name,
                      node_at(reader, goal)->name, node_at(reader, node)->name);
            return -1;
        }
        if (node >= 0)
            goal = node;
    }
    if (goal >= 0 && type_of(reader, goal) == GATE)
        return goal;
    error_set(reader->error, "the goal '%s' is no gate of this fault tree", name);
    suggest(reader, name, GATE);
    return -1;
}

static int find_top(const struct reader *reader)
{
    /* A house event that nothing uses is no top gate. */
    const int_list unused = circuit_find_tops(reader->circuit);
    int_list tops = {0};
    for (int i = 0; i < unused.count; i++)
        if (type_of(reader, unused.items[i]) == GATE)
            LIST_PUSH(tops, unused.items[i]);
    free(unused.items);
    if (tops.count == 0) {
        error_at(reader->error, &(struct place){.file = reader->file}, -1,
                 "this file defines no gate; load the one that has the fault tree");
        return -1;
    }
    const int top = circuit_require_top(reader->circuit, &tops, reader->file,
                                        "choose one with goal=GATE", reader->error);
    free(tops.items);
    return top;
}

static bool read_model(struct reader *reader, const struct xml_element *root, const json_t *options)
{
    if (is(root, "attack_graph"))
        return fail(reader, root, "of MulVAL's files, load VERTICES.CSV, with ARCS.CSV beside it");
    if (!is(root, "opsa-mef"))
        return fail(reader, root,
                    "this is no Open-PSA fault tree: it begins with <%s>, not <opsa-mef>",
                    root->name);
    LIST_PUSH(reader->containers, text_copy(""));
    if (!declare_all(reader, root, 0, false))
        return false;
    for (int node = 0; node < reader->events.count; node++)
        if (!define_event(reader, node))
            return false;
    struct circuit *circuit = reader->circuit;
    if (!circuit_refuse_cycle(circuit, reader->file, "a fault tree can have none", reader->error))
        return false;
    const int goal = result_has(options, "goal")
                         ? find_goal(reader, result_get_text(options, "goal"))
                         : find_top(reader);
    if (goal < 0 || !circuit_finish(circuit, literal_of(goal), false, reader->file, reader->error))
        return false;
    if (!reader->defines_basic_events)
        result_put_text(circuit->notes, "warning",
                        "the file defines no basic event, so each is taken as it is spelt; any "
                        "common-cause groups or substitutions in other files are not applied");
    for (int agent = 0; agent < circuit_agent_count(circuit); agent++)
        if (node_at(reader, agent)->no_odds)
            names_intern(&reader->ignored, "some probabilities");
    circuit_summarize_gates(circuit, &reader->ignored, circuit_at(circuit, circuit->goal)->name,
                            "");
    return true;
}

struct circuit *open_psa_read(const char *text, const char *file, const json_t *options,
                              struct error *error)
{
    struct xml_element *root = xml_read(text, file, error);
    if (!root)
        return NULL;
    const double mission =
        result_has(options, "mission") ? result_get_number(options, "mission") : HOURS_IN_A_YEAR;
    struct reader reader = {.file = file,
                            .parameters = parameters_new(mission),
                            .error = error,
                            .circuit = circuit_new(),
                            .undefined_are_basic = result_has(options, "undefined")};
    if (!read_model(&reader, root, options)) {
        circuit_release(reader.circuit);
        reader.circuit = NULL;
    }
    parameters_free(reader.parameters);
    free(reader.events.items);
    text_list_clear(&reader.containers);
    names_free(&reader.keys);
    free(reader.key_nodes.items);
    names_free(&reader.ignored);
    xml_free(root);
    return reader.circuit;
}
