//! Random formulas over `p`, `q` and `r`.

use fastrand::Rng;

/// Half are of the shapes on which fairness most often decides.
pub fn random(rng: &mut Rng, most_operators: usize) -> String {
    match rng.u8(..6) {
        0 => format!("[] <> {}", formula(rng, 0)),
        1 => format!("<> {}", formula(rng, 1)),
        2 => format!("[] ({} -> <> {})", formula(rng, 0), formula(rng, 0)),
        _ => {
            let operators = rng.usize(1..=most_operators);
            formula(rng, operators)
        }
    }
}

fn formula(rng: &mut Rng, operators: usize) -> String {
    if operators == 0 {
        return rng.choice(["p", "q", "r", "!p", "(p || q)"]).unwrap().to_owned();
    }
    if rng.bool() {
        let operator = rng.choice(["[]", "<>", "G", "F", "!"]).unwrap();
        return format!("({operator} {})", formula(rng, operators - 1));
    }
    let left = rng.usize(..operators);
    let operator = rng.choice(["U", "W", "R", "&&", "||", "->", "<->"]).unwrap();
    format!("({} {operator} {})", formula(rng, left), formula(rng, operators - 1 - left))
}
