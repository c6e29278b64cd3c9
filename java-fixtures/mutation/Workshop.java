/**
 * Two makers pass a gate, and hand their parts through one slot to two packers, who add them up.
 * Three monitors and the joins give 20 mutants.
 */
public class Workshop {
    static final class Gate {
        private boolean isOpen;

        synchronized void pass() throws InterruptedException {
            while (!isOpen) {
                wait();
            }
        }

        synchronized void open() {
            isOpen = true;
            notifyAll();
        }
    }

    static final class Slot {
        private Integer part;

        synchronized void put(int made) throws InterruptedException {
            while (part != null) {
                wait();
            }
            part = made;
            notifyAll();
        }

        synchronized int take() throws InterruptedException {
            while (part == null) {
                wait();
            }
            int taken = part;
            part = null;
            notifyAll();
            return taken;
        }
    }

    static final class Ledger {
        private int total;

        void add(int part) {
            synchronized (this) {
                total += part;
            }
        }

        int total() {
            synchronized (this) {
                return total;
            }
        }
    }

    interface Job {
        void run() throws InterruptedException;
    }

    static Thread start(String name, Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (InterruptedException unexpected) {
                throw new IllegalStateException(unexpected);
            }
        }, name);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        Gate gate = new Gate();
        Slot slot = new Slot();
        Ledger ledger = new Ledger();
        Thread[] packers = new Thread[2];
        for (int i = 0; i < 2; i++) {
            int part = i + 1;
            start("maker-" + part, () -> {
                gate.pass();
                slot.put(part);
            });
            packers[i] = start("packer-" + part, () -> ledger.add(slot.take()));
        }
        gate.open();
        packers[0].join();
        packers[1].join();
        assert ledger.total() == 3 : "packed " + ledger.total();
    }
}
