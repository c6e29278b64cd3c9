package interleaf.vm;

/**
 * Makes an object, calls it from several threads, and tells the listeners of each call and result.
 * The machine generates the subclass that knows the object. `Script` in Rust writes the arguments.
 */
public abstract class Scenario {
    /** The kinds of note. */
    private static final int BUILT = 0, READY = 1, CALL = 2, RETURN = 3;

    /** The result of a method that has none. */
    static final Object VOID = new Object();

    private static final String[] NAMES = {"first", "second", "third"};

    /** For each turn: the next turn, and then the calls to choose from. Turn 0 is the end. */
    private String[] turns;
    private Object subject;

    abstract Object make(int construction);

    abstract Object call(Object subject, int call);

    private static native void note(int number, String text);

    private static native void endStep();

    /** The constructions; the shapes, each with the first turns of before, three threads and after; the turns. */
    void main(String[] arguments) throws Throwable {
        turns = arguments;
        boolean isSpecification = arguments.length > 2 && arguments[2].charAt(0) == 1;
        int construction = pick(arguments[0], 0);
        String failure = null;
        try {
            subject = make(construction);
        } catch (Throwable thrown) {
            if (!isSpecification) {
                throw thrown;
            }
            failure = thrown.toString();
        }
        Vm.leaveSetup();
        note(BUILT | construction << 4, failure);
        if (failure != null) {
            return;
        }
        String shapes = arguments[1];
        int shape = 5 * choose(shapes.length() / 5);
        take(0, shapes.charAt(shape));
        Thread first = start(1, shapes.charAt(shape + 1));
        Thread second = start(2, shapes.charAt(shape + 2));
        Thread third = start(3, shapes.charAt(shape + 3));
        int after = shapes.charAt(shape + 4);
        if (after != 0) {
            if (!isSpecification) {
                join(first);
                join(second);
                join(third);
            }
            take(0, after);
        }
    }

    private Thread start(int slot, int turn) {
        if (turn == 0) {
            return null;
        }
        Thread thread = new Thread(new Caller(this, slot, turn), NAMES[slot - 1]);
        thread.start();
        return thread;
    }

    private static void join(Thread thread) throws InterruptedException {
        if (thread != null) {
            thread.join();
        }
    }

    private static final class Caller implements Runnable {
        private final Scenario scenario;
        private final int slot;
        private int turn;

        Caller(Scenario scenario, int slot, int turn) {
            this.scenario = scenario;
            this.slot = slot;
            this.turn = turn;
        }

        public void run() {
            // States that differ only in how many calls have been made are the same.
            int first = turn;
            turn = 0;
            scenario.take(slot, first);
        }
    }

    private void take(int slot, int turn) {
        while (turn != 0) {
            String choices = turns[turn + 1];
            if (choices.charAt(0) == turn) {
                note(READY | slot << 2, null);
            }
            if (choices.length() == 2) {
                // A call must be able to begin late, and without a choice it would join the step of the last one.
                endStep();
            }
            int call = pick(choices, 1);
            turn = choices.charAt(0);
            note(CALL | slot << 2 | call << 4, null);
            String result;
            try {
                result = text(call(subject, call));
            } catch (NoClassDefFoundError missing) {
                // It says more about the class path than about the object.
                throw missing;
            } catch (Throwable thrown) {
                result = "throws ".concat(thrown.getClass().getName());
            }
            note(RETURN | slot << 2, result);
        }
    }

    private static int pick(String numbers, int from) {
        return numbers.charAt(from + choose(numbers.length() - from));
    }

    private static int choose(int options) {
        return options == 1 ? 0 : Vm.choose(options);
    }

    /** Two results are the same if their texts are. */
    private String text(Object result) throws NoSuchMethodException {
        if (result == null) {
            return "null";
        } else if (result == VOID) {
            return "void";
        } else if (result instanceof Integer || result instanceof Boolean || result instanceof Long) {
            return result.toString();
        } else if (result == subject) {
            return "this";
        } else if (result instanceof String) {
            return "\"" + result + "\"";
        } else if (result.getClass().isArray()) {
            String inList = java.util.Arrays.deepToString(new Object[] {result});
            return inList.substring(1, inList.length() - 1);
        }
        String text = String.valueOf(result.toString());
        String name = result.getClass().getName();
        if (!text.startsWith(name + "@")) {
            return text;
        }
        // An identity hash says nothing about the result, but a class's own text can begin in the same way.
        String identity = name + "@" + Integer.toHexString(System.identityHashCode(result));
        if (text.startsWith(identity)) {
            return "a " + name + text.substring(identity.length());
        }
        return result.getClass().getMethod("toString").getDeclaringClass() == Object.class ? "a " + name : text;
    }
}
