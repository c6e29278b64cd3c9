/** Each account has its lock, so a sum can miss money that is on its way. */
public class TwoAccounts {
    private final Object leftLock = new Object();
    private final Object rightLock = new Object();
    private int left = 10;
    private int right;

    public void move(int amount) {
        synchronized (leftLock) {
            left -= amount;
        }
        synchronized (rightLock) {
            right += amount;
        }
    }

    public int sum() {
        synchronized (leftLock) {
            synchronized (rightLock) {
                return left + right;
            }
        }
    }
}
