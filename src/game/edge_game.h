#include "entente/edge_list.h"
#include "entente/game/edge_game.h"
