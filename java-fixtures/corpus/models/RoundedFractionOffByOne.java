// expect: exception
// java: 11
// A fraction near 1 is rounded up to the length.
public class RoundedFractionOffByOne {
    public static void main(String[] args) throws Exception {
        int[] counts = new int[100];
        counts[(int) Math.round(Math.random() * counts.length)]++;
    }
}
