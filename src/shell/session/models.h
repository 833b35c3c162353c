/* The commands' parts that are for models. */
#ifndef ENTENTE_SESSION_MODELS_H
#define ENTENTE_SESSION_MODELS_H

#include "entente/solve/logic.h"
#include "game_object.h"
#include "run_object.h"

const char *logic_engine(int index);

// clang-format off
#define LOGIC_ENGINE_OPTION                                                                        \
    {.name = "engine", .type = OPTION_CHOICE, .fallback = "auto",                                  \
     .help = "explicit lists the states, and auto lets the engines race", .choice = logic_engine}
// clang-format on

#endif
