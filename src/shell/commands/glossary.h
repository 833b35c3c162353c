/* The glossary. */
#ifndef ENTENTE_COMMANDS_GLOSSARY_H
#define ENTENTE_COMMANDS_GLOSSARY_H

struct definition {
    const char *word;
    const char *meaning; /* whole sentences, which name the word */
};

/* The terms, then NULL. */
const struct definition *glossary_at(int index);

#endif
