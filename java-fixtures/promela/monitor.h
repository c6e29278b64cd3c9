bool held, served;

active proctype greedy() {
    do
    :: atomic { !held -> held = true };
       held = false
    od
}

active proctype patient() {
wanting:
    atomic { !held -> held = true };
    served = true;
    held = false
}
