//! Fills in the templates of statements.

use fastrand::Rng;

/// Replaces each `$[a|b]` by one of its options, and each mark by what `number` gives for it.
pub fn fill(rng: &mut Rng, template: &str, mut number: impl FnMut(&mut Rng, &str) -> usize) -> String {
    let mut text = template.to_owned();
    while let Some(place) = text.find(['#', '@']) {
        let value = number(rng, &text[place..=place]);
        text.replace_range(place..=place, &value.to_string());
    }
    while let Some((before, rest)) = text.rsplit_once("$[") {
        let mut depth = 0;
        let is_end = |letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            depth < 0
        };
        let (options, after) = rest.split_once(is_end).unwrap();
        text = format!("{before}{}{after}", rng.choice(Vec::from_iter(options.split('|'))).unwrap());
    }
    text
}
