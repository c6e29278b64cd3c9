package overlay.java.util.concurrent;

import overlay.Added;

/** The machine keeps these, to tell whose failure stands for this task's. */
public class ForkJoinTask_ {
    /** The task that forked it. */
    @Added private transient Object forker$;
    /** While it runs, the task that its thread was running before. */
    @Added private transient Object outer$;
}
