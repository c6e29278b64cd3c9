import gov.nasa.jpf.vm.Verify;

/** The vending machine of the textbooks: four states, and a choice of drink. */
public class Vending {
    enum S {
        pay,
        select,
        soda,
        beer
    }

    static S state = S.pay;

    static void insertCoin() {
        state = S.select;
    }

    static void tau() {
        state = Verify.getBoolean() ? S.soda : S.beer;
    }

    static void getSoda() {
        state = S.pay;
    }

    static void getBeer() {
        state = S.pay;
    }

    public static void main(String[] a) {
        while (true) {
            switch (state) {
                case pay:
                    insertCoin();
                    break;
                case select:
                    tau();
                    break;
                case soda:
                    getSoda();
                    break;
                case beer:
                    getBeer();
                    break;
            }
        }
    }
}
