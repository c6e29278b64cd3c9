package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import interleaf.junit.Expect;
import interleaf.junit.InterleafTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;

class AccountTest {
    private Account account;

    @BeforeEach
    void openAccount() {
        account = new Account();
        account.deposit(Integer.getInteger("opening.balance"));
    }

    @AfterEach
    void neverOverdrawn() {
        assertTrue(account.balance() >= 0);
    }

    @InterleafTest
    void noDepositIsLost() throws InterruptedException {
        together(() -> account.deposit(1), () -> account.deposit(2));
        assertEquals(13, account.balance());
    }

    @InterleafTest(races = true)
    void onlyOneWithdrawalSucceeds() throws InterruptedException {
        together(() -> account.withdraw(7), () -> account.withdraw(7));
        assertEquals(3, account.balance());
    }

    @Nested
    class WithASecondAccount {
        private final Account other = new Account();

        @BeforeEach
        void fillIt() {
            other.deposit(10);
        }

        @InterleafTest(expect = Expect.DEADLOCK)
        void oppositeTransfersCanDeadlock() throws InterruptedException {
            together(() -> account.transferTo(other, 1), () -> other.transferTo(account, 1));
        }
    }

    private static void together(Runnable one, Runnable another) throws InterruptedException {
        Thread first = new Thread(one, "first");
        Thread second = new Thread(another, "second");
        first.start();
        second.start();
        first.join();
        second.join();
    }
}
