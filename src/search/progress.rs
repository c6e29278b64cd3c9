//! The line that shows on a terminal how a long search is getting on.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use interleaf_scheduler::Statistics;

const DELAY: Duration = Duration::from_secs(1);
const PERIOD: Duration = Duration::from_millis(250);

/// Erases its line when it is dropped.
pub struct ProgressLine {
    shown: Mutex<(Statistics, usize)>,
}

impl ProgressLine {
    /// None unless standard error is a terminal.
    pub fn on_terminal() -> Option<Self> {
        io::stderr().is_terminal().then(|| Self { shown: Mutex::default() })
    }

    pub fn show(&self, now: &Statistics) {
        self.draw(now, |before| describe(before, now));
    }

    /// For work that is not one search. `text` is ASCII.
    pub fn show_text(&self, elapsed: Duration, text: String) {
        self.draw(&Statistics { elapsed, ..Statistics::default() }, |_| text);
    }

    fn draw(&self, now: &Statistics, text: impl FnOnce(&Statistics) -> String) {
        let Ok(mut shown) = self.shown.lock() else { return };
        let (before, width) = &*shown;
        if now.elapsed < DELAY || now.elapsed < before.elapsed + PERIOD {
            return;
        }
        let mut line = text(before);
        // A line that wraps cannot be overwritten.
        if let Some((columns, _)) = terminal_size::terminal_size_of(io::stderr()) {
            line.truncate(usize::from(columns.0).saturating_sub(1));
        }
        let _ = write!(io::stderr(), "\r{line:width$}");
        *shown = (now.clone(), line.len());
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if let Ok(&mut (_, width @ 1..)) = self.shown.get_mut() {
            let _ = write!(io::stderr(), "\r{:width$}\r", "");
        }
    }
}

fn describe(before: &Statistics, now: &Statistics) -> String {
    let (unit, count, earlier) = match now.rounds {
        0 => ("executions", now.executions, before.executions),
        round if round == before.rounds => ("states", now.new_states, before.new_states),
        _ => ("states", now.new_states, 0),
    };
    let rate = count.saturating_sub(earlier) as f64 / (now.elapsed - before.elapsed).as_secs_f64();
    let seconds = now.elapsed.as_secs();
    format!(
        "{} {unit}, {}/s, depth {}, {} MiB, {}:{:02}",
        rounded(count as f64),
        rounded(rate),
        rounded(now.max_depth as f64),
        now.memory >> 20,
        seconds / 60,
        seconds % 60
    )
}

fn rounded(number: f64) -> String {
    match [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(scale, _)| number >= scale) {
        Some((scale, suffix)) => format!("{:.1}{suffix}", number / scale),
        None => format!("{number:.0}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_that_since_the_last_line() {
        let at = |seconds, new_states| Statistics {
            elapsed: Duration::from_secs(seconds),
            new_states,
            rounds: 3,
            max_depth: 870,
            memory: 410 << 20,
            ..Statistics::default()
        };
        let line = describe(&at(63, 2_000_000), &at(65, 3_500_000));
        assert_eq!(line, "3.5M states, 750.0k/s, depth 870, 410 MiB, 1:05");
    }
}
