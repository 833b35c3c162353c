/* Builds a tree of XML elements from Expat's events. This is the only code that knows Expat. */
#include "xml.h"

#include <assert.h>
#include <expat.h>
#include <string.h>

#include "entente/base/memory.h"

struct open_element {
    struct xml_element *element;
    struct xml_element **link; /* where its next child goes */
    int text_start;            /* in the reader's `characters` */
};

struct reader {
    XML_Parser parser;
    struct xml_element *root;
    LIST(struct open_element) open;
    LIST(char) characters; /* of the open elements, outermost first */
    int element_count;
    bool refused; /* Expat may still deliver an event after it was told to stop */
    const char *file;
    struct error *error;
};

static int current_line(const struct reader *reader)
{
    return (int)XML_GetCurrentLineNumber(reader->parser);
}

/* Points the error that was just set at the current line, and stops. */
static void refuse(struct reader *reader)
{
    error_locate(reader->error, &(struct place){.file = reader->file, .line = current_line(reader)},
                 -1);
    reader->refused = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

/* The name and the attributes share the element's allocation. */
static struct xml_element *element_new(const char *name, const char **attributes)
{
    int count = 0;
    size_t bytes = strlen(name) + 1;
    for (; attributes[count]; count++)
        bytes += strlen(attributes[count]) + 1;
    const size_t head = sizeof(struct xml_element) + (count + 1) * sizeof(char *);
    struct xml_element *element = memory_new(1, head + bytes);
    char *room = (char *)element + head;
    element->name = room;
    room = stpcpy(room, name) + 1;
    for (int i = 0; i < count; i++) {
        element->attributes[i] = room;
        room = stpcpy(room, attributes[i]) + 1;
    }
    return element;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct reader *reader = context;
    if (reader->open.count == XML_MAX_DEPTH) {
        error_set(reader->error, "elements may be nested at most %d deep", XML_MAX_DEPTH);
        refuse(reader);
        return;
    }
    if (++reader->element_count > XML_MAX_ELEMENTS) {
        error_set(reader->error, "a file may have at most %d elements", XML_MAX_ELEMENTS);
        refuse(reader);
        return;
    }
    const char *colon = strchr(name, ':');
    struct xml_element *element = element_new(colon ? colon + 1 : name, attributes);
    element->line = current_line(reader);
    if (reader->open.count == 0) {
        reader->root = element;
    } else {
        struct open_element *parent = &reader->open.items[reader->open.count - 1];
        element->parent = parent->element;
        *parent->link = element;
        parent->link = &element->next_sibling;
    }
    LIST_PUSH(reader->open, (struct open_element){.element = element,
                                                  .link = &element->first_child,
                                                  .text_start = reader->characters.count});
}

static void on_characters(void *context, const char *text, int length)
{
    struct reader *reader = context;
    LIST_RESERVE(reader->characters, reader->characters.count + length);
    memcpy(reader->characters.items + reader->characters.count, text, length);
    reader->characters.count += length;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

static void on_end(void *context, const char *name)
{
    (void)name;
    struct reader *reader = context;
    if (reader->refused)
        return;
    assert(reader->open.count > 0);
    const struct open_element *closed = &reader->open.items[--reader->open.count];
    const char *bytes = reader->characters.items;
    int first = closed->text_start;
    int end = reader->characters.count;
    while (first < end && is_blank(bytes[first]))
        first++;
    while (first < end && is_blank(bytes[end - 1]))
        end--;
    closed->element->text = first < end ? text_slice(bytes + first, end - first) : text_copy("");
    reader->characters.count = closed->text_start;
}

/* An entity can name another file, or expand without end. */
static void on_entity(void *context, const char *name, int is_parameter, const char *value,
                      int length, const char *base, const char *system_id, const char *public_id,
                      const char *notation)
{
    (void)is_parameter, (void)value, (void)length, (void)base, (void)public_id, (void)notation;
    struct reader *reader = context;
    error_set(reader->error, "the file declares the %sentity '%s', and entities are not read",
              system_id ? "external " : "", name);
    refuse(reader);
}

/* A default is copied into every element, so it expands as an entity does. */
static void on_attribute_list(void *context, const char *element, const char *name,
                              const char *type, const char *fallback, int is_required)
{
    (void)element, (void)type, (void)is_required;
    struct reader *reader = context;
    if (!fallback || reader->refused)
        return;
    error_set(reader->error, "the DTD gives '%s' a default, and such defaults are not read", name);
    refuse(reader);
}

/* With a DTD that it has not seen, Expat would drop unknown entities in silence. */
static int on_external_dtd(void *context)
{
    struct reader *reader = context;
    error_set(reader->error, "the file depends on an external DTD or entity, which is not read; "
                             "remove its DOCTYPE");
    refuse(reader);
    return XML_STATUS_ERROR;
}

static void blame_syntax(const struct reader *reader)
{
    const enum XML_Error code = XML_GetErrorCode(reader->parser);
    const struct place place = {.file = reader->file, .line = current_line(reader)};
    const struct xml_element *open =
        reader->open.count ? reader->open.items[reader->open.count - 1].element : NULL;
    if (open && (code == XML_ERROR_TAG_MISMATCH || code == XML_ERROR_NO_ELEMENTS))
        error_at(reader->error, &place, -1, "<%s> of line %d is never closed", open->name,
                 open->line);
    else
        error_at(reader->error, &place, -1, "invalid XML at column %d: %s%s",
                 (int)XML_GetCurrentColumnNumber(reader->parser) + 1, XML_ErrorString(code),
                 code == XML_ERROR_INVALID_TOKEN
                     ? "; look for a bare & or <, or for text that is not UTF-8"
                     : "");
}

/* With these, a guard can free a parser that it abandons. */
static void *resize(void *block, size_t bytes)
{
    return memory_resize(block, bytes, 1);
}

static void *allocate(size_t bytes)
{
    return resize(NULL, bytes);
}

struct xml_element *xml_read(const char *text, const char *file, struct error *error)
{
    static const XML_Memory_Handling_Suite memory = {
        .malloc_fcn = allocate, .realloc_fcn = resize, .free_fcn = free};
    struct reader reader = {.parser = memory_checked(XML_ParserCreate_MM(NULL, &memory, NULL)),
                            .file = file,
                            .error = error};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_characters);
    XML_SetEntityDeclHandler(reader.parser, on_entity);
    XML_SetAttlistDeclHandler(reader.parser, on_attribute_list);
    XML_SetNotStandaloneHandler(reader.parser, on_external_dtd);
    if (XML_Parse(reader.parser, text, (int)strlen(text), XML_TRUE) != XML_STATUS_OK) {
        if (!reader.refused)
            blame_syntax(&reader);
        xml_free(reader.root);
        reader.root = NULL;
    }
    XML_ParserFree(reader.parser);
    free(reader.open.items);
    free(reader.characters.items);
    return reader.root;
}

void xml_free(struct xml_element *root)
{
    if (!root)
        return;
    for (struct xml_element *child = root->first_child, *next = NULL; child; child = next) {
        next = child->next_sibling;
        xml_free(child);
    }
    free(root->text);
    free(root);
}

const char *xml_attribute(const struct xml_element *element, const char *name)
{
    for (int i = 0; element->attributes[i]; i += 2)
        if (text_equal(element->attributes[i], name))
            return element->attributes[i + 1];
    return NULL;
}

bool xml_blame(const struct xml_element *element, const char *file, struct error *error)
{
    return error_locate(error, &(struct place){.file = file, .line = element->line}, -1);
}
