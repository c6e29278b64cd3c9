package overlay.java.util.concurrent.locks;

/** Only names the class. */
class ReentrantReadWriteLock$FairSync_ {}
