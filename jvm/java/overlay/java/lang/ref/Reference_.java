package overlay.java.lang.ref;

import interleaf.vm.Vm;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import overlay.Added;
import overlay.Only;

/** A reference is cleared, if at all, as it is read, so no thread has to process them. */
public class Reference_ {
    private Object referent;

    static {}

    public Object get() {
        if (referent != null && (Object) this instanceof WeakReference && Vm.isCollected(this)) {
            referent = null;
            ((Reference<?>) (Object) this).enqueue();
            return null;
        } else if (referent != null && (Object) this instanceof SoftReference) {
            Vm.mayCollect();
        }
        return referent;
    }

    @Only(from = 17) boolean refersTo0(Object object) {
        return (Object) this instanceof WeakReference ? get() == object : isReferent(object);
    }

    @Added boolean isReferent(Object object) {
        return referent == object;
    }

    @Only(from = 17) void clear0() {
        referent = null;
    }
}

class PhantomReference_ extends Reference_ {
    @Override
    @Only(from = 17) boolean refersTo0(Object object) {
        return isReferent(object);
    }

    @Override
    @Only(from = 24) void clear0() {
        super.clear0();
    }
}
