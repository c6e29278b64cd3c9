package overlay.java.lang.ref;

/** The collector never clears a reference, so no thread has to process them. */
public class Reference_ {
    private Object referent;

    static {}

    boolean refersTo0(Object object) {
        return referent == object;
    }

    void clear0() {
        referent = null;
    }
}

class PhantomReference_ extends Reference_ {
    @Override
    boolean refersTo0(Object object) {
        return super.refersTo0(object);
    }

    @Override
    void clear0() {
        super.clear0();
    }
}
