package overlay.java.util.concurrent;

/** Only names the fields. */
class Phaser$QNode_ {
    boolean timed;
    boolean wasInterrupted;
    long nanos;
}
