/** What the classics have in common. */
final class Threads {
    interface Body {
        void run() throws InterruptedException;
    }

    private Threads() {}

    static boolean isBroken(String[] args) {
        return args.length > 0 && args[0].equals("broken");
    }

    static Thread named(String name, Body body) {
        return new Thread(name) {
            @Override
            public void run() {
                try {
                    body.run();
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
            }
        };
    }

    static void runAll(Thread... threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
