package gov.nasa.jpf.vm;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Lets a program make choices for the checker to explore, and steer the search.
 *
 * <p>interleaf replaces the primitives, so their bodies here are what a plain JVM runs. The other
 * methods are built on the primitives. It refuses to run the methods that are declared native.
 */
public class Verify {
    public static final int NO_VALUE = -1;

    public static final int SEVERE = 1;
    public static final int WARNING = 2;
    public static final int INFO = 3;
    public static final int FINE = 4;
    public static final int FINER = 5;
    public static final int FINEST = 6;

    /** Counters, values and bits on a plain JVM. */
    private static final class Memory {
        static final Map<Integer, Integer> COUNTERS = new ConcurrentHashMap<>();
        static final Map<String, Integer> VALUES = new ConcurrentHashMap<>();
    }

    /** What {@link #setProperties} has set. It is part of the program's state. */
    private static volatile Map<String, String> changedKeys;

    // Primitives

    /** Every value from {@code min} to {@code max}, both included. Reversed bounds are swapped. */
    public static int getInt(int min, int max) {
        return (int) ThreadLocalRandom.current().nextLong(Math.min(min, max), Math.max(min, max) + 1L);
    }

    /** No other thread runs until the matching {@link #endAtomic}. Sections nest. */
    public static void beginAtomic() {}

    public static void endAtomic() {}

    /** Abandons this execution if the condition holds. */
    public static void ignoreIf(boolean condition) {}

    /** Ends the whole search, which is then incomplete. */
    public static void terminateSearch() {}

    /** Lets other threads run here. */
    public static void breakTransition(String reason) {}

    public static boolean isRunningInJPF() {
        return false;
    }

    public static boolean vmIsMatchingStates() {
        return false;
    }

    public static boolean isTraceReplay() {
        return false;
    }

    private static String configured(String key) {
        return System.getProperty(key);
    }

    /** Refuses a key that has already shaped the check. */
    private static void requireChangeable(String key) {}

    /** Ends the check as one of bad input, which says nothing about the program. */
    static RuntimeException refuse(String cause) {
        return new IllegalArgumentException(cause);
    }

    /** interleaf runs no constructor. */
    static Object allocate(Class<?> type) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException problem) {
            throw new IllegalArgumentException(problem);
        }
    }

    /** Counters are outside the program's state, so backtracking keeps them. */
    public static int getCounter(int id) {
        return Memory.COUNTERS.getOrDefault(id, 0);
    }

    public static void setCounter(int id, int value) {
        Memory.COUNTERS.put(id, value);
    }

    /** Returns the new value. */
    public static int incrementCounter(int id) {
        return Memory.COUNTERS.merge(id, 1, Integer::sum);
    }

    /** Like counters, values outlive backtracking. */
    public static void putValue(String key, int value) {
        Memory.VALUES.put(key, value);
    }

    /** The value last put, or {@link #NO_VALUE}. */
    public static int getValue(String key) {
        return Memory.VALUES.getOrDefault(key, NO_VALUE);
    }

    public static void print(String text) {
        System.out.print(text);
    }

    // Hints, which change no verdict. The first five rank states for UserHeuristic.

    public static void interesting(boolean condition) {}

    public static void boring(boolean condition) {}

    public static void setHeuristicSearchValue(int value) {}

    public static int getHeuristicSearchValue() {
        return 0;
    }

    public static void resetHeuristicSearchValue() {
        setHeuristicSearchValue(0);
    }

    public static void addComment(String comment) {}

    public static void atLabel(String label) {}

    public static void atLabel(int label) {}

    public static void instrumentPoint(String label) {}

    public static void instrumentPointDeep(String label) {}

    public static void instrumentPointDeepRecur(String label, int depth) {}

    public static void setShared(Object object, boolean shared) {}

    public static void freezeSharedness(Object object, boolean frozen) {}

    public static void busyWait(long duration) {}

    public static void setPeerClass(Class<?> peer) {}

    // Choices

    public static boolean getBoolean() {
        return getInt(0, 1) == 1;
    }

    public static boolean getBoolean(boolean falseFirst) {
        return getBoolean() == falseFirst;
    }

    public static boolean randomBool() {
        return getBoolean();
    }

    /** Every value from 0 to {@code max}, both included. */
    public static int random(int max) {
        return getInt(0, max);
    }

    /** Each distinct value, in order. */
    public static int getIntFromList(int... values) {
        int[] distinct = new int[values.length];
        int count = 0;
        for (int value : values) {
            int first = 0;
            distinct[count] = value;
            while (distinct[first] != value) {
                first++;
            }
            count = Math.max(count, first + 1);
        }
        return distinct[index(count)];
    }

    public static long getLongFromList(long... values) {
        return values[index(values.length)];
    }

    public static float getFloatFromList(float... values) {
        return values[index(values.length)];
    }

    public static double getDoubleFromList(double... values) {
        return values[index(values.length)];
    }

    /** Each value of the generator that the configuration describes under {@code key}. */
    public static int getInt(String key) {
        return ConfiguredChoice.ofInt(key);
    }

    /** Each value of the generator that the configuration describes under {@code key}. */
    public static double getDouble(String key) {
        return ConfiguredChoice.ofDouble(key);
    }

    public static int breakTransition(String reason, int min, int max) {
        breakTransition(reason);
        return getInt(min, max);
    }

    static int index(int length) {
        if (length == 0) {
            throw refuse("a choice has no values");
        }
        return getInt(0, length - 1);
    }

    /** Every way to invert {@code count} of the low {@code length} bits of {@code value}. */
    public static long getBitFlip(long value, int count, int length) {
        if (count < 0 || count > length || length > Long.SIZE) {
            throw new IllegalArgumentException("cannot invert that many bits");
        }
        int lowest = 0;
        for (int left = count; left > 0; left--) {
            int bit = getInt(lowest, length - left);
            value ^= 1L << bit;
            lowest = bit + 1;
        }
        return value;
    }

    public static long getBitFlip(long value, int count) {
        return getBitFlip(value, count, Long.SIZE);
    }

    public static int getBitFlip(int value, int count) {
        return (int) getBitFlip(value, count, Integer.SIZE);
    }

    public static short getBitFlip(short value, int count) {
        return (short) getBitFlip(value, count, Short.SIZE);
    }

    public static char getBitFlip(char value, int count) {
        return (char) getBitFlip(value, count, Character.SIZE);
    }

    public static byte getBitFlip(byte value, int count) {
        return (byte) getBitFlip(value, count, Byte.SIZE);
    }

    public static float getBitFlip(float value, int count) {
        return Float.intBitsToFloat(getBitFlip(Float.floatToRawIntBits(value), count));
    }

    public static double getBitFlip(double value, int count) {
        return Double.longBitsToDouble(getBitFlip(Double.doubleToRawLongBits(value), count));
    }

    public static boolean getBitFlip(boolean value) {
        return !value;
    }

    // Counters and bits

    public static void resetCounter(int id) {
        setCounter(id, 0);
    }

    public static void setBitInBitSet(int id, int bit, boolean value) {
        putValue(bitKey(id, bit), value ? 1 : 0);
    }

    public static boolean getBitInBitSet(int id, int bit) {
        return getValue(bitKey(id, bit)) == 1;
    }

    private static String bitKey(int id, int bit) {
        return "bit " + bit + " of set " + id;
    }

    // Printing

    public static void print(String... texts) {
        print(String.join("", texts));
    }

    public static void print(String label, int value) {
        print(label + " : " + value);
    }

    public static void print(String label, boolean value) {
        print(label + " : " + value);
    }

    public static void println() {
        print("\n");
    }

    public static void println(String text) {
        print(text + "\n");
    }

    public static void threadPrint(String text) {
        print(Thread.currentThread().getName() + text);
    }

    public static void threadPrintln(String text) {
        threadPrint(text + "\n");
    }

    /** Prints the message. The report of an execution already holds all its output. */
    public static void printPathOutput(String message) {
        println(message);
    }

    public static void printPathOutput(boolean condition, String message) {
        if (condition) {
            printPathOutput(message);
        }
    }

    /** Prints a severe message or a warning, and drops the lower levels. */
    public static void log(String logger, int level, String message) {
        if (level <= WARNING) {
            println((level == WARNING ? "[WARNING] " : "[SEVERE] ") + message);
        }
    }

    public static void log(String logger, int level, String message, String more) {
        log(logger, level, message + more);
    }

    public static void log(String logger, int level, String format, Object... arguments) {
        log(logger, level, String.format(format, arguments));
    }

    // Test data

    /** Fills the fields that the text names. A value may be TrueFalse(), IntInterval, IntSet or DoubleSet. */
    public static <T> T createFromJSON(Class<T> type, String json) {
        return type.cast(JsonReader.read(type, json));
    }

    public static void writeObjectToFile(Object object, String file) {
        try (ObjectOutputStream stream = new ObjectOutputStream(new FileOutputStream(file))) {
            stream.writeObject(object);
        } catch (IOException problem) {
            throw refuse("Verify.writeObjectToFile cannot write " + file + ": " + problem);
        }
    }

    public static <T> T readObjectFromFile(Class<T> type, String file) {
        try (ObjectInputStream stream = new ObjectInputStream(new FileInputStream(file))) {
            return type.cast(stream.readObject());
        } catch (IOException | ClassNotFoundException problem) {
            throw refuse("Verify.readObjectFromFile cannot read " + file + ": " + problem);
        }
    }

    // The configuration

    /** The value of a key of the configuration, or null. */
    public static String getProperty(String key) {
        Map<String, String> changed = changedKeys;
        return changed != null && changed.containsKey(key) ? changed.get(key) : configured(key);
    }

    /** Applies {@code key=value} or {@code key+=value}, for {@link #getProperty} and the keyed generators. */
    public static synchronized void setProperties(String... settings) {
        if (changedKeys == null) {
            changedKeys = new ConcurrentHashMap<>();
        }
        for (String setting : settings) {
            int equals = setting.indexOf('=');
            String key = (equals < 0 ? setting : setting.substring(0, equals)).trim();
            String value = equals < 0 ? "true" : setting.substring(equals + 1).trim();
            if (key.endsWith("+")) {
                key = key.substring(0, key.length() - 1).trim();
                value = getProperty(key) == null ? value : getProperty(key) + value;
            }
            if (!value.equals(configured(key))) {
                requireChangeable(key);
            }
            changedKeys.put(key, value);
        }
    }

    // Queries and assertions

    public static long currentTimeMillis() {
        return System.currentTimeMillis();
    }

    /** Whether the method that asks was called from the named class, or a subclass of it. */
    public static boolean isCalledFromClass(String name) {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        try {
            return stack.length > 2 && Class.forName(name).isAssignableFrom(Class.forName(stack[2].getClassName()));
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    public static Object randomObject(String type) {
        return null;
    }

    public static void assertTrue(boolean condition) {
        if (!condition) {
            throw new AssertionError();
        }
    }

    public static void assertTrue(String message, boolean condition) {
        if (!condition) {
            throw new AssertionError(message);
        }
    }

    // Declared so that programs compile. Reaching one ends a check with status 4.

    public static native Object getObject(String key);

    public static native boolean isShared(Object object);

    private static native void storeTraceInAFile();

    /** Without a file there is nothing to do. */
    public static void storeTrace(String file, String comment) {
        if (file != null) {
            storeTraceInAFile();
        }
    }

    public static void storeTraceIf(boolean condition, String file, String comment) {
        if (condition) {
            storeTrace(file, comment);
        }
    }

    public static void storeTraceAndTerminate(String file, String comment) {
        storeTrace(file, comment);
        terminateSearch();
    }

    public static void storeTraceAndTerminateIf(boolean condition, String file, String comment) {
        if (condition) {
            storeTraceAndTerminate(file, comment);
        }
    }

    public static native void setObjectAttribute(Object object, int value);

    public static native void addObjectAttribute(Object object, int value);

    public static native int getObjectAttribute(Object object);

    public static native int[] getObjectAttributes(Object object);

    public static native void setFieldAttribute(Object object, String field, int value);

    public static native void addFieldAttribute(Object object, String field, int value);

    public static native int getFieldAttribute(Object object, String field);

    public static native int[] getFieldAttributes(Object object, String field);

    public static native void setLocalAttribute(String variable, int value);

    public static native void addLocalAttribute(String variable, int value);

    public static native int getLocalAttribute(String variable);

    public static native int[] getLocalAttributes(String variable);

    public static native void setElementAttribute(Object array, int index, int value);

    public static native void addElementAttribute(Object array, int index, int value);

    public static native int getElementAttribute(Object array, int index);

    public static native int[] getElementAttributes(Object array, int index);
}
