// expect: ok
// java: 11
// An interrupt closes the channel that the thread is blocked in, which ends the read.
import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.util.concurrent.*;

public class InterruptClosesBlockedChannel {
    public static void main(String[] args) throws Exception {
        Semaphore closed = new Semaphore(0);
        ReadableByteChannel channel = Channels.newChannel(new InputStream() {
            @Override
            public int read() {
                closed.acquireUninterruptibly();
                return -1;
            }

            @Override
            public void close() {
                closed.release();
            }
        });
        Thread reader = new Thread(() -> {
            try {
                channel.read(ByteBuffer.allocate(1));
            } catch (IOException expected) {
            }
        });
        reader.start();
        Thread.sleep(100);
        reader.interrupt();
    }
}
