// expect: ok
// java: 11
// A copy gives the same numbers, though the original had no seed.
import java.io.*;
import java.util.*;

public class SerializedRandomRepeats {
    public static void main(String[] args) throws Exception {
        Random original = new Random();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(original);
        Random copy = (Random) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assert copy.nextLong() == original.nextLong();
    }
}
