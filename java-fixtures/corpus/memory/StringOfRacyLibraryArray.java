// expect: exception
// java: 11
// The library made the array, but it is the program that shares it through a race.
public class StringOfRacyLibraryArray {
    static char[] letters;

    public static void main(String[] args) {
        new Thread(() -> letters = "ab".toCharArray()).start();
        char[] seen = letters;
        assert seen == null || new String(seen).equals("ab");
    }
}
