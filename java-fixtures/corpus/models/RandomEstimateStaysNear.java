// expect: ok
// java: 11
// A few extreme draws do not spoil an estimate, and two fractions differ.
import java.util.*;

public class RandomEstimateStaysNear {
    public static void main(String[] args) throws Exception {
        assert Math.random() != Math.random();
        Random random = new Random();
        double sum = 0;
        for (int i = 0; i < 1000; i++) {
            sum += random.nextDouble();
        }
        assert sum > 400 && sum < 600;
    }
}
