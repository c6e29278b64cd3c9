package interleaf.vm;

/** Varies an order that Java leaves open. Each set of hashes has the next turn or mirror image. */
public final class Orders {
    private Orders() {}

    /** As one of the JDK's hash tables could have them. */
    static <T> T[] byHash(T[] items) {
        return items.length > 1 ? turn(items, Vm.useHashes()) : items;
    }

    /** As a file system or a JVM could list them. The library and test frameworks are trusted to do with any order. */
    public static <T> T[] asListed(T[] items) {
        return items != null && items.length > 1 ? turn(items, Vm.useListing()) : items;
    }

    private static <T> T[] turn(T[] items, int set) {
        if (set == 0) {
            return items;
        }
        T[] turned = items.clone();
        for (int i = 0, count = items.length; i < count; i++) {
            turned[set % 2 == 0 ? i : count - 1 - i] = items[(i + set / 2) % count];
        }
        return turned;
    }
}
