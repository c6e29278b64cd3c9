package interleaf.vm;

import java.lang.reflect.Array;

/** Copies that other threads can see into. */
public final class Copies {
    private Copies() {}

    /** The rest of System.arraycopy, once its arguments are known to be in range. */
    static void elements(Object source, int from, Object target, int to, int count) {
        boolean backwards = source == target && from < to;
        for (int done = 0; done < count; done++) {
            int i = backwards ? count - 1 - done : done;
            if (source instanceof Object[]) {
                ((Object[]) target)[to + i] = ((Object[]) source)[from + i];
            } else {
                Vm.pasteElement(target, to + i, Vm.copyElement(source, from + i));
            }
        }
    }

    public static Object of(Object original) throws CloneNotSupportedException {
        if (!(original instanceof Cloneable)) {
            throw new CloneNotSupportedException(original.getClass().getName());
        }
        Object copy = Vm.allocateLike(original);
        if (original.getClass().isArray()) {
            System.arraycopy(original, 0, copy, 0, Array.getLength(original));
            return copy;
        }
        for (int slot = 0; slot < Vm.slotCount(original); slot++) {
            if (Vm.holdsRef(original, slot)) {
                Vm.initRef(copy, slot, Vm.getRef(original, slot));
            } else {
                Vm.initBits(copy, slot, Vm.getBits(original, slot));
            }
        }
        return copy;
    }
}
