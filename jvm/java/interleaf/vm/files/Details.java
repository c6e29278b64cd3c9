package interleaf.vm.files;

import interleaf.vm.Host;

/** The times and the permissions of a file. */
public final class Details {
    /** As a Unix mode has them for other users. */
    public static final int READ = 4;
    public static final int WRITE = 2;
    public static final int EXECUTE = 1;

    private static final int OWNER = 0100;
    private static final int EVERYONE = 0111;

    /** The usual umask. */
    private static final int WITHHELD = 022;

    final int mode;
    private final long created;
    private final long modified;
    private final long accessed;
    /** Some of the times come from the virtual clock. */
    private final boolean isStamped;

    private Details(int mode, long created, long modified, long accessed, boolean isStamped) {
        this.mode = mode;
        this.created = created;
        this.modified = modified;
        this.accessed = accessed;
        this.isStamped = isStamped;
    }

    static Details onHost(String path) {
        long modified = Host.fileTime(path);
        return new Details(Host.fileMode(path), modified, modified, modified, false);
    }

    /** The clock stands still for this class until the program looks at it, so that writing splits no states. */
    static Details ofNew(boolean isFolder) {
        long now = System.currentTimeMillis();
        return new Details(isFolder ? 0755 : 0644, now, now, now, true);
    }

    Details written() {
        long now = System.currentTimeMillis();
        return now == modified ? this : new Details(mode, created, now, accessed, true);
    }

    private long shown(long time) {
        if (isStamped) {
            Host.lookAtClock();
        }
        return time;
    }

    long created() { return shown(created); }
    long accessed() { return shown(accessed); }
    public long modified() { return shown(modified); }

    public boolean allows(int use) {
        return (mode & use * OWNER) != 0;
    }

    public Details allowing(int use, boolean isAllowed, boolean isForOwnerOnly) {
        int bits = use * (isForOwnerOnly ? OWNER : EVERYONE);
        return withMode(isAllowed ? mode | bits : mode & ~bits);
    }

    /** A new file does not get all that is asked for. */
    Details withFirstMode(int bits) { return withMode(bits & ~WITHHELD); }
    Details withMode(int bits) { return new Details(bits, created, modified, accessed, isStamped); }
    Details accessedAt(long time) { return new Details(mode, created, modified, time, isStamped); }
    public Details modifiedAt(long time) { return new Details(mode, created, time, accessed, isStamped); }
}
