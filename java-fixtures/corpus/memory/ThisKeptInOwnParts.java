// expect: ok
// java: 11
// The constructor stores `this` only in objects that nobody else can reach before it ends.
import java.util.function.IntSupplier;

public class ThisKeptInOwnParts {
    static class Part {
        ThisKeptInOwnParts whole;
    }

    static ThisKeptInOwnParts shared;
    final Part part = new Part();
    final IntSupplier first = () -> this.values[0];
    final int[] values = {3};

    ThisKeptInOwnParts() {
        part.whole = this;
    }

    public static void main(String[] args) {
        new Thread(() -> shared = new ThisKeptInOwnParts()).start();
        ThisKeptInOwnParts seen = shared;
        assert seen == null || seen.part.whole.values[0] == 3 && seen.first.getAsInt() == 3;
    }
}
