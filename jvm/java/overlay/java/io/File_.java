package overlay.java.io;

import interleaf.vm.Host;
import interleaf.vm.Orders;
import interleaf.vm.files.Details;
import interleaf.vm.files.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import overlay.Added;

public class File_ {
    /** As `createTempFile` documents. */
    @Added private static final int SHORTEST_PREFIX = 3;

    @Added private File self() {
        return (File) (Object) this;
    }

    public boolean exists() { return !self().getPath().isEmpty() && Disk.size(self()) != Host.MISSING; }
    public boolean isFile() { return Disk.size(self()) >= 0; }
    public boolean isDirectory() { return exists() && Disk.size(self()) == Host.FOLDER; }
    public boolean isHidden() { return self().getName().startsWith("."); }
    public long length() { return self().getPath().isEmpty() ? 0 : Disk.lengthOf(Disk.size(self())); }
    public String getCanonicalPath() { return Disk.canonical(self()); }
    public String[] list() { return Orders.asListed(Disk.list(self())); }
    private String[] normalizedList() { return Orders.asListed(Disk.list(self())); }
    public void deleteOnExit() {}

    public long lastModified() {
        Details details = Disk.details(self());
        return details == null ? 0 : details.modified();
    }

    public boolean setLastModified(long time) {
        if (time < 0) {
            throw new IllegalArgumentException("Negative time");
        }
        return Disk.change(self(), details -> details.modifiedAt(time));
    }

    @Added private boolean allows(int use) {
        Details details = Disk.details(self());
        return details != null && details.allows(use) && !self().getPath().isEmpty();
    }

    @Added private boolean allow(int use, boolean isAllowed, boolean isForOwnerOnly) {
        return Disk.change(self(), details -> details.allowing(use, isAllowed, isForOwnerOnly));
    }

    public boolean canRead() { return allows(Details.READ); }
    public boolean canWrite() { return allows(Details.WRITE); }
    public boolean canExecute() { return allows(Details.EXECUTE); }
    public boolean setReadOnly() { return allow(Details.WRITE, false, false); }
    public boolean setReadable(boolean allowed, boolean ownerOnly) { return allow(Details.READ, allowed, ownerOnly); }
    public boolean setWritable(boolean allowed, boolean ownerOnly) { return allow(Details.WRITE, allowed, ownerOnly); }
    public boolean setExecutable(boolean allowed, boolean ownerOnly) { return allow(Details.EXECUTE, allowed, ownerOnly); }

    public boolean createNewFile() throws IOException {
        try {
            Disk.create(self(), false);
            return true;
        } catch (FileAlreadyExistsException exists) {
            return false;
        }
    }

    public boolean mkdir() {
        try {
            Disk.create(self(), true);
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    public boolean delete() {
        try {
            Disk.delete(self());
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    public boolean renameTo(File target) {
        try {
            Disk.rename(self(), target);
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    public static File createTempFile(String prefix, String suffix, File folder) throws IOException {
        if (prefix.length() < SHORTEST_PREFIX) {
            throw new IllegalArgumentException("a temporary file's prefix needs three characters, and " + prefix + " has fewer");
        }
        File parent = folder != null ? folder : new File(Host.property("java.io.tmpdir"));
        while (true) {
            File file = new File(parent, prefix + Integer.toUnsignedString(Host.random()) + (suffix != null ? suffix : ".tmp"));
            if (file.createNewFile()) {
                return file;
            }
        }
    }
}
