// Limits is initialised only if there is an argument.
public class Late {
    static final class Limits {
        static int most = 1;
        static int[] all = new int[2];

        static {
            most = 5;
        }

        static int most() {
            return most;
        }
    }

    public static void main(String[] args) {
        if (args.length > 0) {
            System.out.println(Limits.most);
        }
    }
}
