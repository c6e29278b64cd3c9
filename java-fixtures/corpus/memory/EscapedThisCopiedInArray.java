// expect: exception
// java: 11
// An array's copy is no later than the reference that it was made from.
public class EscapedThisCopiedInArray {
    static final EscapedThisCopiedInArray[] slots = new EscapedThisCopiedInArray[1];
    final int size;

    EscapedThisCopiedInArray() {
        size = 42;
        slots[0] = this;
    }

    public static void main(String[] args) {
        new Thread(() -> slots[0] = new EscapedThisCopiedInArray()).start();
        EscapedThisCopiedInArray seen = slots.clone()[0];
        assert seen == null || seen.size == 42;
    }
}
