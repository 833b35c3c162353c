/* The commands' parts that are for models. */
#ifndef ENTENTE_SESSION_MODELS_H
#define ENTENTE_SESSION_MODELS_H

#include "entente/solve/logic.h"
#include "game_object.h"
#include "run_object.h"

const char *logic_engine(int index);

#define LOGIC_ENGINE_OPTION                                                                        \
    {                                                                                              \
        "engine", OPTION_CHOICE, "auto",                                                           \
            "explicit lists the states, and auto lets the engines race", .choice = logic_engine    \
    }

#endif
