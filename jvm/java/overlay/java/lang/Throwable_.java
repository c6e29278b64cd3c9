package overlay.java.lang;

public class Throwable_ {
    Object backtrace;
}
