/* The lexer of Gambit's .efg and .nfg formats, and the header that they share. */
#include "lexer.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "text.h"

enum { EXACT_DIGITS = 15, SHOWN = 20 };

static const double LARGEST_NUMBER = 1e100;
static const char BLANKS[] = " \t\r\n\f\v,";
static const char WORD_ENDS[] = " \t\r\n\f\v,{}\"";

int lexer_line(const struct lexer *lexer, const char *where)
{
    int line = 1;
    for (const char *at = lexer->text; at < where; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return line;
}

bool lexer_blame(const struct lexer *lexer, const char *where)
{
    const char *start = where;
    while (start > lexer->text && start[-1] != '\n' && start[-1] != '\r')
        start--;
    char *line = text_slice(start, strcspn(start, "\r\n"));
    error_locate(lexer->error, &(struct place){lexer->file, lexer_line(lexer, where), line},
                 (int)(where - start));
    free(line);
    return false;
}

bool lexer_fail(const struct lexer *lexer, const char *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(lexer->error, format, arguments);
    va_end(arguments);
    return lexer_blame(lexer, where);
}

static void move_to(struct lexer *lexer, const char *end)
{
    lexer->begin = lexer->at;
    while (*end && strchr(BLANKS, *end))
        end++;
    lexer->at = end;
}

bool lexer_expected(struct lexer *lexer, const char *what)
{
    if (!*lexer->at)
        return lexer_fail(lexer, lexer->begin, "the file ends where %s should be", what);
    const size_t length = strcspn(lexer->at, BLANKS);
    return lexer_fail(lexer, lexer->at, "expected %s, not '%.*s'", what,
                      length < SHOWN ? (int)length : SHOWN, lexer->at);
}

bool lexer_accept(struct lexer *lexer, char symbol)
{
    if (*lexer->at != symbol)
        return false;
    move_to(lexer, lexer->at + 1);
    return true;
}

bool lexer_keyword(struct lexer *lexer, const char *keyword)
{
    const size_t length = strlen(keyword);
    if (strncasecmp(lexer->at, keyword, length) != 0 || !strchr(WORD_ENDS, lexer->at[length]))
        return false;
    move_to(lexer, lexer->at + length);
    return true;
}

bool lexer_require(struct lexer *lexer, char symbol)
{
    if (lexer_accept(lexer, symbol))
        return true;
    return lexer_expected(lexer, (char[]){'`', symbol, '`', '\0'});
}

bool lexer_string(struct lexer *lexer, const char *what)
{
    if (*lexer->at != '"')
        return lexer_expected(lexer, what);
    const char *at = lexer->at + 1;
    for (lexer->word.count = 0; *at && *at != '"';) {
        char bytes[GAMBIT_MOST_BYTES + 1];
        const int escape = gambit_read_escape(at, bytes);
        for (const char *byte = bytes; *byte; byte++)
            LIST_PUSH(lexer->word, *byte);
        if (!escape && !(*at == '\r' && at[1] == '\n'))
            LIST_PUSH(lexer->word, *at);
        at += escape ? escape : 1;
    }
    LIST_PUSH(lexer->word, '\0');
    if (!*at)
        return lexer_fail(lexer, lexer->at, "this quotation is never closed");
    move_to(lexer, at + 1);
    return true;
}

bool lexer_comment(struct lexer *lexer)
{
    if (*lexer->at != '"')
        return true;
    if (!lexer_string(lexer, "a comment"))
        return false;
    lexer->tree->comment = names_intern(&lexer->tree->texts, lexer->word.items);
    return true;
}

bool lexer_count(struct lexer *lexer, const char *what, int *count)
{
    const size_t digits = strspn(lexer->at, "0123456789");
    if (digits == 0 || digits > 9 || !strchr(WORD_ENDS, lexer->at[digits]))
        return lexer_expected(lexer, what);
    *count = (int)strtol(lexer->at, NULL, 10);
    move_to(lexer, lexer->at + digits);
    return true;
}

/* A decimal, or a whole number over another. NAN if the word is neither. */
static double value_of(const char *word)
{
    char *end = NULL;
    const char *slash = strchr(word, '/');
    if (word[strspn(word, slash ? "+-0123456789/" : "+-0123456789.eE")])
        return NAN;
    const double value = strtod(word, &end);
    if (end == word)
        return NAN;
    if (!slash)
        return *end ? NAN : value;
    if (end != slash || slash[1 + strspn(slash + 1, "0123456789")])
        return NAN;
    return value / strtod(slash + 1, NULL);
}

bool lexer_amount(struct lexer *lexer, const char *what, struct amount *amount)
{
    const size_t length = strcspn(lexer->at, WORD_ENDS);
    if (length > LONGEST_NUMBER)
        return lexer_fail(lexer, lexer->at, "a number has at most %d characters", LONGEST_NUMBER);
    char *word = memcpy(LIST_RESERVE(lexer->word, (int)length + 1), lexer->at, length);
    word[length] = '\0';
    *amount = (struct amount){.value = value_of(word)};
    if (isnan(amount->value))
        return lexer_expected(lexer, what);
    if (fabs(amount->value) > LARGEST_NUMBER)
        return lexer_fail(lexer, lexer->at, "a number must be finite, and within %g of zero",
                          LARGEST_NUMBER);
    /* A double would not give this word back, so it is kept for writing. */
    if (length > EXACT_DIGITS || strchr(word, '/'))
        amount->spelling = names_intern(&lexer->tree->texts, word);
    move_to(lexer, lexer->at + length);
    return true;
}

bool lexer_payoffs(struct lexer *lexer, struct amount *payoffs)
{
    const char *first = lexer->at;
    const int players = lexer->tree->players.count;
    int count = 0;
    for (struct amount amount; !lexer_accept(lexer, '}'); count++) {
        if (!lexer_amount(lexer, "a payoff or `}`", &amount))
            return false;
        if (count < players)
            payoffs[count] = amount;
    }
    if (count == players)
        return true;
    return lexer_fail(lexer, first, "expected %d payoff%s, one for each player, not %d%s", players,
                      text_plural(players), count,
                      count > players ? "; a decimal takes a point" : "");
}

static bool read_players(struct lexer *lexer)
{
    if (!lexer_require(lexer, '{'))
        return false;
    while (lexer->tree->players.count == 0 || !lexer_accept(lexer, '}')) {
        if (!lexer_string(lexer, "a player's name in quotes"))
            return false;
        if (lexer->tree->players.count == TREE_MAX_PLAYERS)
            return lexer_fail(lexer, lexer->begin, "a tree has at most %d players",
                              TREE_MAX_PLAYERS);
        tree_add_player(lexer->tree, lexer->word.items);
    }
    return true;
}

static bool read_game(struct lexer *lexer)
{
    const bool is_tree = lexer_keyword(lexer, "EFG");
    if (!is_tree && !lexer_keyword(lexer, "NFG"))
        return lexer_expected(lexer, "EFG or NFG");
    if (!lexer_keyword(lexer, is_tree ? "2" : "1"))
        return lexer_expected(lexer, is_tree ? "version 2" : "version 1");
    if (!lexer_keyword(lexer, "R") && !lexer_keyword(lexer, "D"))
        return lexer_expected(lexer, "R or D");
    if (!lexer_string(lexer, "a title in quotes"))
        return false;
    lexer->tree = tree_new(lexer->word.items);
    if (!read_players(lexer))
        return false;
    return is_tree ? gambit_read_efg_body(lexer) : gambit_read_nfg_body(lexer);
}

struct tree *gambit_read(const char *text, const char *file, struct error *error)
{
    struct lexer lexer = {.text = text, .file = file, .at = text, .error = error};
    move_to(&lexer, text);
    const bool valid = read_game(&lexer);
    free(lexer.word.items);
    if (!valid) {
        tree_release(lexer.tree);
        return NULL;
    }
    tree_finish(lexer.tree);
    return lexer.tree;
}
