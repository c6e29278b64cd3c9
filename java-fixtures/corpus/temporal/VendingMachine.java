// expect: ok
// java: 11
// options: '+property.ltl=VendingMachine.drinks == 0 W VendingMachine.coins > 0'
// Whatever the customer does, no drink comes out before a coin has gone in.
import gov.nasa.jpf.vm.Verify;

public class VendingMachine {
    static final int PRICE = 2;
    static int coins;
    static int drinks;

    static void insertCoin() {
        if (coins < PRICE) {
            coins++;
        }
    }

    static void pressButton() {
        if (coins == PRICE && drinks == 0) {
            drinks++;
            coins = 0;
        }
    }

    public static void main(String[] args) {
        while (true) {
            switch (Verify.getInt(0, 3)) {
                case 0:
                    insertCoin();
                    break;
                case 1:
                    pressButton();
                    break;
                case 2:
                    coins = 0; // Refund.
                    break;
                default:
                    drinks = 0; // The customer takes the drink.
            }
        }
    }
}
