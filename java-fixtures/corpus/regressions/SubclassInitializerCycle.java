// expect: deadlock
// java: 11
// A class with no initialiser of its own still takes its turn, so it can deadlock with its superclass's.

public class SubclassInitializerCycle {
    static class Shape {
        static Shape unit = new Square();
    }

    static class Polygon extends Shape {}

    static class Square extends Polygon {}

    public static void main(String[] args) {
        new Thread(() -> new Polygon()).start();
        assert Shape.unit != null;
    }
}
