package com.example;

public class Account {
    private int balance;

    public synchronized void deposit(int amount) {
        balance += amount;
    }

    public synchronized boolean withdraw(int amount) {
        if (balance < amount) {
            return false;
        }
        balance -= amount;
        return true;
    }

    public synchronized int balance() {
        return balance;
    }

    /** Holds this account's lock while it takes the other's, so opposite transfers can deadlock. */
    public synchronized void transferTo(Account other, int amount) {
        if (withdraw(amount)) {
            other.deposit(amount);
        }
    }
}
