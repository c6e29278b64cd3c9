package overlay.java.lang;

public class Throwable_ {
    public Object backtrace;
}
