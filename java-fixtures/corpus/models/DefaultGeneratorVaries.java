// expect: exception
// java: 17
// The generators of java.util.random have no fixed seed either.
import java.util.random.RandomGenerator;

public class DefaultGeneratorVaries {
    public static void main(String[] args) throws Exception {
        assert RandomGenerator.getDefault().nextInt(2) == 0;
    }
}
