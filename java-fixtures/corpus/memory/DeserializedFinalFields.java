// expect: ok
// java: 11
// Deserialisation freezes the final fields that it sets (JLS 17.5.3).
import java.io.*;

public class DeserializedFinalFields implements Serializable {
    private static final long serialVersionUID = 1;
    static DeserializedFinalFields shared;
    final int[] parts = {1};

    public static void main(String[] args) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new DeserializedFinalFields());
        new Thread(() -> {
            try {
                shared = (DeserializedFinalFields) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
            } catch (IOException | ClassNotFoundException impossible) {
                throw new AssertionError(impossible);
            }
        }).start();
        DeserializedFinalFields seen = shared;
        assert seen == null || seen.parts[0] == 1;
    }
}
