// Classes that a careless prover would get wrong. Above each stand the status that it must get, the words
// that its report must have, and its keys without `property.`. The default is `goal=n >= 0`.
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

// Arithmetic

// 3 | overflows
class Overflow { private int n; synchronized void up() { n++; } }
// 3 | overflows
class LongOverflow { private long n; synchronized void up() { n++; } }
// 3 | breaks n >= 0
class NarrowOverflow { private byte n; synchronized void up() { if (n < 200) n++; } }
// 3 | -2147483648
class AbsoluteValue { private int n; synchronized void set(int x) { n = Math.abs(x); } }
// 3 | breaks n >= 0
class Remainder { private int n; synchronized void set(int x, int m) { if (m > 0) n = x % m; } }
// 0 | inductive
class FloorMod { private int n; synchronized void set(int x, int m) { if (m > 0) n = Math.floorMod(x, m); } }
// 3 | breaks n >= 0
class Square { private int n; synchronized void set(int x) { n = x * x; } }
// 3 | breaks n >= 0
class LongShift { private int n; synchronized void set(int x, int by) { if (by > 0) n = x >>> by; } }
// 0 | inductive
class Mask { private int n; synchronized void set(int x, int by) { n = x >>> (by | 1); } }
// 0 | inductive
class Exact { private int n; synchronized void up() { n = Math.addExact(n, 1); } }

// Exceptions

// 3 | throws ArithmeticException
class DividesMidway { private int n; synchronized void f(int d) { n = -1; int q = 1 / d; n = 0; } }
// 3 | throws ArrayIndexOutOfBoundsException
class IndexesMidway {
    private final int[] a = new int[3]; private int n;
    synchronized void f(int i) { n = -1; a[i] = 1; n = 0; }
}
// 3 | throws NullPointerException
class UnboxesMidway { private int n; synchronized void f(Integer x) { n = -1; int y = x; n = 0; } }
// 3 | throws ClassCastException
class CastsMidway { private int n; synchronized void f(Object x) { n = -1; String s = (String) x; n = 0; } }
// 3 | throws ArrayStoreException
class StoresMidway {
    private final Object[] a = new String[1]; private int n;
    synchronized void f(Object x) { n = -1; a[0] = x; n = 0; }
}
// 3 | throws NegativeArraySizeException
class AllocatesMidway { private int n; synchronized void f(int k) { n = -1; int[] a = new int[k]; n = 0; } }
// 3 | throws InterruptedException
class SleepsMidway { private int n; synchronized void f() throws Exception { n = -1; Thread.sleep(1); n = 0; } }
// 3 | throws IllegalArgumentException
class WaitsBackwards {
    private int n;
    synchronized void f(long t) throws InterruptedException { try { wait(t); } catch (RuntimeException e) { n = -1; } }
}
// 3 | throws InterruptedException
class SwallowsInterrupt {
    private int n = 1;
    synchronized void down() { try { while (n == 0) wait(); } catch (InterruptedException e) { } n--; }
}
// 0 | inductive
class Restores {
    private int n;
    synchronized void f(int d) { n = -1; try { if (1 / d > 0) throw new Full("d " + d); } finally { n = 0; } }
    static class Full extends IllegalStateException { Full(String why) { super(why); } }
}
// 3 | fails an assertion
class CatchesAssertion { private int n; synchronized void f(int x) { try { assert x != 7; } catch (Error e) { } } }

// Waiting

// 3 | and waits
class WaitsMidway { private int n; synchronized void f() throws Exception { n = -1; try { wait(); } finally { n = 0; } } }
// 3 | wakes from its wait
class WaitsInHelper {
    private int n = 1;
    synchronized void down() throws Exception { if (n > 0) { pause(); n--; } }
    private synchronized void pause() throws Exception { wait(); }
}
// 3 | takes the lock again
class ChecksThenActs { private int n = 1; synchronized int get() { return n; } synchronized void dec() { if (n > 0) n--; }
    void down() { if (get() > 0) synchronized (this) { n--; } } }
// 3 | breaks n >= 0
class CountsWakings {
    private int n; private boolean open;
    synchronized void flip() { open = !open; }
    synchronized void f() throws Exception { int left = 5; while (!open) { wait(); left--; } n = left; }
}
// 3 | breaks n >= 0
class ShiftsWakings {
    private int n; private boolean open;
    synchronized void flip() { open = !open; }
    synchronized void f() throws Exception { int a = 0, b = 0, c = 0; while (!open) { wait(); a = b; b = c; c = -1; } n = a; }
}
// 3 | breaks n >= 0
class CountsInLocalArray {
    private int n; private boolean open;
    synchronized void flip() { open = !open; }
    synchronized void f() throws Exception { int[] left = {5}; while (!open) { wait(); left[0]--; } n = left[0]; }
}
// 3 | breaks n >= 0
class StaleElement {
    private final int[] a = new int[1]; private int n;
    synchronized void set(int x) { a[0] = x; }
    synchronized void f() throws Exception { a[0] = 1; wait(); n = a[0]; }
}
// 3 | wakes from its wait | requires.down=n > 0
class StalePrecondition { private int n = 1; synchronized void down() throws Exception { wait(); n--; } }
// 3 | breaks n >= 0 | requires.down=n > 0
class SkipsPrecondition { private int n = 1; synchronized void down() { n--; } synchronized void other() { down(); } }
// 3 | breaks n >= 0 | requires.set=x >= 0
class Overloads { private int n; synchronized void set(int x) { n = x; } synchronized void set(long y) { n = (int) y; } }
// 3 | breaks n >= 0
class TimesOut {
    private final Lock lock = new ReentrantLock(); private final Condition some = lock.newCondition(); private int n = 1;
    void down() throws Exception {
        lock.lock();
        try { while (n == 0) if (!some.await(1, TimeUnit.SECONDS)) break; n--; } finally { lock.unlock(); }
    }
}
// 0 | inductive
class WaitsForNanos {
    private final Lock lock = new ReentrantLock(true); private final Condition some = lock.newCondition(); private int n = 1;
    boolean down(long nanos) throws Exception {
        if (!lock.tryLock(nanos, TimeUnit.NANOSECONDS)) return false;
        try { while (n == 0) { if (nanos <= 0) return false; nanos = some.awaitNanos(nanos); } n--; return true; }
        finally { lock.unlock(); }
    }
}
// 3 | and ends
class KeepsLock { private final Lock lock = new ReentrantLock(); private int n; void f() { lock.lock(); n = -1; } }
// 3 | breaks n >= 0
class ReadsTwice { private int n; synchronized void f(int[] a) { if (a[0] >= 0) n = a[0]; } }

// Locks and escapes

// 4 | n is written without the lock
class Unlocked { private int n; void reset() { n = 0; } }
// 4 | n is read without the lock
class PeeksFirst { private volatile int n = 1; void down() { if (n > 0) synchronized (this) { n--; } } }
// 4 | without the lock
class IgnoresTryLock {
    private final Lock lock = new ReentrantLock(); private int n;
    void f() { boolean has = lock.tryLock(); n = 1; if (has) lock.unlock(); }
}
// 4 | an element of a is written without the lock
class KeepsArray { private final int[] a = new int[1]; private int n; void f() { int[] b; synchronized (this) { b = a; } b[0] = 1; } }
// 4 | second lock
class TwoLocks { private final Object lock = new Object(); private int n;
    synchronized void f() { n = 1; } void g() { synchronized (lock) { n = 2; } } }
// 4 | second lock
class MonitorOfLock { private final Lock lock = new ReentrantLock(); private int n;
    void f() { lock.lock(); n = 1; lock.unlock(); } void g() { synchronized (lock) { n = 2; } } }
// 4 | needs a lock that the method does not hold
class OtherCondition { private final Lock lock = new ReentrantLock(); private int n;
    private final Condition some = new ReentrantLock().newCondition();
    void f() throws Exception { lock.lock(); try { some.await(); } finally { lock.unlock(); } } }
// 4 | another object each time
class FreshLock { private int n; void f() { synchronized (new Object()) { n = 1; } } }
// 4 | another object each time
class CallersLock { private int n; void f(Object lock) { synchronized (lock) { n = 1; } } }
// 4 | stay the one that was made first
class ReplacesLock { private Object lock = new Object(); private int n; void f() { synchronized (lock) { lock = new Object(); } } }
// 4 | Make it private
class OpenField { int n; }
// 4 | touches n
class StaticBackDoor { private int n; static void f(StaticBackDoor door) { door.n = -1; } }
// 4 | touches n
class InnerBackDoor { private int n; class Inner { void f() { n = -1; } } }
// 3 | spoil breaks
class InnerCaller { private int n; private synchronized void spoil() { n = -1; } class Inner { void f() { spoil(); } } }
// 3 | spoil breaks
class HandleCaller { private int n; private synchronized void spoil() { n = -1; } static Runnable f(HandleCaller c) { return c::spoil; } }
// 0 | inductive
class PrivateHelper { private int n; private void set(int x) { n = x; } synchronized void f() { set(-1); set(1); } }
// 4 | reflection
class Reflects { private int n;
    static void f(Reflects r) throws Exception { MethodHandles.lookup().findVarHandle(Reflects.class, "n", int.class).set(r, -1); } }
// 4 | clone
class Cloned implements Cloneable { private int n; static Object copy(Cloned c) throws Exception { return c.clone(); } }
// 4 | of another object
class Transfers { private int n; synchronized void f(Transfers other) { other.n = -1; } }
// 4 | cannot follow this call
class CallsBack { private int n; synchronized void f(Runnable r) { n = -1; r.run(); n = 0; } }
// 4 | cannot follow
class PrintsObject { private int n; synchronized void f(Object o) { n = -1; String s = "is " + o; n = 0; } }
// 4 | `this` escapes
class LeaksThis { private int n; LeaksThis(Object[] out) { out[0] = this; } }
// 4 | `this` escapes
class CapturesThis { private int n; Runnable f() { return () -> n = -1; } }
// 4 | an array escapes
class ReturnsArray { private final int[] a = new int[1]; private int n; synchronized Object f() { return a; } }
// 4 | an array escapes
class HidesArray { private final int[] a = new int[1]; private int n; synchronized Object[] f() { return new Object[] {a}; } }
// 4 | cannot follow
class ReturnsArrayLater { private final int[] a = new int[1]; private int n; private boolean open;
    synchronized void flip() { open = !open; }
    synchronized Object f() throws Exception { Object out = null; do { wait(); if (open) return out; out = a; } while (true); } }
// 4 | the caller's
class BorrowsArray { private final int[] a; private int n; BorrowsArray(int[] a) { this.a = a; } }
// 3 | breaks a[0] == 0 | goal=a[0] == 0
class AliasedArrays { private final int[] a = new int[1], b = a; synchronized void f() { b[0] = 1; } }
// 4 | all objects share
class SharesStatic { private static int total; private int n; synchronized void f() { n = total; } }
// 4 | java.util.ArrayList
class Collects { private final List<Object> items = new ArrayList<>(); private int n; }
// 4 | a loop with no wait
class Loops { private int n; synchronized void f(int k) { for (int i = 0; i < k; i++) n = i; } }
// 4 | calls itself
class Recurses { private int n; synchronized void f(int k) { if (k > 0) f(k - 1); } }
// 4 | float or double
class Floats { private int n; synchronized void f(double x) { n = (int) x; } }
// 4 | extends
class Inherits extends Thread { private int n; }

// Constructors and empty proofs

// 1 | argument k
class StartsWrong { private int n; StartsWrong() { this(1); } StartsWrong(int k) { n = k; } }
// 0 | inductive
class ChecksFirst { private int n; ChecksFirst(char k) { this(k, true); } private ChecksFirst(int k, boolean b) { n = k; } }
// 1 | the constructor fails an assertion
class AssertsAtStart { private int n; AssertsAtStart(int k) { assert k > 0; } }
// 3 | no constructor can return
class NeverMade { private int n = -1; NeverMade(int k) { if (k > 0 || k < 1) throw new Error(); } }
// 1 | No state at all | goal=n > 0 && n < 0
class Contradiction { private int n; }
// 1 | breaks 1 / n >= 0 | goal=1 / n >= 0
class ThrowingClaim { private int n; }
// 3 | no call can satisfy property.requires.f | requires.f=n < 0
class NeverCalled { private int n; synchronized void f() { n = -1; } }
// 3 | takes for granted | assume=n > -1
class BegsQuestion { private int n; synchronized void f() { n = -1; } }
// 2 | none of the methods | requires.g=n > 0
class Misspelt { private int n; synchronized void f() { } }

// Other kinds of state

// 0 | used + free == size | goal=free <= size
class Pool { private final int size; private int used, free;
    Pool(char size) { this.size = free = size; }
    synchronized void get() { if (free > 0) { free--; used++; } }
    synchronized void put() { if (used > 0) { used--; free++; } } }
// 0 | inductive | invariant=(door == Door.OPEN) == (size() > 0) && size() >= 0
class Enumerates { enum Door { OPEN, SHUT } private Door door = Door.SHUT; private int n;
    synchronized int size() { return n; }
    synchronized void flip() { if (door == Door.SHUT) { door = Door.OPEN; n = 1; } else { door = Door.SHUT; n = 0; } } }
// 0 | inductive
class StaticMonitor { private static int n = 3; static synchronized void down() { if (n > 0) n--; }
    public static void main(String[] args) { new Thread(() -> down()).start(); } }
// 4 | touches n
class MainMeddles { private static int n = 3; static synchronized void down() { if (n > 0) n--; }
    public static void main(String[] args) { n = -1; } }
// 3 | breaks n >= 0
class AnyThreads { private static volatile int n = 1; static void down() { if (n > 0) n--; } }
// 0 | inductive
class AnyThreadsCopy { private static volatile int n = 1; static void down() { int seen = n; if (seen > 0) n = seen - 1; } }

// Programs

// 0 | inductive
class OneWriter { static int n = 5;
    public static void main(String[] args) { new Thread(() -> { while (n > 0) n--; }).start(); } }
// 3 | breaks n >= 0
class TwoWriters { static volatile int n = 5; static void f() { while (n > 0) n--; }
    public static void main(String[] args) { for (int i = 0; i < 2; i++) new Thread(TwoWriters::f).start(); } }
// 3 | breaks n >= 0
class BrieflyWrong { static volatile int n; public static void main(String[] args) { n = -1; n = 0; } }
// 3 | fails an assertion
class LosesUpdate { static volatile int n;
    public static void main(String[] args) throws Exception { Thread t = new Thread(() -> n++); t.start(); n++; t.join(); assert n == 2; } }
// 0 | inductive
class Joins { static int n;
    public static void main(String[] args) throws Exception { Thread t = new Thread(() -> n = 7); t.start();
        t.join(); assert n == 7; } }
// 4 | n is shared between threads, but is not volatile
class PlainStatic { static int n; public static void main(String[] args) { new Thread(() -> n = 1).start(); n = 2; } }
// 4 | never volatile
class SharedElement { static int n; static final int[] a = new int[4];
    public static void main(String[] args) { new Thread(() -> a[3] = 1).start(); for (int i = 0; i < 4; i++) a[i] = 2; } }
// 4 | 8 threads
class Spawns { static volatile int n; public static void main(String[] args) { while (true) new Thread(() -> n = 1).start(); } }
// 3 | breaks n >= 0
class ChoosesBackwards { static int n; public static void main(String[] args) { n = gov.nasa.jpf.vm.Verify.getInt(1, -1); } }
// 3 | still at a line | goal=thread("main").in(Lingers.set) -> n == 0
class Lingers { static volatile int n; static void set() { n = 1; } public static void main(String[] args) { set(); } }
// 2 | runs no code there | goal=!thread("main").at(WrongLine, 1)
class WrongLine { static volatile int n; public static void main(String[] args) { n = 1; } }

// Initialisers of other classes

// 4 | cannot check
class EnumThrowsMidway {
    enum Level { LOW(0); final int share; Level(int n) { share = 100 / n; } }
    private int n; private Level level;
    synchronized void f() { n = -1; level = Level.LOW; n = 0; }
}
// 4 | cannot check
class EnumFillsTooMuch {
    enum Level { LOW; static final Level[] ALL = {}; static { ALL[0] = LOW; } }
    private int n; private Level level;
    synchronized void f() { n = -1; level = Level.LOW; n = 0; }
}
// 0 | inductive
class EnumWithAField {
    enum Level { LOW(1); final int share; Level(int n) { share = n; } }
    private int n; private Level level;
    synchronized void f() { n = -1; level = Level.LOW; n = 0; }
}
interface Registers { int FIRST = CalledBeforeItsInitialiser.next(); default void nothing() { } }
// 4 | implements Registers
class CalledBeforeItsInitialiser implements Registers {
    private static int n = 1;
    static synchronized int next() { n--; return n++; }
}
// 0 | in main or a nested class, are not checked
class CallerAsserts {
    private int n;
    synchronized int get() { return n; }
    public static void main(String[] args) { assert new CallerAsserts().get() == 1; }
}
