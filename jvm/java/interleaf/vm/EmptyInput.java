package interleaf.vm;

import java.io.IOException;
import java.io.InputStream;

/** Standard input. */
public final class EmptyInput extends InputStream {
    public static final InputStream INSTANCE = new EmptyInput();

    private volatile boolean isClosed;

    private EmptyInput() {}

    @Override
    public int read() throws IOException {
        return available() - 1;
    }

    @Override
    public int available() throws IOException {
        if (isClosed) {
            throw new IOException("Stream closed");
        }
        Host.noteEmptyInput();
        return 0;
    }

    @Override
    public void close() {
        isClosed = true;
    }
}
