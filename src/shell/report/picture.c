/* The drawing in a report, and the words that say how to read it. */
#include "account.h"

static void explain_circuit(struct page *page, const struct account *account)
{
    const unsigned marks = drawing_node_marks(&account->drawing);
    page_say(page,
             "Rounded boxes are %t, square ones are gates, and the goal has a double border. "
             "Arrows lead from a cause to its effect.",
             account->words->agents);
    if (marks & MARK_MEMBER)
        page_say(page, "The %t of the answer are %b, and thick lines show what follows from them.",
                 account->words->agents, "shaded blue");
    if (marks & MARK_BLOCK)
        page_say(page, "Those of the block have a %b.", "dashed orange border");
}

static void explain_game(struct page *page, const struct account *account)
{
    const unsigned marks = drawing_node_marks(&account->drawing);
    const unsigned edge_marks = drawing_edge_marks(&account->drawing);
    page_say(page,
             "Boxes are positions and arrows are moves. Play begins at the dot, and a goal has "
             "a double border.");
    if (account->drawing.has_prices)
        page_say(page, "A number on an arrow is the cost of that move.");
    if (account->drawing.has_changes)
        page_say(page, "To save room, most boxes say only what has changed on the way there, with "
                       "+ for what became true.");
    if (marks & MARK_MEMBER)
        page_say(page, "Where a member of the answer decides, the box is %b.", "shaded blue");
    if (edge_marks & MARK_ROUTE)
        page_say(page, "%b follow the winning play.", "Thick lines");
    if (marks & MARK_BLOCK)
        page_say(page, "Where an agent of the block decides, it has a %b.", "dashed orange border");
    if (edge_marks & MARK_BLOCK)
        page_say(page, "%b are the moves to forbid.", "Dashed orange arrows");
}

void write_picture(struct page *page, const struct account *account)
{
    const struct drawing *drawing = &account->drawing;
    if (!account->picture)
        return;
    page_heading(page, 2, "The picture");
    if (drawing->is_partial)
        page_say(page, "The whole is too large to draw, so this shows only the part around the %t.",
                 drawing_node_marks(drawing) & MARK_ROUTE ? "answer"
                 : drawing->is_circuit                    ? "goal"
                                                          : "start");
    if (drawing->is_circuit)
        explain_circuit(page, account);
    else
        explain_game(page, account);
    page_picture(page, account->picture, "A drawing of the problem, with any answer marked");
}
