package interleaf.vm.files;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;

/** A lock on a part of a file. The file has a list of them. */
final class RegionLock extends FileLock {
    private final Disk.Node file;
    private RegionLock next;
    private boolean isReleased;

    private RegionLock(FileChannel channel, Disk.Node file, long start, long size, boolean isShared) {
        super(channel, start, size, isShared);
        this.file = file;
    }

    static FileLock take(FileChannel channel, Disk.Node file, long start, long size, boolean isShared) {
        RegionLock lock = new RegionLock(channel, file, start, size, isShared);
        synchronized (Disk.class) {
            for (RegionLock other = file.locks; other != null; other = other.next) {
                if (other.isValid() && other.overlaps(start, size)) {
                    throw new OverlappingFileLockException();
                }
            }
            lock.forgetInvalid();
            lock.next = file.locks;
            return file.locks = lock;
        }
    }

    /** Keeps a loop that locks and releases from making the list grow. */
    private void forgetInvalid() {
        while (file.locks != null && !file.locks.isValid()) {
            file.locks = file.locks.next;
        }
    }

    @Override
    public boolean isValid() {
        synchronized (Disk.class) {
            return !isReleased && channel().isOpen();
        }
    }

    @Override
    public void release() throws IOException {
        synchronized (Disk.class) {
            if (!channel().isOpen()) {
                throw new ClosedChannelException();
            }
            isReleased = true;
            forgetInvalid();
        }
    }
}
