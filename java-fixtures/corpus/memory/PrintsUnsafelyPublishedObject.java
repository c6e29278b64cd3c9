// expect: exception
// java: 11
// println calls toString, which can see the name of the unsafely published object as null.

public class PrintsUnsafelyPublishedObject {
    static final class User {
        private String name;

        User(String name) {
            this.name = name;
        }

        @Override
        public String toString() {
            return name.trim();
        }
    }

    static User current;

    public static void main(String[] args) {
        new Thread(() -> current = new User("Ada")).start();
        System.out.println(current);
    }
}
