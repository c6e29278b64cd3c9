/* pan: -a -f */
#define N 3
byte level[N];
byte victim[N];
byte inside;

active [N] proctype compete() {
    byte stage, other, seen;
    do
    :: stage = 1;
       do
       :: stage < N ->
          level[_pid] = stage;
          victim[stage] = _pid;
          do
          :: other < N ->
             do
             :: other != _pid && level[other] >= stage ->
                if
                :: victim[stage] == _pid -> skip
                :: else -> break
                fi
             :: else -> break
             od;
             other++
          :: else -> other = 0; break
          od;
          stage++
       :: else -> break
       od;
       seen = inside;
       d_step { inside = seen + 1; seen = 0 };
       assert(inside == 1);
       seen = inside;
       d_step { inside = seen - 1; seen = 0 };
       level[_pid] = 0
    od
}

ltl { [] (level[0] > 0 -> <> (level[0] == 0)) }
