// java: 11
// The corners of the instruction set: exceptions that the JVM throws, conversions, finally blocks and dispatch.

import java.io.*;
import java.util.*;
import java.util.function.*;

public class Instructions {
    static final StringBuilder ORDER = new StringBuilder();

    interface Left {
        int SEEN = note("left");
        default String name() { return "left"; }
    }

    interface Right extends Left {
        @Override default String name() { return "right of " + Left.super.name(); }
    }

    static class Parent implements Left {
        static { note("parent"); }
        long wide = note("field");
        Parent() { note(describe()); }
        String describe() { return "parent"; }
    }

    static class Child extends Parent implements Right {
        static final int CONSTANT = 3;
        static { note("child"); }
        String late = "set";
        @Override String describe() { return super.describe() + late; }
    }

    static int note(String event) {
        return ORDER.append(event).append(' ').length();
    }

    @SuppressWarnings("finally")
    static int unwind(int how) {
        for (int i = 0; ; i++) {
            try (Closeable resource = () -> { if (how == 3) throw new IOException("close"); }) {
                if (i < how) continue;
                if (how % 2 == 1) throw new IllegalStateException("body");
                return i;
            } catch (IllegalStateException | IOException failure) {
                return -failure.getSuppressed().length - 1;
            } finally {
                if (how == 4) return 99;
            }
        }
    }

    static String message(Runnable action) {
        try {
            action.run();
            return "nothing thrown";
        } catch (RuntimeException failure) {
            // A cast's message goes on to name modules.
            return failure.toString().replaceAll(" \\(.*", "");
        }
    }

    static int choose(String key, long number) {
        switch (key) {
            case "Aa": return 1;
            case "BB": return 2;
            default:
                switch ((int) number) {
                    case Integer.MIN_VALUE: return 3;
                    case -1: case 0: case 1: number += 10;
                    case 1000: return (int) number;
                    default: return 4;
                }
        }
    }

    public static void main(String[] args) {
        Show.all(Child.CONSTANT, new Child[1].length, ORDER.toString(), new Child().name(), ORDER);
        Show.all(unwind(0), unwind(1), unwind(2), unwind(3), unwind(4), choose("BB", 0), choose("", 1L << 31), choose("", -1), choose("", 7));
        int zero = args.length;
        Object text = "text";
        Show.all(message(() -> Show.all(1L % zero)), message(() -> Show.all(new int[2][zero - 1])), message(() -> Show.all(args[zero - 1])));
        Show.all(message(() -> Show.all((Integer) text)), message(() -> ((Object[]) new Long[1])[0] = text), message(() -> "abc".substring(4)));
        Show.attempts(() -> { text.notify(); return null; }, () -> { throw null; }, () -> (Object) ((int[]) null).length);

        for (double value : new double[] {-0.0, 0.99, -1.5, 3e9, -1e30, Double.NaN, Double.MIN_VALUE, 1.0 / zero}) {
            float narrow = (float) value;
            Show.all((int) value, (long) narrow, (byte) value, (int) (char) value, narrow, value % 0.7, value < 0, !(narrow >= 0), -value, narrow / 3);
        }
        for (long value : new long[] {Long.MIN_VALUE, -129, 65, 0x1_8000_8080L, (1L << 53) + 1}) {
            int low = (int) value;
            Show.all(value / (zero - 1), low % (zero - 1), value >>> low, low << value, low >> 33, (short) low, (float) value, (double) value, value * value);
        }
        byte[] bytes = {127, -1};
        long[][] grid = {{1, 2}, {3}};
        char letter = 'y';
        Child child = new Child();
        int i = 0;
        Show.all(bytes[i++]++, bytes[i] >>>= 1, grid[0][i--] += grid[i][i]-- * 2.5, letter += 1.5, child.wide++ + (child.wide <<= 2), i += i++ + ++i, bytes, grid);
        Show.all("" + letter + 1 + 2f + null + true + (char) 0x4e00 + bytes[0] + 1e100 + 'x', (Object) 127 == (Object) 127, text == "te" + "xt");

        BiFunction<Integer, Long, Double> widening = Math::pow;
        IntFunction<long[]> maker = long[]::new;
        Function<Child, Supplier<String>> bound = any -> any::name;
        Show.all(widening.apply(2, 3L), maker.apply(2), bound.apply(child).get(), grid.clone()[0] == grid[0], grid instanceof Serializable[]);
        new PrintWriter(System.out, true).printf("[%s]%n", "through a writer");
    }
}
