/* pan: -a */
#include "peterson.h"

ltl { [] !(inside[0] && inside[1]) }
