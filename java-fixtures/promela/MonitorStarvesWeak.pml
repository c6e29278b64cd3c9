/* pan: -a -f */
#include "monitor.h"

ltl { <> served }
