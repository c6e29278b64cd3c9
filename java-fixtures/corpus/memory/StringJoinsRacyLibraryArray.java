// expect: exception
// java: 11
// The array of parts is the program's to publish, although split made it and join reads it.
public class StringJoinsRacyLibraryArray {
    static String[] parts;

    public static void main(String[] args) {
        new Thread(() -> parts = "a b".split(" ")).start();
        String[] seen = parts;
        assert seen == null || String.join("", seen).equals("ab");
    }
}
