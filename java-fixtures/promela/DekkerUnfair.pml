/* pan: -a */
#include "dekker.h"

ltl { [] (trying0 -> <> inside0) }
