/* An XML document as a tree of elements, for the readers of formats that are built on XML. */
#ifndef ENTENTE_FORMATS_XML_H
#define ENTENTE_FORMATS_XML_H

#include "entente/base/error.h"

/* No tree is deeper than the limit, so a caller may recurse. */
enum { XML_MAX_DEPTH = 1000, XML_MAX_ELEMENTS = 10000000 };

struct xml_element {
    const char *name; /* without its namespace prefix */
    char *text;       /* its own character data, trimmed; never NULL */
    int line;
    struct xml_element *parent, *first_child, *next_sibling;
    const char *attributes[]; /* each name as it is written and its value, then NULL */
};

/* The root, or NULL with an error at its line. Nothing but `text` is ever read: a document that
 * declares an entity or depends on an external DTD is refused. All strings are UTF-8. */
struct xml_element *xml_read(const char *text, const char *file, struct error *error);
void xml_free(struct xml_element *root);

/* The value, or NULL if the element has no such attribute. */
const char *xml_attribute(const struct xml_element *element, const char *name);

/* Points an error at the element's line, and returns false. */
bool xml_blame(const struct xml_element *element, const char *file, struct error *error);

#endif
