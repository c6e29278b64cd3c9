package interleaf.vm;

import java.io.InputStream;

/** Standard input. */
public final class EmptyInput extends InputStream {
    public static final InputStream INSTANCE = new EmptyInput();

    private EmptyInput() {}

    @Override
    public int read() {
        Host.noteEmptyInput();
        return -1;
    }

    @Override
    public int available() {
        Host.noteEmptyInput();
        return 0;
    }
}
