// expect: ok
// java: 11
// options: '+property.ltl=[] (FilterResponse.level[0].value > 0 -> <> FilterResponse.level[0].value == 0)'
// Under weak fairness, a thread that enters the filter lock for three threads comes out of it again.
public class FilterResponse {
    static final class Cell {
        volatile int value;
    }

    static final Cell[] level = {new Cell(), new Cell(), new Cell()};
    static final Cell[] victim = {new Cell(), new Cell(), new Cell()};
    static volatile int inside;

    static void compete(int me) {
        int threads = level.length;
        while (true) {
            for (int stage = 1; stage < threads; stage++) {
                level[me].value = stage;
                victim[stage].value = me;
                for (int other = 0; other < threads; other++) {
                    while (other != me && level[other].value >= stage && victim[stage].value == me) {
                        // Busy wait.
                    }
                }
            }
            inside++;
            assert inside == 1;
            inside--;
            level[me].value = 0;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < level.length; i++) {
            int me = i;
            new Thread(() -> compete(me)).start();
        }
    }
}
