package interleaf.vm.files;

import interleaf.vm.Orders;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** An open folder. As on Linux, its names are read when the first is wanted. */
final class Listing implements DirectoryStream<Path> {
    private final Path folder;
    private final Filter<? super Path> filter;
    private volatile boolean isClosed;
    private boolean hasIterator;

    Listing(Path folder, Filter<? super Path> filter) {
        this.folder = folder;
        this.filter = filter;
    }

    @Override
    public synchronized Iterator<Path> iterator() {
        if (isClosed || hasIterator) {
            throw new IllegalStateException("the directory stream is closed, or has given its iterator");
        }
        hasIterator = true;
        return new Entries();
    }

    @Override
    public void close() {
        isClosed = true;
    }

    private final class Entries implements Iterator<Path> {
        private String[] names;
        private int place;
        private Path ahead;

        @Override
        public synchronized boolean hasNext() {
            if (names == null && !isClosed) {
                String[] found = Orders.asListed(Disk.list(folder.toFile()));
                names = found != null ? found : new String[0];
            }
            while (ahead == null && !isClosed && place < names.length) {
                Path entry = folder.resolve(names[place++]);
                try {
                    ahead = filter.accept(entry) ? entry : null;
                } catch (IOException failure) {
                    throw new DirectoryIteratorException(failure);
                }
            }
            return ahead != null;
        }

        @Override
        public synchronized Path next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Path entry = ahead;
            ahead = null;
            return entry;
        }
    }
}
