// expect: exception
// java: 11
// To see the later reference does nothing for a read through the one that escaped.
public class EscapedThisBesideLateReference {
    static EscapedThisBesideLateReference early, late;
    final int size;

    EscapedThisBesideLateReference() {
        size = 42;
        early = this;
    }

    public static void main(String[] args) {
        new Thread(() -> late = new EscapedThisBesideLateReference()).start();
        EscapedThisBesideLateReference seen = early;
        assert seen == null || late == null || seen.size == 42;
    }
}
