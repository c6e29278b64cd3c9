/* pan: -a -f */
#include "dekker.h"

ltl { [] (trying0 -> <> inside0) }
