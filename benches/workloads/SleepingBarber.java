import java.util.concurrent.Semaphore;

// Thread subclasses with names share a barber's shop built from semaphores. Arguments: customers, chairs.
public class SleepingBarber {
    static final Semaphore customers = new Semaphore(0);
    static final Semaphore barber = new Semaphore(0);
    static final Semaphore seats = new Semaphore(1);
    static int free;

    static final class Customer extends Thread {
        Customer(int number) {
            super("customer-" + number);
        }

        @Override
        public void run() {
            seats.acquireUninterruptibly();
            boolean stays = free > 0;
            if (stays) {
                free--;
                customers.release();
            }
            seats.release();
            if (stays) {
                barber.acquireUninterruptibly();
            }
            System.out.printf("%s %s%n", getName(), stays ? "has a haircut" : "leaves");
        }
    }

    public static void main(String[] args) {
        int chairs = Integer.parseInt(args[1]);
        free = chairs;
        Thread shop = new Thread(() -> {
            while (true) {
                customers.acquireUninterruptibly();
                seats.acquireUninterruptibly();
                assert ++free <= chairs;
                barber.release();
                seats.release();
            }
        });
        shop.setDaemon(true);
        shop.start();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            new Customer(i).start();
        }
    }
}
