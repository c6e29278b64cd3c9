bool flag[2], trying[2], inside[2], turn;

active [2] proctype compete() {
    do
    :: trying[_pid] = true;
#ifdef TURN_FIRST
       turn = 1 - _pid;
       flag[_pid] = true;
#else
       flag[_pid] = true;
       turn = 1 - _pid;
#endif
       do
       :: flag[1 - _pid] ->
          if
          :: turn == 1 - _pid
          :: else -> break
          fi
       :: else -> break
       od;
       inside[_pid] = true;
       trying[_pid] = false;
       inside[_pid] = false;
       flag[_pid] = false
    od
}
