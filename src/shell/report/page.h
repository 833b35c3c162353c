/* A document that is written as HTML or as Markdown. Nothing but a template is ever markup.
 *
 * In a template, each of these takes an argument:
 *
 *   %t  a text            %n  a name, as a text       %v  a JSON value
 *   %b  a text, in bold   %N  a JSON list of names    %g  a double, to four digits
 *   %d  an int            %O  the same, joined by or  %c  a double, in full */
#ifndef ENTENTE_REPORT_PAGE_H
#define ENTENTE_REPORT_PAGE_H

#include "entente/base/result.h"

/* A line near the top, by which an earlier report is known. */
#define REPORT_SIGNATURE "<!-- A report by Entente -->"

/* Set `out` and `is_html`, and zero the rest. */
struct page {
    FILE *out;
    bool is_html;
    bool in_paragraph;
    int depth;           /* of the lists that are open */
    const char *columns; /* of the table that is open */
    int column;          /* of its next cell */
    text_list pictures;  /* that Markdown has at its end */
};

void page_begin(struct page *page, const char *title);
void page_end(struct page *page);
void page_heading(struct page *page, int level, const char *text);

/* Adds a sentence to a paragraph, which goes on until a break or anything else. */
void page_say(struct page *page, const char *template, ...);
void page_break(struct page *page);

/* An item of a list. Its depth, from 0, is at most one more than that of the item before. */
void page_item(struct page *page, int depth, const char *template, ...);

/* `columns` has a letter for each: l for text, r for numbers, and - for one whose heading and cells
 * are dropped. Cells then fill the rows. It must last until the next break. */
void page_table(struct page *page, const char *columns, const char *const *headings);
void page_cell(struct page *page, const char *template, ...);

/* A cell with a number, and in HTML a bar of that share of its width. */
void page_bar_cell(struct page *page, double number, double share);

/* More text for the latest item. */
void page_append(struct page *page, const char *template, ...);

typedef void page_writer(struct page *page, const char *template, ...);

void page_code(struct page *page, const char *text);

/* The SVG is trusted, and the description is a constant. */
void page_picture(struct page *page, const char *svg, const char *description);

#endif
