package overlay.java.util.concurrent;

/** Only names the class. */
public class Semaphore$FairSync_ {}
