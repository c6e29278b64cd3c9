// expect: exception
// java: 11
// A final field has no guarantee for a reference that escaped before the constructor ended (JLS 17.5).
public class FinalFieldOfEscapedThis {
    static FinalFieldOfEscapedThis latest;
    final int size;

    FinalFieldOfEscapedThis() {
        size = 42;
        latest = this;
    }

    public static void main(String[] args) throws Exception {
        new Thread(FinalFieldOfEscapedThis::new).start();
        FinalFieldOfEscapedThis seen = latest;
        assert seen == null || seen.size == 42;
    }
}
