/* pan: -a -f */
#include "monitor.h"

/* SPIN has no strong fairness, so the formula assumes it for the one step that can be disabled. */

ltl { ([] <> (patient@wanting && !held) -> [] <> !patient@wanting) -> <> served }
