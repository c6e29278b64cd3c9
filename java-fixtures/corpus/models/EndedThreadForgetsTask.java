// expect: exception
// java: 11
// jdk: 11 17
// A thread drops its task as it ends, so a later run does nothing.
public class EndedThreadForgetsTask {
    static int runs;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> runs++);
        worker.start();
        worker.join();
        worker.run();
        assert runs == 2;
    }
}
