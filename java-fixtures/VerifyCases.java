import gov.nasa.jpf.annotation.FilterField;
import gov.nasa.jpf.vm.Verify;
import java.util.Random;

/** Each method is an entry point for one test of Verify or of a listener. */
public class VerifyCases {
    static int plain;
    static volatile boolean flag;
    @FilterField static int rounds;
    @FilterField(condition = "hide") static int conditional;

    static class Tally {
        @FilterField long count;
        @FilterField Object[] history;
    }

    static class SpecialTally extends Tally {}

    static class Order {
        int[] amounts;
        String note;
        Order next;
    }

    static void add(int amount) {
        Verify.setCounter(0, Verify.getCounter(0) + amount);
    }

    static void note(int value) {
        Verify.incrementCounter(0);
        Verify.putValue("last", value);
    }

    static void countsPaths() {
        Verify.setCounter(0, 100);
        note(Verify.getInt(1, 0) + Verify.getIntFromList(-2, 0, 0, 2));
    }

    static void failsOnTheThirdPath() {
        Verify.getInt(10, 19);
        assert Verify.incrementCounter(0) < 3 : "third";
    }

    static void joinsInsideASection() throws InterruptedException {
        Thread thread = new Thread(() -> flag = true);
        thread.start();
        while (!flag) {}
        Verify.beginAtomic();
        thread.join();
        Verify.endAtomic();
    }

    static void increment() {
        Verify.beginAtomic();
        plain++;
        Verify.endAtomic();
    }

    static void incrementsInSections() throws InterruptedException {
        Thread thread = new Thread(VerifyCases::increment);
        thread.start();
        increment();
        thread.join();
        assert plain == 2;
    }

    static void readsBesideASection() {
        new Thread(VerifyCases::increment).start();
        assert plain < 2;
    }

    static void publishesThenIgnores() {
        new Thread(() -> {
            flag = true;
            Verify.ignoreIf(true);
        }).start();
        assert !flag : "seen";
    }

    static void terminates() {
        Verify.terminateSearch();
    }

    static void sumsKeyedValues() {
        add(Verify.getInt("size"));
    }

    static void tagsAnObject() {
        Verify.setObjectAttribute(new Object(), 1);
    }

    static void addsAListener() {
        Verify.setProperties("colour=red", "colour+=dish");
        assert Verify.getProperty("colour").equals("reddish");
        Verify.setProperties("listener=.listener.PreciseRaceDetector");
    }

    static void buildsFromJson() {
        Order order = Verify.createFromJSON(Order.class,
                "{'note': \"a\\tb\", 'next': {'amounts': [2, IntInterval(1, 3)], 'next': null}}");
        assert order.note.equals("a\tb") && order.amounts == null && order.next.next == null;
        add(order.next.amounts[0] * order.next.amounts[1]);
    }

    /** One tally is older than the first choice, and one is younger. */
    static void countsForEver() {
        Tally old = new SpecialTally();
        Verify.getBoolean();
        Tally young = new Tally();
        while (Verify.getBoolean()) {
            rounds++;
            for (Tally tally : new Tally[] {old, young}) {
                tally.count++;
                tally.history = new Object[] {tally.history};
            }
        }
    }

    static void countsOnCondition() {
        while (Verify.getBoolean()) {
            assert ++conditional < 10 : "counted";
        }
    }

    static void countsWithoutBound() {
        while (Verify.getBoolean()) {
            plain++;
        }
    }

    static void rollsADie() {
        add(new Random(1).nextInt(6));
    }

    static void drawsADouble() {
        double drawn = Math.random();
        assert drawn >= 0 && drawn < 1;
        add(1);
    }

    static void swallowsFailures() {
        try {
            plain /= plain;
        } catch (ArithmeticException swallowed) {
            try {
                assert false : "swallowed";
            } catch (AssertionError again) {
                return;
            }
        }
    }

    static void waitsForEver() throws InterruptedException {
        if (Verify.getBoolean()) {
            synchronized (VerifyCases.class) {
                VerifyCases.class.wait();
            }
        }
    }

    static void spins() {
        while (!flag) {}
    }

    static int recurse(int depth) {
        return depth == 0 ? 0 : 1 + recurse(depth - 1);
    }

    static void recursesFiftyDeep() {
        recurse(50);
    }
}
