// java: 11
// Properties, logging, services, redirected streams, and the way a program ends.

import java.io.*;
import java.util.*;
import java.util.logging.*;

public class Surroundings {
    public static class Words extends ListResourceBundle {
        @Override protected Object[][] getContents() { return new Object[][] {{"hello", "Hello, {0}"}}; }
    }

    public static void main(String[] args) throws Exception {
        Show.all(System.getProperty("java.version"), System.getProperty("java.specification.version"), Runtime.version().feature(), File.separator);
        Show.all(System.getProperty("missing", "fallback"), System.setProperty("limit", "12"), Integer.getInteger("limit"), System.clearProperty("limit"));
        Show.all(System.getenv("PATH"), System.getenv().containsKey("no such"), Locale.getDefault(), new File("").getAbsolutePath());
        Show.all(ResourceBundle.getBundle("Surroundings$Words").getString("hello"), ServiceLoader.load(Runnable.class).findFirst());
        Show.attempts(() -> ResourceBundle.getBundle("Missing"), () -> new java.awt.Color(1, 2, 3).getRGB(), java.net.InetAddress::getLoopbackAddress);

        PrintStream err = System.err;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setErr(new PrintStream(captured, true));
        Logger logger = Logger.getLogger("shop.cart");
        logger.log(Level.WARNING, "{0} left", 3);
        logger.fine("not shown");
        System.getLogger("system").log(System.Logger.Level.INFO, "through the facade");
        new IllegalStateException("outer", new IOException("inner")).printStackTrace();
        System.setErr(err);
        Show.all(captured.toString().replaceAll("(?m)^\\w{3} \\d\\d, \\d{4} [\\d:]+ [AP]M", "<time>").lines().toArray());
        Show.all(logger.getParent().getLevel(), logger == Logger.getLogger("shop.cart"));
        System.setIn(new ByteArrayInputStream("typed".getBytes()));
        Show.all(new BufferedReader(new InputStreamReader(System.in)).readLine());

        Thread removed = new Thread(() -> Show.all("removed"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Show.all("hook")));
        Runtime.getRuntime().addShutdownHook(removed);
        Show.all(Runtime.getRuntime().removeShutdownHook(removed), Thread.currentThread().getId());
        Object nameless = new Object() {
            @Override public String toString() { return null; }
        };
        Show.attempts(() -> { System.out.print(nameless); return 0; }, () -> { new java.security.SecureRandom().reseed(); return 0; });
        try {
            System.exit(0);
        } finally {
            Show.all("never");
        }
    }
}
