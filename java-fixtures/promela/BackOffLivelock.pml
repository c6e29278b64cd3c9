/* pan: -a -f */
bool held[2];
byte ended;

active [2] proctype takeBoth() {
    bool done;
    do
    :: !done ->
       atomic { !held[_pid] -> held[_pid] = true };
       if
       :: atomic { !held[1 - _pid] -> held[1 - _pid] = true };
          done = true;
          held[1 - _pid] = false
       :: held[1 - _pid]
       fi;
       held[_pid] = false
    :: else -> break
    od;
    ended++
}

ltl { <> (ended == 2) }
