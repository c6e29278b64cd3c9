package overlay.java.util.concurrent;

class ScheduledThreadPoolExecutor$ScheduledFutureTask_ {
    /** The machine's list of the tasks whose deadlines it lowers. */
    static Object[] pending;
}
