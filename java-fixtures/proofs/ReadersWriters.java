/** Any number of readers, or one writer. */
public class ReadersWriters {
    private int readers;
    private int writers;

    public synchronized void startRead() throws InterruptedException {
        while (writers > 0) {
            wait();
        }
        readers++;
    }

    public synchronized void endRead() {
        readers--;
        notifyAll();
    }

    public synchronized void startWrite() throws InterruptedException {
        while (readers > 0 || writers > 0) {
            wait();
        }
        writers++;
    }

    public synchronized void endWrite() {
        writers--;
        notifyAll();
    }
}
