/** Two customers want the last seat. The "broken" booking unlocks between its check and its commit. */
public class SeatReservation {
    private int sold;

    synchronized boolean check() {
        return sold == 0;
    }

    synchronized void commit() {
        sold++;
    }

    void checkThenCommit() {
        if (check()) {
            commit();
        }
    }

    synchronized void reserve() {
        checkThenCommit();
    }

    public static void main(String[] args) throws InterruptedException {
        SeatReservation seat = new SeatReservation();
        Threads.Body book = Threads.isBroken(args) ? seat::checkThenCommit : seat::reserve;
        Threads.runAll(Threads.named("alice", book), Threads.named("bob", book));
        assert seat.sold == 1 : "the seat was sold " + seat.sold + " times";
    }
}
