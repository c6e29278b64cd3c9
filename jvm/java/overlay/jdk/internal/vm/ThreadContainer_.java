package overlay.jdk.internal.vm;

/** Only names the class, which exists from JDK 21. */
public class ThreadContainer_ {}
