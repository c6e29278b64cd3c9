// expect: exception
// java: 11
// Two reads of the clock can give the same time, so it is no unique id.
public class TwoReadsOfOneMillisecond {
    public static void main(String[] args) {
        long first = System.currentTimeMillis();
        long second = System.currentTimeMillis();
        assert first != second;
    }
}
