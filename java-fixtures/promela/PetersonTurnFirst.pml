/* pan: -a */
#define TURN_FIRST
#include "peterson.h"

ltl { [] !(inside[0] && inside[1]) }
