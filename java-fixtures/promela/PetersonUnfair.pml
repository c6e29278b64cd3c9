/* pan: -a */
#include "peterson.h"

ltl { [] (trying[0] -> <> inside[0]) }
