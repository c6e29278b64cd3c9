// java: 11
// What libraries ask the management beans, the attributes and locks of files, and memory outside the heap.

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import javax.management.*;

public class Managing {
    public interface GaugeMBean {
        int getLevel();
    }

    public static class Gauge implements GaugeMBean {
        public int getLevel() {
            return 7;
        }
    }

    public static void main(String[] args) throws Exception {
        beans();
        files();
        memory();
    }

    static void beans() throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        ThreadInfo own = threads.getThreadInfo(Thread.currentThread().getId());
        Show.all(own.getThreadName(), own.getThreadState(), threads.getThreadCount() > 0, threads.findDeadlockedThreads());
        Show.all(threads.isCurrentThreadCpuTimeSupported(), threads.getCurrentThreadCpuTime() >= 0, threads.getThreadInfo(1L << 40));
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        Show.all(heap.getUsed() <= heap.getCommitted(), ManagementFactory.getMemoryPoolMXBeans().stream().allMatch(pool -> pool.getUsage() != null));
        Show.all(ManagementFactory.getGarbageCollectorMXBeans().get(0).getCollectionCount() >= 0);
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        Show.all(runtime.getName().startsWith(ProcessHandle.current().pid() + "@"), runtime.getUptime() >= 0, runtime.getSpecVersion());
        Show.all(ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() == Runtime.getRuntime().availableProcessors());
        Show.all(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 0);
        HotSpotDiagnosticMXBean options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Show.attempts(() -> options.getVMOption("ObjectAlignmentInBytes").getValue(), () -> options.getVMOption("NoSuchOption"));

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("example:type=Gauge");
        Show.attempts(
                () -> server.registerMBean(new Gauge(), name),
                () -> server.registerMBean(new Gauge(), name),
                () -> server.getAttribute(name, "Level"),
                () -> server.queryNames(new ObjectName("example:*"), null),
                () -> server.getAttribute(new ObjectName("java.lang:type=Runtime"), "SpecVersion"));
    }

    static void memory() throws Exception {
        java.lang.reflect.Field only = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        only.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) only.get(null);
        long address = unsafe.allocateMemory(16);
        unsafe.setMemory(address, 16, (byte) 1);
        unsafe.putLong(address, -2);
        address = unsafe.reallocateMemory(address, 32);
        Show.all(unsafe.getLong(address), unsafe.getByte(address), unsafe.getAndAddInt(null, address + 8, 1), unsafe.getInt(address + 8));
        unsafe.freeMemory(address);
    }

    static void files() throws Exception {
        Path folder = Files.createTempDirectory("attributes"), file = folder.resolve("file");
        Files.writeString(file, "text");
        Show.all(Math.abs(Files.getLastModifiedTime(file).toMillis() - System.currentTimeMillis()) < 60_000);
        Files.setLastModifiedTime(file, FileTime.fromMillis(5000));
        Path copy = Files.copy(file, folder.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        Show.all(file.toFile().lastModified(), Files.getLastModifiedTime(copy), new TreeMap<>(Files.readAttributes(file, "size,isDirectory")));
        Files.writeString(copy, "more", StandardOpenOption.APPEND);
        Show.all(Files.getLastModifiedTime(copy).toMillis() > 5000);
        Show.attempts(() -> Files.getAttribute(file, "colour"), () -> Files.getAttribute(file, "paint:size"), () -> Files.getOwner(folder.resolve("none")));
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
            Show.all(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)), Files.isExecutable(file), Files.isExecutable(copy));
            Show.all(PosixFilePermissions.toString(Files.readAttributes(folder, PosixFileAttributes.class).permissions()));
        }
        try (FileChannel one = FileChannel.open(copy, StandardOpenOption.WRITE); FileChannel other = FileChannel.open(copy, StandardOpenOption.WRITE)) {
            FileLock first = one.lock(0, 4, false);
            Show.attempts(() -> other.tryLock(), () -> other.tryLock(4, 4, false).isValid(), () -> other.lock(9, 1, true));
            first.release();
            Show.all(first.isValid(), other.lock(0, 4, false).size());
        }
        for (Path made : List.of(file, copy, folder)) {
            Files.delete(made);
        }
    }
}
