bool want0, want1, turn, trying0, inside0;

active proctype first() {
    do
    :: trying0 = true;
       want0 = true;
       do
       :: want1 ->
          if
          :: turn == 1 ->
             want0 = false;
             do
             :: turn == 1 -> skip
             :: else -> break
             od;
             want0 = true
          :: else
          fi
       :: else -> break
       od;
       inside0 = true;
       trying0 = false;
       inside0 = false;
       turn = 1;
       want0 = false
    od
}

active proctype second() {
    do
    :: want1 = true;
       do
       :: want0 ->
          if
          :: turn == 0 ->
             want1 = false;
             do
             :: turn == 0 -> skip
             :: else -> break
             od;
             want1 = true
          :: else
          fi
       :: else -> break
       od;
       turn = 0;
       want1 = false
    od
}
