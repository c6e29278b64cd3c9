// expect: exception
// java: 11
// The section sees the latest write, so it must also get to run between the two.
import gov.nasa.jpf.vm.Verify;

public class AtomicSectionBetweenTwoWrites {
    static int data, phase;

    public static void main(String[] args) {
        new Thread(() -> {
            data = 1;
            phase = 1;
            phase = 2;
        }).start();
        Verify.beginAtomic();
        int seen = phase;
        Verify.endAtomic();
        assert seen != 1 || data == 1;
    }
}
