package overlay.jdk.internal.vm;

/** From JDK 21. */
public class ThreadContainer_ {
    public native Thread owner();
}
