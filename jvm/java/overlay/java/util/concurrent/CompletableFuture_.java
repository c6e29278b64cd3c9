package overlay.java.util.concurrent;

import overlay.Added;

public class CompletableFuture_ {
    /** A stage that is made from several has taken its failure over. */
    @Added private boolean isExcused$;
}
