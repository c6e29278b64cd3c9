package shop;

import java.util.concurrent.ConcurrentHashMap;

/** Stands for a library: tests put it in a jar. Only `reserve` is not thread-safe. */
public class Shelf {
    private final ConcurrentHashMap<String, Integer> items = new ConcurrentHashMap<>();
    private int reservations;
    private volatile int visits;

    public Integer find(String name) {
        visit();
        return items.get(name);
    }

    public void store(String name, int price) {
        visit();
        items.put(name, price);
        visit();
    }

    public int reserve() {
        int next = reservations + 1;
        reservations = next;
        return next;
    }

    /** Reads a field of the caller's by reflection, after much work of its own. */
    public String describe(Object item) throws Exception {
        int[] scratch = SCRATCH;
        for (int round = 0; round < 40_000; round++) {
            scratch[round] = scratch[round] + 1;
            if (round == 20_000) label = "price " + item.getClass().getField("price").get(item);
        }
        return label;
    }

    /** Has a thread of its own, which takes everything away. */
    public void expireSoon() {
        new Thread(() -> items.remove("tea"), "sweeper").start();
    }

    private static final int[] SCRATCH = new int[40_000];
    private String label;

    private void visit() {
        for (int i = 0; i < 3; i++) visits++;
    }
}
