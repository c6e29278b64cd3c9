/* pan: -a -f */
#include "peterson.h"

ltl { [] (trying[0] -> <> inside[0]) }
