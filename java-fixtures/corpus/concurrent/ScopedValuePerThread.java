// expect: ok
// java: 25
// Each thread sees its own binding of a scoped value, and the outer one again after a nested one.
public class ScopedValuePerThread {
    static final ScopedValue<String> USER = ScopedValue.newInstance();

    static void serve(String name) {
        ScopedValue.where(USER, name).run(() -> {
            ScopedValue.where(USER, "guest").run(() -> {
                assert USER.get().equals("guest");
            });
            assert USER.get().equals(name);
        });
        assert !USER.isBound();
    }

    public static void main(String[] args) {
        new Thread(() -> serve("ash")).start();
        serve("elm");
    }
}
