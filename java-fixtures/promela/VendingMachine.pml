/* pan: -a -f */
#define PRICE 2
byte coins, drinks;

active proctype machine() {
    do
    :: coins < PRICE -> coins++
    :: coins == PRICE && drinks == 0 -> drinks++; coins = 0
    :: true -> coins = 0
    :: true -> drinks = 0
    od
}

ltl { (drinks == 0) W (coins > 0) }
