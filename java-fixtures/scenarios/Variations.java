import java.lang.ref.*;
import java.nio.file.*;
import java.text.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.logging.*;
import java.util.stream.*;
import static java.util.concurrent.TimeUnit.*;

// What differs between runs and machines, however the program comes by it.
// Each scenario is an entry method, with its model-labelled verdict above it.
public class Variations {
    static volatile boolean done;

    public static class Bean {
        public Bean() {}
        public Bean(int size) {}
        void open() {}
        void close() {}
    }

    static ForkJoinPool busy(ForkJoinPool pool, long millis) throws Exception {
        CountDownLatch begun = new CountDownLatch(1);
        pool.submit(() -> {
            begun.countDown();
            Thread.sleep(millis);
            return done = true;
        });
        begun.await();
        return pool;
    }

    // expect: exception
    static void processorsByReference() {
        assert Optional.<Integer>empty().orElseGet(Runtime.getRuntime()::availableProcessors) == 1;
    }

    // expect: exception
    static void methodsByReference() {
        assert Stream.of(Bean.class).map(Class::getDeclaredMethods).findAny().get()[0].getName().equals("open");
    }

    // expect: exception
    static void weakReferenceByReference() throws Exception {
        FutureTask<Object> read = new FutureTask<>(new WeakReference<>(new Object())::get);
        new Thread(read).start();
        assert read.get() != null;
    }

    // expect: ok
    static void internByReference() {
        String text = new String(new char[] {'q', 'z'});
        assert Optional.of(text).map(String::intern).get() == text;
    }

    // expect: exception
    static void firstConstructor() throws Exception {
        Bean.class.getConstructors()[0].newInstance();
    }

    // expect: exception
    static void setOfInMessage() {
        assert MessageFormat.format("{0}", Set.of("a", "b")).equals("[a, b]");
    }

    // expect: exception
    static void skipListWithChangedKeys() {
        int[][] keys = IntStream.range(0, 12).mapToObj(i -> new int[] {i}).toArray(int[][]::new);
        Set<int[]> set = new ConcurrentSkipListSet<>(Arrays::compare);
        Collections.addAll(set, keys);
        Arrays.stream(keys).skip(1).forEach(key -> key[0] -= 100);
        assert set.contains(keys[0]);
    }

    // expect: exception
    static void parentLoggerIsCollected() {
        Logger.getLogger("shop").setLevel(Level.OFF);
        assert !Logger.getLogger("shop.till").isLoggable(Level.INFO);
    }

    // expect: exception
    static void shortWaitForQuiet() throws Exception {
        assert busy(new ForkJoinPool(1), 500).awaitQuiescence(50, MILLISECONDS);
    }

    // expect: exception
    static void taskOutlastsWaitForQuiet() throws Exception {
        busy(ForkJoinPool.commonPool(), 3000).awaitTermination(1, SECONDS);
        assert done;
    }

    // expect: ok
    static void longWaitForQuiet() throws Exception {
        assert busy(new ForkJoinPool(1), 10).awaitQuiescence(10, SECONDS) && done;
    }

    // expect: ok
    static void endlessWaitForQuiet() throws Exception {
        ForkJoinPool pool = busy(new ForkJoinPool(1), 10);
        pool.shutdown();
        assert pool.awaitQuiescence(Long.MAX_VALUE, SECONDS) && done;
    }

    // expect: ok
    static void zoneIsReadAtFirstUse() {
        System.setProperty("user.timezone", "Asia/Tokyo");
        TimeZone first = TimeZone.getDefault();
        System.setProperty("user.timezone", "UTC");
        assert first.getID().equals("Asia/Tokyo") && TimeZone.getDefault().equals(first);
    }

    // expect: ok
    static void hookIsStartedByHand() throws Exception {
        Thread hook = new Thread(() -> {});
        Runtime.getRuntime().addShutdownHook(hook);
        hook.start();
        hook.join();
    }

    // expect: exception
    static void twoMovesClaimOneName() throws Exception {
        Path one = Files.createTempFile("one", null), other = Files.createTempFile("other", null), target = Path.of(one + ".claimed");
        FutureTask<Boolean> rival = new FutureTask<>(() -> claims(other, target));
        new Thread(rival).start();
        assert claims(one, target) != rival.get();
    }

    static boolean claims(Path source, Path target) throws Exception {
        try {
            return Files.move(source, target) != null;
        } catch (FileAlreadyExistsException taken) {
            return false;
        }
    }

    // expect: exception
    static void stampLagsTheClock() throws Exception {
        long start = System.currentTimeMillis();
        assert Files.createTempFile("new", null).toFile().lastModified() >= start;
    }

    // expect: exception
    static void folderIsReadOnly() throws Exception {
        Path folder = Files.createTempDirectory("kept");
        folder.toFile().setWritable(false);
        Files.createFile(folder.resolve("new"));
    }

    // expect: ok
    static void folderHasALength() throws Exception {
        assert Files.size(Files.createTempDirectory("empty")) > 0;
    }
}
