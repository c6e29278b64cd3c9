/** Readers share a resource, and a writer has it alone. The "broken" writer waits only once. */
public class ReadersWriters {
    private final boolean broken;
    private int readers;
    private boolean writing;

    ReadersWriters(boolean broken) {
        this.broken = broken;
    }

    synchronized void startReading() throws InterruptedException {
        while (writing) {
            wait();
        }
        readers++;
    }

    synchronized void stopReading() {
        readers--;
        notifyAll();
    }

    synchronized void startWriting() throws InterruptedException {
        while (writing || readers > 0) {
            wait();
            if (broken) {
                break; // As with `if` for `while`: a reader may still be in, or have come in since.
            }
        }
        assert readers == 0 : "a writer entered beside " + readers + " reader(s)";
        writing = true;
    }

    synchronized void stopWriting() {
        writing = false;
        notifyAll();
    }

    private void read() throws InterruptedException {
        startReading();
        stopReading();
    }

    private void write() throws InterruptedException {
        startWriting();
        stopWriting();
    }

    public static void main(String[] args) throws InterruptedException {
        ReadersWriters lock = new ReadersWriters(Threads.isBroken(args));
        Threads.runAll(
                Threads.named("reader-1", lock::read),
                Threads.named("reader-2", lock::read),
                Threads.named("writer", lock::write));
    }
}
