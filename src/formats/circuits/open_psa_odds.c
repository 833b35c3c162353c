/* Evaluates the stochastic layer of Open-PSA to point values: a random deviate stands for its mean,
 * and a law of time for its value at the time that it is given.
 *
 * Nothing is converted between units. An expression that mixes them has no value, since a bare
 * number beside them could be in either. */
#include "open_psa_odds.h"

#include <math.h>
#include <string.h>

#include "entente/base/names.h"

enum { MOST_DEPTH = 1000, ANY = -1 };
enum { IN_HOURS = 1, IN_YEARS = 2, IN_FIT = 4 };

struct parameter {
    const struct xml_element *element;
    const char *scope;
    enum { UNREAD, BEING_READ, KNOWN, FAULTY } state;
    double value;
    int units;
    struct error fault;
};

struct parameters {
    double mission_time;
    LIST(struct parameter) defined;
    struct names keys; /* paths and public names */
    int_list owners;   /* of each key */
};

struct evaluation {
    struct parameters *parameters;
    const char *scope;
    int depth;
    int units; /* that have been met */
    struct error *error;
};

typedef LIST(double) number_list;

struct parameters *parameters_new(double mission_time)
{
    struct parameters *self = memory_new(1, sizeof(*self));
    self->mission_time = mission_time;
    return self;
}

void parameters_free(struct parameters *self)
{
    for (int i = 0; i < self->defined.count; i++)
        error_clear(&self->defined.items[i].fault);
    free(self->defined.items);
    names_free(&self->keys);
    free(self->owners.items);
    free(self);
}

static void add_key(struct parameters *self, const char *key, const struct xml_element *element)
{
    const int number = names_intern(&self->keys, key);
    if (number == self->owners.count)
        LIST_PUSH(self->owners, self->defined.count - 1);
    struct parameter *owner = &self->defined.items[self->owners.items[number]];
    if (owner->element == element || owner->state == FAULTY)
        return;
    owner->state = FAULTY;
    error_set(&owner->fault, "the parameter '%s' is defined twice", key);
    xml_blame(element, NULL, &owner->fault);
}

void parameters_define(struct parameters *self, const struct xml_element *element,
                       const char *scope, bool is_private)
{
    const char *name = xml_attribute(element, "name");
    const char *role = xml_attribute(element, "role");
    if (!name)
        return;
    LIST_PUSH(self->defined, (struct parameter){.element = element, .scope = scope});
    char *path = text_format("%s%s", scope, name);
    add_key(self, path, element);
    free(path);
    if (role ? !text_equal(role, "private") : !is_private)
        add_key(self, name, element);
}

/* Laws. Each gives NAN for arguments that it does not allow. */

static double failed_by(double rate, double time)
{
    return rate < 0 || time < 0 ? NAN : -expm1(-rate * time);
}

static double exponential(const double *x)
{
    return failed_by(x[0], x[1]);
}

/* Of the chance of failing on demand, the rates of failure and of repair, and the time. */
static double glm(const double *x)
{
    const double rate = x[1] + x[2];
    if (x[0] < 0 || x[0] > 1 || x[1] < 0 || x[2] < 0)
        return NAN;
    return x[0] * exp(-rate * x[3]) + (rate > 0 ? x[1] / rate : 0) * failed_by(rate, x[3]);
}

/* Of the scale, the shape, the shift and the time. */
static double weibull(const double *x)
{
    if (x[0] <= 0 || x[1] <= 0 || x[2] < 0 || x[3] < 0)
        return NAN;
    return x[3] <= x[2] ? 0 : failed_by(1, pow((x[3] - x[2]) / x[0], x[1]));
}

/* Of the rate, the time between tests, that of the first, and the time. Repair is instant, and a
 * test that is due at that very time has not been made yet. */
static double periodic_test(const double *x)
{
    if (x[1] <= 0 || x[2] < 0)
        return NAN;
    if (x[3] <= x[2])
        return failed_by(x[0], x[3]);
    const double since = fmod(x[3] - x[2], x[1]);
    return failed_by(x[0], since > 0 ? since : x[1]);
}

static double first(const double *x)
{
    return x[0];
}

static double uniform_mean(const double *x)
{
    return x[0] > x[1] ? NAN : (x[0] + x[1]) / 2;
}

static double lognormal_mean(const double *x)
{
    return x[1] < 0 ? NAN : exp(x[0] + x[1] * x[1] / 2);
}

static double gamma_mean(const double *x)
{
    return x[0] <= 0 || x[1] <= 0 ? NAN : x[0] * x[1];
}

static double beta_mean(const double *x)
{
    return x[0] <= 0 || x[1] <= 0 ? NAN : x[0] / (x[0] + x[1]);
}

static double pi(const double *x)
{
    (void)x;
    return M_PI;
}

static double negative(double x)
{
    return -x;
}

static double sum(double x, double y)
{
    return x + y;
}

static double difference(double x, double y)
{
    return x - y;
}

static double product(double x, double y)
{
    return x * y;
}

static double quotient(double x, double y)
{
    return x / y;
}

/* Each has one of the three functions. The last is applied from the left. */
static const struct operation {
    const char *name;
    int count;
    bool is_averaged;
    double (*law)(const double *arguments);
    double (*unary)(double argument);
    double (*fold)(double left, double right);
} OPERATIONS[] = {
    {.name = "exponential", .count = 2, .law = exponential},
    {.name = "GLM", .count = 4, .law = glm},
    {.name = "Weibull", .count = 4, .law = weibull},
    {.name = "periodic-test", .count = 4, .law = periodic_test},
    {.name = "uniform-deviate", .count = 2, .law = uniform_mean},
    {.name = "normal-deviate", .count = 2, .law = first},
    {.name = "lognormal-deviate", .count = 3, .law = first},
    {.name = "lognormal-deviate", .count = 2, .law = lognormal_mean},
    {.name = "gamma-deviate", .count = 2, .law = gamma_mean},
    {.name = "beta-deviate", .count = 2, .law = beta_mean},
    {.name = "pi", .count = 0, .law = pi},
    {.name = "neg", .count = 1, .unary = negative},
    {.name = "abs", .count = 1, .unary = fabs},
    {.name = "exp", .count = 1, .unary = exp},
    {.name = "log", .count = 1, .unary = log},
    {.name = "log10", .count = 1, .unary = log10},
    {.name = "sqrt", .count = 1, .unary = sqrt},
    {.name = "ceil", .count = 1, .unary = ceil},
    {.name = "floor", .count = 1, .unary = floor},
    {.name = "pow", .count = 2, .fold = pow},
    {.name = "add", .count = ANY, .fold = sum},
    {.name = "sub", .count = ANY, .fold = difference},
    {.name = "mul", .count = ANY, .fold = product},
    {.name = "div", .count = ANY, .fold = quotient},
    {.name = "min", .count = ANY, .fold = fmin},
    {.name = "max", .count = ANY, .fold = fmax},
    {.name = "mean", .count = ANY, .fold = sum, .is_averaged = true},
};

static double apply(const struct operation *operation, const number_list *arguments)
{
    if (operation->law)
        return operation->law(arguments->items);
    if (arguments->count == 0)
        return NAN;
    if (operation->unary)
        return operation->unary(arguments->items[0]);
    double value = arguments->items[0];
    for (int i = 1; i < arguments->count; i++)
        value = operation->fold(value, arguments->items[i]);
    return operation->is_averaged ? value / arguments->count : value;
}

/* Expressions. */

static bool evaluate(struct evaluation *self, const struct xml_element *element, double *value);

static int units_of(const struct xml_element *element)
{
    const char *unit = xml_attribute(element, "unit");
    if (!unit)
        return 0;
    if (text_starts_with(unit, "hours"))
        return IN_HOURS;
    if (text_starts_with(unit, "years"))
        return IN_YEARS;
    return text_equal(unit, "fit") ? IN_FIT : 0;
}

static void read_parameter(const struct evaluation *outer, struct parameter *parameter)
{
    struct evaluation own = {.parameters = outer->parameters,
                             .scope = parameter->scope,
                             .depth = outer->depth,
                             .units = units_of(parameter->element),
                             .error = &parameter->fault};
    const struct xml_element *body = parameter->element->first_child;
    while (body && (text_equal(body->name, "label") || text_equal(body->name, "attributes")))
        body = body->next_sibling;
    if (!body || body->next_sibling) {
        error_set(own.error, "a parameter needs one expression");
        xml_blame(parameter->element, NULL, own.error);
        parameter->state = FAULTY;
        return;
    }
    parameter->state = BEING_READ;
    parameter->state = evaluate(&own, body, &parameter->value) ? KNOWN : FAULTY;
    parameter->units = own.units;
}

/* A name is looked up within its container first. */
static bool evaluate_parameter(struct evaluation *self, const struct xml_element *element,
                               double *value)
{
    const struct parameters *all = self->parameters;
    const char *name = xml_attribute(element, "name");
    if (!name)
        return error_set(self->error, "<parameter> needs the attribute name=");
    char *path = text_format("%s%s", self->scope, name);
    int key = names_find(&all->keys, path);
    free(path);
    if (key < 0)
        key = names_find(&all->keys, name);
    if (key < 0)
        return error_set(self->error, "the parameter '%s' is not defined in this file", name);
    struct parameter *parameter = &all->defined.items[all->owners.items[key]];
    if (parameter->state == BEING_READ)
        return error_set(self->error, "the parameter '%s' depends on itself", name);
    if (parameter->state == UNREAD)
        read_parameter(self, parameter);
    if (parameter->state == FAULTY) {
        error_set(self->error, "%s", parameter->fault.message);
        return error_locate(self->error, &(struct place){.line = parameter->fault.line}, -1);
    }
    self->units |= parameter->units;
    *value = parameter->value;
    return true;
}

/* XML lets blanks stand around a number. */
static bool evaluate_number(const struct evaluation *self, const struct xml_element *element,
                            double *value)
{
    const char *text = xml_attribute(element, "value");
    if (!text)
        return error_set(self->error, "<%s> needs the attribute value=", element->name);
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    char *number = text_slice(text, length);
    const bool valid = text_to_number(number, value);
    free(number);
    return valid || error_set(self->error, "'%s' is no number with a dot for decimals", text);
}

static bool evaluate_operation(struct evaluation *self, const struct xml_element *element,
                               double *value)
{
    int count = 0;
    for (const struct xml_element *part = element->first_child; part; part = part->next_sibling)
        count++;
    const struct operation *operation = NULL;
    for (int i = 0; i < COUNT_OF(OPERATIONS) && !operation; i++)
        if (text_equal(element->name, OPERATIONS[i].name) &&
            (OPERATIONS[i].count == count || OPERATIONS[i].count == ANY))
            operation = &OPERATIONS[i];
    if (!operation)
        return error_set(self->error, "<%s> with %d argument%s is not supported", element->name,
                         count, text_plural(count));
    number_list arguments = {0};
    const struct xml_element *part = element->first_child;
    for (; part && evaluate(self, part, value); part = part->next_sibling)
        LIST_PUSH(arguments, *value);
    *value = part ? 0 : apply(operation, &arguments);
    free(arguments.items);
    if (!isfinite(*value))
        return error_set(self->error, "<%s> has no value for these arguments", element->name);
    return !part;
}

static bool evaluate(struct evaluation *self, const struct xml_element *element, double *value)
{
    bool valid = true;
    self->units |= units_of(element);
    if (++self->depth > MOST_DEPTH) {
        valid = error_set(self->error, "expressions are nested more than %d deep", MOST_DEPTH);
    } else if (text_equal(element->name, "float") || text_equal(element->name, "int")) {
        valid = evaluate_number(self, element, value);
    } else if (text_equal(element->name, "parameter")) {
        valid = evaluate_parameter(self, element, value);
    } else if (text_equal(element->name, "system-mission-time")) {
        *value = self->parameters->mission_time;
        self->units |= IN_HOURS;
    } else {
        valid = evaluate_operation(self, element, value);
    }
    self->depth--;
    if (!valid && !self->error->line)
        xml_blame(element, NULL, self->error);
    return valid;
}

bool parameters_probability(struct parameters *self, const struct xml_element *expression,
                            const char *scope, double *probability, struct error *error)
{
    struct evaluation evaluation = {.parameters = self, .scope = scope, .error = error};
    if (!evaluate(&evaluation, expression, probability))
        return false;
    if (evaluation.units & IN_FIT)
        error_set(error, "a rate in fit is not converted to hours");
    else if (evaluation.units == (IN_HOURS | IN_YEARS))
        error_set(error, "years are not converted to hours");
    else if (*probability < 0 || *probability > 1)
        error_set(error, "%g is no probability", *probability);
    else
        return true;
    return xml_blame(expression, NULL, error);
}
