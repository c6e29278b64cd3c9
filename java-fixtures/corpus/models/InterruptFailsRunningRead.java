// expect: exception
// java: 11
// An interrupt during a read closes the channel, and the read throws ClosedByInterruptException.
import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.util.concurrent.*;

public class InterruptFailsRunningRead {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Semaphore interrupted = new Semaphore(0);
        Channels.newChannel(new InputStream() {
            @Override
            public int read() {
                new Thread(() -> {
                    main.interrupt();
                    interrupted.release();
                }).start();
                interrupted.acquireUninterruptibly();
                return 1;
            }
        }).read(ByteBuffer.allocate(1));
    }
}
