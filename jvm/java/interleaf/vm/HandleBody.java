package interleaf.vm;

/** What a method handle does. Each value is of its declared type, or boxed in exactly that type's wrapper. */
public interface HandleBody {
    Object apply(Object[] arguments) throws Throwable;
}
