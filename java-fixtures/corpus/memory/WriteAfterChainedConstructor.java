// expect: exception
// java: 11
// The field is frozen at the end of the constructor that sets it (JLS 17.5.1), before the array is filled.
public class WriteAfterChainedConstructor {
    static WriteAfterChainedConstructor shared;
    final int[] parts;

    WriteAfterChainedConstructor() {
        parts = new int[1];
    }

    WriteAfterChainedConstructor(int first) {
        this();
        parts[0] = first;
    }

    public static void main(String[] args) {
        new Thread(() -> shared = new WriteAfterChainedConstructor(7)).start();
        WriteAfterChainedConstructor seen = shared;
        assert seen == null || seen.parts[0] == 7;
    }
}
