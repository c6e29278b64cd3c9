package interleaf.vm;

/** The machine's primitives. A timeout is in nanoseconds, and a wait gives how it ended. */
public final class Vm {
    public static final long FOREVER = -1;

    public static final int DONE = 0;
    public static final int INTERRUPTED = 1;
    public static final int TIMED_OUT = 2;

    /** The output since the initial state, when that is part of the state. Only the machine uses it. */
    private static String printed;
    /** The tasks of scheduled executors, whose deadlines the machine lowers as time passes. */
    private static Object[] scheduled;

    /** For each kind of task, the failures that nobody has read: a task and its exception in turn. */
    private static Object[] failedFutures, failedStages, failedForks;

    private Vm() {}

    static native void attachMain(Thread main, ThreadGroup group, String name);
    static native void booted();
    static native void callEntry();
    public static native void ensureInitialized(Class<?> type);
    static native boolean beginInitializing(Class<?> type);
    static native Class<?>[] initializedBefore(Class<?> type);
    static native void runInitializer(Class<?> type);
    static native void endInitializing(Class<?> type, Throwable failure);
    /** Calls the method that a property asks about. A long has room for any result. */
    static native long callQueried();
    static native void answer(long result);
    static native void refuse(Throwable thrown);
    static native boolean passesToHandler();
    static native void leaveSetup();
    static native void fail(Throwable[] chain, String[] texts);
    /** Of the library method that asks. */
    public static native Class<?> callerClass();
    /** The program is about to change something that the library's class initialisers may read. */
    public static native void changeSetting();
    /** Whether the program ever does so after its setup. */
    public static native boolean changesSettings();
    /** Each number from 0 to one less than `options`. */
    public static native int choose(int options);
    /** The literal with this text, or null if the code has none so far and the program's own call interns it. */
    public static native String literalFor(String text);
    public static native void halt();
    /** Throws unless the caller may end the program. */
    public static native void checkExit(int status);
    /** The program depends on the size of the common pool. */
    public static native void useCommonPool();
    /** The program depends on identity hashes. Gives the number of this search's set of them. */
    public static native int useHashes();
    /** The same if the program itself has asked for the list that is being made, and otherwise 0. */
    static native int useListing();
    /** The number of the set, whether or not the program depends on it. */
    public static native int hashSet();
    /** The library is about to pick a queue or a cell by the running thread's hash. */
    public static native void useProbe();
    /** The program depends on today's date. */
    public static native void useDate();
    /** Whether the library method that asks is to give a skip list a random number. */
    public static native boolean drawsLevel();
    public static native boolean mayCollect();
    /** Whether a collection has cleared this weak reference by now. */
    public static native boolean isCollected(Object reference);
    public static native void print(String text, boolean endsLine);

    /** The running thread, for code that treats all threads alike. */
    public static native Thread self();
    /** The same, or a twin that differs from it only in what it prints. */
    static native Thread model();
    public static native boolean isVirtual(Thread thread);
    public static native Runnable task(Thread thread);
    public static native void start(Thread thread, boolean daemon);
    static native void endThread();
    public static native int join(Thread thread, boolean interruptible, long nanos);
    /** Waits until every other thread that is no daemon has ended. */
    public static native int awaitOthers();
    /** The ordinal of NEW, RUNNABLE or TERMINATED. */
    public static native int liveness(Thread thread);
    public static native int state(Thread thread);
    /** A thread leaves its group a moment before it ends, once the program asks about both. */
    public static native void askIfAlive(Thread thread);
    public static native void askIfLeft(Thread thread);
    public static native boolean endsInSteps();
    /** If the running thread is a daemon, what it does next can show whether all others have ended. */
    static native void mayOutlive();
    /** Whether the running thread is no daemon, and one that is may see it end. */
    public static native boolean isOutlived();
    public static native Thread[] liveThreads();
    public static native int sleep(boolean interruptible, long nanos);
    public static native void interrupt(Thread thread);
    public static native boolean isInterrupted(Thread thread);
    /** Gives the running thread's interrupt flag, and clears it. */
    public static native boolean takeInterrupt();
    public static native void park(boolean interruptible, long nanos);
    /** Whether the program's own code ever parks the running thread. */
    static native boolean parksItself();
    public static native void unpark(Thread thread);
    public static native void beginAtomic();
    public static native void endAtomic();

    /** Whether the library must really lock an object that the program may lock too. */
    public static native boolean isLockedByProgram(Object object);
    /** How many times this thread holds a lock. Throws if it does not. */
    public static native int holds(Object lock);
    public static native void beginWait(Object monitor);
    /** Waits to be notified or signalled, and then for the lock, unless null, to be free. */
    public static native int awaitNotice(Object lock, boolean interruptible, long nanos);

    public static native int jdkRelease();
    /** Whether a synchroniser that can do without a queue runs the JDK's code, which keeps one. */
    public static native boolean hasQueue(Object synchronizer);
    /** Goes on only in a round in which it does. */
    public static native void needQueue(Object synchronizer);
    public static native void interleavePools();
    /** The same, unless it is the pool that takes. */
    public static native void takeFromPoolsQueue();
    /** Whether a `FutureTask` has a runner or an outcome. Asking is no action, so only a refutation may follow. */
    public static native boolean hasBegun(Object future);
    public static native void interleaveFutures();
    public static native void interleaveSynchronizers();
    public static native void noteSpareCount();
    public static native boolean hasLibraryActions();
    /** Whether the caller of the calling method throws its result away. */
    public static native boolean dropsResult();
    public static native int awaitTrip(Gate gate, boolean interruptible, long nanos);
    /** These two come before a wait. A negative timeout is none. */
    public static native void expectOutcome(Object future, long nanos);
    public static native void expectOpening(Object latch, long nanos);
    public static native int lock(Object lock, int holds, boolean interruptible, long nanos);
    public static native boolean tryLock(Object lock);
    /** Whether the last hold is gone. */
    public static native boolean unlock(Object lock, int holds);
    /** Takes the read side of a lock, which must be given up in the same step. */
    public static native int share(Object lock, boolean interruptible);
    public static native void unshare(Object lock);
    public static native int ownHolds(Object lock);
    public static native boolean isLocked(Object lock);
    public static native int awaitOpen(Object latch, boolean interruptible, long nanos);
    public static native int awaitPermit(Object semaphore, boolean interruptible, long nanos);
    public static native int awaitOutcome(Object futureTask, boolean interruptible, long nanos);
    static native void joinCondition(Object condition);
    static native void signal(Object condition, boolean all);
    public static native boolean wakesLate(long nanos);
    /** Sets the thread's own clock back, unless a method on its stack measures time. */
    public static native void forgetTime();
    static native boolean lags();

    /** An instance on which no constructor has run. */
    public static native <T> T allocate(Class<T> type);
    static native Object allocateLike(Object original);
    static native int slotCount(Object object);
    static native boolean holdsRef(Object object, int slot);
    static native Object getRef(Object object, int slot);
    static native long getBits(Object object, int slot);
    static native void initRef(Object object, int slot, Object value);
    static native void initBits(Object object, int slot, long bits);
    static native long copyElement(Object array, int index);
    static native void pasteElement(Object array, int index, long bits);
    /** The program counters of the calls that lead to the making of this exception. */
    public static native int[] backtrace(Throwable exception);
    static native StackTraceElement traceFrame(int pc);

    /** The low byte of a mode is the descriptor of the variable's type. */
    public static native long accessBits(int mode, Object base, long offset, long first, long second);
    public static native Object accessRef(int mode, Object base, long offset, Object first, Object second);
    /** Of a declared or inherited field, or -1. */
    public static native long fieldOffset(Class<?> type, String name);
    public static native void fullFence();
    public static native void acquireFence();
    public static native void releaseFence();
    public static native Class<?> fieldType(Class<?> type, String name);
    public static native boolean isFinalField(Class<?> type, String name);
    /** Null unless the field is static. */
    public static native Class<?> staticFieldHolder(Class<?> type, String name);
    public static native int elementBytes(Class<?> arrayOrPrimitive);
}
