package interleaf.vm;

import java.util.Arrays;
import overlay.java.lang.invoke.VarHandle_;

/** The memory that `Unsafe` allocates. The upper half of an address is the number of an array that stands for a block. */
public final class OffHeap {
    /** Null where a block has been freed. No block has the number 0. */
    private static volatile byte[][] blocks = new byte[1][];

    private OffHeap() {}

    public static synchronized long allocate(long size) {
        if (size < 0) {
            throw new IllegalArgumentException();
        } else if (size > Integer.MAX_VALUE / 2) {
            throw Host.unsupported("a block of " + size + " bytes is too large to keep in the state");
        } else if (size == 0) {
            return 0;
        }
        int number = 1;
        while (number < blocks.length && blocks[number] != null) {
            number++;
        }
        replace(number, garbage((int) size));
        return (long) number << Integer.SIZE;
    }

    /** New memory holds anything, so a program must not find zeros in it. */
    private static byte[] garbage(int size) {
        byte[] block = new byte[size];
        block[0] = (byte) 0xBA;
        for (int filled = 1; filled < size; filled *= 2) {
            System.arraycopy(block, 0, block, filled, Math.min(filled, size - filled));
        }
        return block;
    }

    public static synchronized long reallocate(long address, long size) {
        long moved = allocate(size);
        if (address != 0 && moved != 0) {
            System.arraycopy(block(address), 0, block(moved), 0, (int) Math.min(size, block(address).length));
        }
        free(address);
        return moved;
    }

    public static synchronized void free(long address) {
        if ((int) address != 0) {
            throw new InternalError("memory is freed at an address that was not allocated");
        } else if (address != 0 && block(address) != null) {
            replace((int) (address >>> Integer.SIZE), null);
        }
    }

    private static void replace(int number, byte[] block) {
        byte[][] changed = Arrays.copyOf(blocks, Math.max(blocks.length, number + 1));
        changed[number] = block;
        blocks = changed;
    }

    /** A JVM would go on with whatever lies there, or crash. */
    private static byte[] block(long address) {
        byte[][] all = blocks;
        int number = (int) (address >>> Integer.SIZE);
        if (number < 0 || number >= all.length || all[number] == null) {
            throw new InternalError("a fault occurred in an unsafe memory access");
        }
        return all[number];
    }

    /** As `Vm.accessBits`, which calls this for an access that has no base. */
    static long access(int mode, long address, long first, long second) {
        return Vm.accessBits(mode, block(address), VarHandle_.ELEMENTS_OFFSET + (int) address, first, second);
    }
}
