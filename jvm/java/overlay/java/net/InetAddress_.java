package overlay.java.net;

import java.net.InetAddress;

/** An address is only a value. The host is known by its loopback address. */
public class InetAddress_ {
    public static InetAddress getLocalHost() {
        return InetAddress.getLoopbackAddress();
    }
}
