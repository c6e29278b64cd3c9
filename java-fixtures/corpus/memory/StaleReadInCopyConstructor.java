// expect: exception
// java: 11
// The copy can get the new flag and the old value, since nothing orders the two writes.

public class StaleReadInCopyConstructor {
    static final class Result {
        boolean isReady;
        int value;

        Result() {}

        Result(Result other) {
            isReady = other.isReady;
            value = other.value;
        }
    }

    public static void main(String[] args) {
        Result shared = new Result();
        new Thread(() -> {
            shared.value = 42;
            shared.isReady = true;
        }).start();
        Result copy = new Result(shared);
        assert !copy.isReady || copy.value == 42;
    }
}
