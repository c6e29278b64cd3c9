// expect: exception
// java: 11
// Another thread can run right after an atomic section, also if a choice was the last thing in it.

import gov.nasa.jpf.vm.Verify;

public class VerifyChoiceInSection {
    static volatile int value;

    public static void main(String[] args) {
        new Thread(() -> value = 2).start();
        Verify.beginAtomic();
        value = 1;
        Verify.getBoolean();
        Verify.endAtomic();
        assert value == 1;
    }
}
