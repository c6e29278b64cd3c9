// java: 21
// Switches on types, constants and records.

import java.util.*;

public class Patterns {
    sealed interface Coin permits Side, Edge {}

    enum Side implements Coin { HEADS, TAILS {} }

    record Edge(Object depth) implements Coin {}

    static String name(Coin coin) {
        return switch (coin) {
            case Side.HEADS -> "heads";
            case Side.TAILS -> "tails";
            case Edge(Integer depth) when depth > 9 -> "deep";
            case Edge(int[] depths) -> "many " + depths.length;
            case Edge(Object other) -> "edge " + other;
            case null -> "lost";
        };
    }

    public static void main(String[] args) {
        for (Coin coin : Arrays.asList(Side.HEADS, Side.TAILS, new Edge(10), new Edge(1), new Edge(new int[2]), new Edge(null), null)) {
            Show.all(name(coin));
        }
        for (Side side : Side.values()) {
            Show.all((Object) switch (side) { case TAILS -> 1; case Side any when any.ordinal() > 0 -> 2; case Side any -> 3; });
        }
        for (Character letter : List.of('a', 'b', 'Z')) {
            Show.all((Object) switch (letter) { case 'a' -> 1; case Character c when c > 'a' -> 2; default -> 3; });
        }
        for (String text : List.of("", "yes", "other")) {
            Show.all((Object) switch (text) { case "yes" -> 1; case String s when s.isEmpty() -> 2; default -> 3; });
        }
    }
}
