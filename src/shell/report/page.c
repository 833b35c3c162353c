/* The markup of a report: HTML with its own style sheet, or Markdown with GitHub's tables. */
#include "page.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

enum { NAMES_IN_A_LIST = 12 };

static const char STYLE[] =
    "body{font:16px/1.5 system-ui,'Segoe UI',Helvetica,Arial,sans-serif;color:#1c2329;"
    "background:#fff;max-width:54rem;margin:2.5rem auto;padding:0 1.25rem}\n"
    "h1{font-size:2rem;line-height:1.2;margin:0 0 .4rem;overflow-wrap:anywhere}\n"
    "h1+p{color:#56616b;margin-top:0}\n"
    "h2{font-size:1.3rem;margin:2.4rem 0 .6rem;padding-bottom:.25rem;color:#0b4f84;"
    "border-bottom:2px solid #cfe5f7}\n"
    "h3{font-size:1.05rem;margin:1.6rem 0 .4rem}\n"
    "h2,h3,p:has(+figure){break-after:avoid}\n"
    "p,li{overflow-wrap:break-word}\n"
    "ul{padding-left:1.3rem}\n"
    "h2+ul>li{margin:.4rem 0}\n"
    "h2:first-of-type+ul{background:#f2f7fc;border-left:4px solid #0b62a4;margin:.8rem 0;"
    "padding:.6rem 1rem .6rem 2rem}\n"

    "code,pre{font-family:ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;"
    "font-size:.86em}\n"
    "code{background:#e9eef3;border-radius:3px;padding:.05em .2em;white-space:pre-wrap}\n"
    "pre{background:#f4f6f8;padding:.8rem 1rem;white-space:pre-wrap;overflow-wrap:anywhere}\n"
    ".table{overflow-x:auto;margin:.8rem 0}\n"
    "table{border-collapse:collapse;min-width:40%;font-size:.94rem}\n"
    "th,td{text-align:left;vertical-align:top;padding:.35rem .7rem;"
    "border-bottom:1px solid #dde2e7}\n"
    "th{vertical-align:bottom;border-bottom:2px solid #69737d}\n"
    "code:not(.long){white-space:pre}\n"
    "code.long{display:inline-block;overflow-wrap:anywhere;padding:0 .2em;margin:1px 0}\n"
    ".r{text-align:right;font-variant-numeric:tabular-nums}\n"
    "td.r{white-space:nowrap}\n"
    ".bar{display:inline-block;width:6rem;margin-left:.6rem;text-align:left}\n"
    ".bar span{display:inline-block;border-top:.65rem solid #5b9bd0}\n"
    "figure{margin:1.2rem 0;text-align:center}\n"
    "figure svg{max-width:100%;height:auto}\n"
    "tr,figure{break-inside:avoid}\n"
    "@page{margin:18mm}\n"
    "@media print{body{font-size:10pt;margin:0;padding:0;max-width:none}"
    "table{font-size:9pt}.table{overflow:visible}td code:not(.long){white-space:pre-wrap}"
    "figure svg{max-height:185mm}}\n";

/* A new text that is UTF-8, and whose control characters are spelt out. */
static char *printable(const char *text)
{
    json_t *valid = result_text(text);
    struct text_builder builder;
    text_write_visible(text_begin(&builder), json_string_value(valid));
    json_decref(valid);
    return text_end(&builder);
}

/* Whether Markdown could take the character at `at` for markup. A text may begin a line. */
static bool is_markup(const char *text, const char *at)
{
    if (strchr("\\`*[]|~#$", *at) || (at == text && strchr("-+=", *at)))
        return true;
    if (*at == '_')
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    if (*at == '.' || *at == ')')
        return (at > text && text + strspn(text, "0123456789") == at && (!at[1] || at[1] == ' ')) ||
               (at - text >= 3 && text_starts_with(at - 3, "www."));
    return *at == ':' && at[1] && at[1] != ' ';
}

static void write_markdown(FILE *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        const bool is_blank = strchr(" \t\n", *at);
        if (*at == '<' || *at == '>' || *at == '&')
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", out);
        else if (is_blank)
            fputs(at == text || !at[1] ? "&#32;" : " ", out);
        else
            fprintf(out, is_markup(text, at) ? "\\%c" : "%c", *at);
    }
}

static void write_text(const struct page *page, const char *text)
{
    char *shown = printable(text);
    if (page->is_html)
        text_write_xml(page->out, shown);
    else
        write_markdown(page->out, shown);
    free(shown);
}

/* Readers of Markdown differ on what a span of code can hold, so an odd name is plain text. */
static void write_name(const struct page *page, const char *name)
{
    enum { LONG_NAME = 32 };
    char *shown = printable(name);
    const size_t length = strlen(shown);
    if (page->is_html) {
        fputs(length > LONG_NAME ? "<code class=\"long\">" : "<code>", page->out);
        text_write_xml(page->out, shown);
        fputs("</code>", page->out);
    } else if (length == 0 || strpbrk(shown, "`|\\<&\t\n") || *shown == ' ') {
        write_markdown(page->out, shown);
    } else {
        fprintf(page->out, "`%s`", shown);
    }
    free(shown);
}

static void write_names(const struct page *page, const json_t *names, const char *last_joint)
{
    const size_t count = json_array_size(names);
    const size_t shown = count > NAMES_IN_A_LIST ? NAMES_IN_A_LIST - 2 : count;
    fputs(count == 0 ? "none" : "", page->out);
    for (size_t i = 0; i < shown; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (i > 0)
            fputs(i + 1 == count ? last_joint : ", ", page->out);
        write_name(page, name ? name : "");
    }
    if (shown < count)
        fprintf(page->out, "%s%zu more", last_joint, count - shown);
}

static void write_value(const struct page *page, const json_t *value)
{
    char *text = value ? result_format_value(value) : text_copy("none");
    write_text(page, text);
    free(text);
}

static void write_template(const struct page *page, const char *template, va_list arguments)
{
    for (const char *at = template; *at; at++) {
        if (*at != '%') {
            fputc(*at, page->out);
            continue;
        }
        switch (*++at) {
        case 'b':
            fputs(page->is_html ? "<strong>" : "**", page->out);
            write_text(page, va_arg(arguments, const char *));
            fputs(page->is_html ? "</strong>" : "**", page->out);
            break;
        case 't':
            write_text(page, va_arg(arguments, const char *));
            break;
        case 'n':
            write_name(page, va_arg(arguments, const char *));
            break;
        case 'N':
        case 'O':
            write_names(page, va_arg(arguments, const json_t *), *at == 'N' ? " and " : " or ");
            break;
        case 'v':
            write_value(page, va_arg(arguments, const json_t *));
            break;
        case 'd':
            fprintf(page->out, "%d", va_arg(arguments, int));
            break;
        default:
            assert(*at == 'g' || *at == 'c');
            fprintf(page->out, "%.*g", *at == 'g' ? 4 : 15, va_arg(arguments, double));
        }
    }
}

static void close_lists(struct page *page, int depth)
{
    for (; page->depth > depth; page->depth--)
        fputs(page->is_html ? "</li></ul>\n" : "", page->out);
}

void page_break(struct page *page)
{
    assert(page->column == 0);
    if (page->in_paragraph)
        fputs(page->is_html ? "</p>\n" : "\n\n", page->out);
    if (page->columns)
        fputs(page->is_html ? "</tbody></table></div>\n" : "\n", page->out);
    if (page->depth > 0 && !page->is_html)
        fputs("\n\n", page->out);
    close_lists(page, 0);
    page->in_paragraph = false;
    page->columns = NULL;
}

void page_begin(struct page *page, const char *title)
{
    if (page->is_html) {
        fputs("<!DOCTYPE html>\n" REPORT_SIGNATURE
              "\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n<title>",
              page->out);
        write_text(page, title);
        fprintf(page->out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", STYLE);
    }
    page_heading(page, 1, title);
    fputs(page->is_html ? "" : REPORT_SIGNATURE "\n\n", page->out);
}

static void write_base64(FILE *out, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t length = strlen(text);
    for (size_t at = 0; at < length; at += 3) {
        unsigned group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < length ? (unsigned char)text[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= length ? digits[group >> (18 - 6 * i) & 63] : '=', out);
    }
}

void page_end(struct page *page)
{
    page_break(page);
    for (int i = 0; i < page->pictures.count; i++) {
        fprintf(page->out, "[picture-%d]: data:image/svg+xml;base64,", i + 1);
        write_base64(page->out, page->pictures.items[i]);
        fputc('\n', page->out);
    }
    text_list_clear(&page->pictures);
    fputs(page->is_html ? "</body>\n</html>\n" : "", page->out);
}

void page_heading(struct page *page, int level, const char *text)
{
    page_break(page);
    if (page->is_html)
        fprintf(page->out, "<h%d>", level);
    else
        fprintf(page->out, "%.*s ", level, "###");
    write_text(page, text);
    if (page->is_html)
        fprintf(page->out, "</h%d>\n", level);
    else
        fputs("\n\n", page->out);
}

void page_say(struct page *page, const char *template, ...)
{
    if (page->in_paragraph) {
        fputc(' ', page->out);
    } else {
        page_break(page);
        fputs(page->is_html ? "<p>" : "", page->out);
    }
    page->in_paragraph = true;
    va_list arguments;
    va_start(arguments, template);
    write_template(page, template, arguments);
    va_end(arguments);
}

void page_item(struct page *page, int depth, const char *template, ...)
{
    if (page->depth == 0)
        page_break(page);
    assert(depth <= page->depth);
    close_lists(page, depth + 1);
    if (page->is_html)
        fputs(depth == page->depth ? "<ul>\n<li>" : "</li>\n<li>", page->out);
    else
        fprintf(page->out, "%s%*s- ", page->depth ? "\n" : "", 2 * depth, "");
    page->depth = depth + 1;
    va_list arguments;
    va_start(arguments, template);
    write_template(page, template, arguments);
    va_end(arguments);
}

void page_append(struct page *page, const char *template, ...)
{
    assert(page->depth > 0);
    va_list arguments;
    va_start(arguments, template);
    write_template(page, template, arguments);
    va_end(arguments);
}

void page_table(struct page *page, const char *columns, const char *const *headings)
{
    page_break(page);
    page->columns = columns;
    fputs(page->is_html ? "<div class=\"table\"><table>\n<thead><tr>" : "|", page->out);
    for (int i = 0; columns[i]; i++) {
        if (columns[i] == '-')
            continue;
        fputs(!page->is_html ? " " : columns[i] == 'r' ? "<th class=\"r\">" : "<th>", page->out);
        write_text(page, headings[i]);
        fputs(page->is_html ? "</th>" : " |", page->out);
    }
    fputs(page->is_html ? "</tr></thead>\n<tbody>\n" : "\n|", page->out);
    for (int i = 0; !page->is_html && columns[i]; i++)
        if (columns[i] != '-')
            fputs(columns[i] == 'r' ? "--:|" : "---|", page->out);
    fputs(page->is_html ? "" : "\n", page->out);
}

/* Returns whether the cell is shown. */
static bool open_cell(const struct page *page)
{
    assert(page->columns);
    const char kind = page->columns[page->column];
    if (page->column == 0)
        fputs(page->is_html ? "<tr>" : "|", page->out);
    if (kind != '-')
        fputs(!page->is_html ? " " : kind == 'r' ? "<td class=\"r\">" : "<td>", page->out);
    return kind != '-';
}

static void close_cell(struct page *page)
{
    if (page->columns[page->column] != '-')
        fputs(page->is_html ? "</td>" : " |", page->out);
    if (page->columns[++page->column])
        return;
    fputs(page->is_html ? "</tr>\n" : "\n", page->out);
    page->column = 0;
}

void page_cell(struct page *page, const char *template, ...)
{
    va_list arguments;
    va_start(arguments, template);
    if (open_cell(page))
        write_template(page, template, arguments);
    va_end(arguments);
    close_cell(page);
}

void page_bar_cell(struct page *page, double number, double share)
{
    if (open_cell(page)) {
        fprintf(page->out, "%.4g", number);
        if (page->is_html)
            fprintf(page->out, "<span class=\"bar\"><span style=\"width:%.0f%%\"></span></span>",
                    100 * fmin(1, fmax(0, share)));
    }
    close_cell(page);
}

/* A fence is longer than any row of backticks within it. */
static void write_fence(FILE *out, const char *text)
{
    size_t length = 3;
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        length = strspn(at, "`") >= length ? strspn(at, "`") + 1 : length;
    while (length-- > 0)
        fputc('`', out);
    fputc('\n', out);
}

void page_code(struct page *page, const char *text)
{
    page_break(page);
    char *shown = printable(text);
    if (page->is_html)
        fputs("<pre>", page->out);
    else
        write_fence(page->out, shown);
    for (char *rest = shown; rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        if (page->is_html)
            text_write_xml(page->out, line);
        else
            fputs(line, page->out);
        fputc('\n', page->out);
    }
    if (page->is_html)
        fputs("</pre>", page->out);
    else
        write_fence(page->out, text);
    fputc('\n', page->out);
    free(shown);
}

void page_picture(struct page *page, const char *svg, const char *description)
{
    page_break(page);
    if (page->is_html) {
        fprintf(page->out, "<figure role=\"img\" aria-label=\"%s\">\n%s</figure>\n", description,
                svg);
        return;
    }
    LIST_PUSH(page->pictures, text_copy(svg));
    fprintf(page->out, "![%s][picture-%d]\n\n", description, page->pictures.count);
}
