// expect: exception
// java: 11
// It takes both a stale read and a string that is made between the two writes to the array.
public class StringMadeBetweenTwoWrites {
    static int data;

    public static void main(String[] args) {
        char[] letters = "a".toCharArray();
        new Thread(() -> {
            data = 1;
            letters[0] = 'b';
            letters[0] = 'c';
        }).start();
        assert letters[0] == 0 || !new String(letters).equals("b") || data == 1;
    }
}
