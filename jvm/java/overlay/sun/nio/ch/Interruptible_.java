package overlay.sun.nio.ch;

/** Only names the class. */
public interface Interruptible_ {}
