// java: 11
// Collections, streams and references.

import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.stream.*;

public class Containers {
    enum Size { S, M, L }

    public static void main(String[] args) {
        List<String> words = new ArrayList<>(List.of("pear", "fig", "apple", "kiwi", "plum", "fig"));
        words.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        Show.all(words, new HashSet<>(words), new TreeSet<>(words).headSet("l"), new PriorityQueue<>(words), new ArrayDeque<>(words).descendingIterator().next());
        Show.all(words.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.mapping(word -> word.charAt(0), Collectors.toList()))));
        Show.all(IntStream.rangeClosed(1, 20).filter(i -> i % 3 > 0).summaryStatistics(), Stream.iterate(1L, n -> n * 3).takeWhile(n -> n < 99).toArray());
        Show.all(words.stream().flatMapToInt(String::chars).distinct().sorted().mapToObj(Character::toString).collect(Collectors.joining()));
        Collections.shuffle(words, new Random(5));
        Show.all(words, Collections.frequency(words, "fig"), EnumSet.complementOf(EnumSet.of(Size.M)), new EnumMap<>(Map.of(Size.L, 1, Size.S, 2)));

        Map<Integer, String> recent = new LinkedHashMap<>(4, 0.75f, true) {
            @Override protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) { return size() > 3; }
        };
        Map<Long, Integer> colliding = new HashMap<>();
        for (int i = 0; i < 40; i++) {
            recent.merge(i * i % 5, "x", String::concat);
            colliding.put((long) i << 32 | i, i);
        }
        Show.all(recent, colliding.get(33L << 32 | 33), ((HashMap<?, ?>) ((HashMap<?, ?>) colliding).clone()).keySet().size());
        int[] numbers = new Random(6).ints(300, -99, 99).toArray();
        Arrays.sort(numbers);
        Show.all(Arrays.hashCode(numbers), Arrays.mismatch(numbers, Arrays.copyOf(numbers, 200)), BitSet.valueOf(new long[] {77}), new Vector<>(words).elements().nextElement());
        Show.attempts(() -> List.of(1).add(2), () -> Optional.empty().get(), () -> { words.forEach(words::remove); return null; },
                () -> { Object[] texts = new String[1]; return texts[0] = 1; });

        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> weak = new WeakReference<>(words, queue);
        Map<Object, Integer> weakly = new WeakHashMap<>(Map.of("key", 1));
        System.gc();
        Show.all(weak.get() == words, new SoftReference<>(7).get(), new PhantomReference<>(words, queue).get(), weakly, queue.poll());
        Show.all(weak.enqueue(), weak.get(), queue.poll() == weak);
        AtomicInteger cleanings = new AtomicInteger();
        Cleaner.Cleanable cleanable = Cleaner.create().register(words, cleanings::incrementAndGet);
        cleanable.clean();
        cleanable.clean();
        Supplier<int[]> make = () -> new int[2];
        Show.all(cleanings, ThreadLocal.withInitial(make).get());
    }
}
