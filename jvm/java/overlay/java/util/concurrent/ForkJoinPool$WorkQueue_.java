package overlay.java.util.concurrent;

/** Only names the class. */
class ForkJoinPool$WorkQueue_ {}
