// expect: exception
// java: 11
// A weak compare-and-set may fail for no reason in a subclass too.

import java.util.concurrent.atomic.AtomicInteger;

public class InheritedWeakUpdateFails extends AtomicInteger {
    public static void main(String[] args) {
        assert new InheritedWeakUpdateFails().weakCompareAndSetPlain(0, 1);
    }
}
