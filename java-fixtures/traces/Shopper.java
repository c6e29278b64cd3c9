import java.util.concurrent.atomic.AtomicInteger;
import shop.Shelf;

/** Misuses a library in the way that its argument names. */
public class Shopper {
    public static class Item {
        public int price = 1;
    }

    public static void main(String[] args) throws Exception {
        Shelf shelf = new Shelf();
        AtomicInteger count = new AtomicInteger();
        switch (args[0]) {
            case "between":
                both(() -> {
                    if (shelf.find("tea") == null) shelf.store("tea", count.incrementAndGet());
                });
                assert count.get() == 1;
                break;
            case "inside":
                both(() -> count.addAndGet(shelf.reserve()));
                assert count.get() == 3;
                break;
            case "reflection":
                Item item = new Item();
                new Thread(() -> item.price = 2, "other").start();
                assert shelf.describe(item).equals("price 1");
                break;
            case "many":
                both(() -> {
                    int seen = count.get();
                    for (int i = 0; i < 20; i++) shelf.store("tea", i);
                    count.set(seen + 1);
                });
                assert count.get() == 2;
                break;
            default:
                shelf.store("tea", 3);
                shelf.expireSoon();
                assert shelf.find("tea") != null;
        }
    }

    static void both(Runnable task) throws InterruptedException {
        Thread other = new Thread(task, "other");
        other.start();
        task.run();
        other.join();
    }
}
