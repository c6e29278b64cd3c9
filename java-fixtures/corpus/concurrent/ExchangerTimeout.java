// expect: ok
// java: 11
// An exchange happens for both threads or for neither, whenever one of them times out.

import java.util.concurrent.Exchanger;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

public class ExchangerTimeout {
    static final Exchanger<String> EXCHANGER = new Exchanger<>();
    static String received;

    static String trade(String item) {
        try {
            return EXCHANGER.exchange(item, 1, TimeUnit.SECONDS);
        } catch (InterruptedException | TimeoutException gaveUp) {
            return "nothing";
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread partner = new Thread(() -> received = trade("apple"));
        partner.start();
        partner.interrupt();
        String own = trade("pear");
        partner.join();
        assert own.equals("apple") ? received.equals("pear") : received.equals("nothing") && own.equals("nothing");
    }
}
