package overlay.java.util.concurrent;

/** Only names the class. */
class DelayScheduler$ScheduledForkJoinTask_ {}
