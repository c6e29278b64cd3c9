/* pan: -a -f */
bool ready, ended;

active proctype setter() {
    ready = true
}

active proctype spinner() {
    do
    :: !ready -> skip
    :: else -> break
    od;
    ended = true
}

ltl { <> ended }
