//! One error on the page: its sentences, and the frame that the script fills to step through its trace.

use maud::{Markup, html};

use crate::report::excerpt::{details_excerpt, output_excerpt};
use crate::report::text::{counted, printable, printable_lines};
use crate::report::trace::MOST_LINES;
use crate::report::{Counterexample, Trace, TraceStep};

/// The characters that the headings before the last share on a small desktop. If they need more, each step names its
/// own thread instead.
const ROOM_FOR_HEADINGS: usize = 33;

/// Errors are numbered from 1.
pub fn counterexample(error: &Counterexample, number: usize) -> Markup {
    html! {
        article {
            p.summary { (printable(if error.summary.is_empty() { &error.property } else { &error.summary })) }
            @if let Some(explanation) = &error.explanation {
                ul.explanation {
                    @for (sentence, place) in explanation.sentences() {
                        li {
                            (printable(&sentence))
                            @if let Some(frame) = place { " " span.place { "at " (printable(&frame.position())) } }
                        }
                    }
                }
            }
            @for note in &error.notes { p.note { (with_links(&printable(note), number, error.trace.steps.len())) } }
            @if !error.trace.steps.is_empty() { (stepper(&error.trace, number)) }
            details open[error.summary.is_empty()] {
                summary { (printable(&error.property)) }
                pre { (printable_lines(&details_excerpt(&error.details))) }
            }
            @if !error.output.is_empty() {
                details { summary { "Output of this execution" } pre { (printable_lines(&output_excerpt(&error.output))) } }
            }
        }
    }
}

/// What follows the `#` in a step's address. The script keeps to the same form.
fn anchor(error: usize, step: usize) -> String {
    if error == 1 { format!("step-{step}") } else { format!("error-{error}-step-{step}") }
}

/// Makes a link of each "step 7".
fn with_links(note: &str, error: usize, steps: usize) -> Markup {
    let mut parts = note.split("step ");
    html! {
        (parts.next().unwrap_or_default())
        @for part in parts {
            @let (digits, rest) = part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
            @if let Some(step) = digits.parse().ok().filter(|step| (1..=steps).contains(step)) {
                a data-step=(step) href={ "#" (anchor(error, step)) } { "step " (step) } (rest)
            } @else {
                "step " (part)
            }
        }
    }
}

fn stepper(trace: &Trace, error: usize) -> Markup {
    let switches = trace.steps.windows(2).filter(|pair| pair[0].thread != pair[1].thread).count();
    let (_, before_last) = trace.threads.split_last().expect("a step has a thread");
    let is_crowded =
        before_last.iter().any(|name| (name.chars().count() + 1) * before_last.len() > ROOM_FOR_HEADINGS);
    let panel = |class: &str, title: &str| html! { div.panel.(class) { h3 { (title) } div.scroller tabindex="0" {} } };
    html! {
        div.stepper {
            div.controls hidden {
                button.back title="Left arrow" { "← Back" }
                button.forward title="Right arrow" { "Forward →" }
                input type="range" min="1" max=(trace.steps.len()) aria-label="Step";
                output {}
            }
            div.panel.lanes.crowded[is_crowded] style={ "--lanes:" (trace.threads.len()) } {
                h3 { (counted(trace.steps.len(), "step")) ", " (switches) @if switches == 1 { " thread switch" } @else { " thread switches" } }
                div.scroller { (lanes(trace, error)) }
            }
            div.panel.source hidden { h3 {} div.scroller tabindex="0" {} }
            div.state hidden {
                (panel("threads", "Threads, with their stacks and local variables"))
                (panel("calls", "Calls"))
                div.values { (panel("fields", "Fields")) (panel("locks", "Locks")) }
            }
        }
    }
}

fn lanes(trace: &Trace, error: usize) -> Markup {
    let main_file = trace.main_file();
    html! {
        div.headings { div {} div {
            @for (thread, name) in trace.threads.iter().enumerate() { span.thread style=(hue(thread)) { (printable(name)) } }
        } }
        @for (index, step) in trace.steps.iter().enumerate() {
            @if trace.cycle_start == Some(index) { div.cycle { "From here on, these steps repeat for ever" } }
            div.step.marked[step.marked].inside[step.inside] id=(anchor(error, index + 1)) style=(hue(step.thread)) {
                div.number { (index + 1) }
                div.lane { div.actions { div.thread { (printable(&trace.threads[step.thread])) } (actions(step)) } }
                div.place { @if let Some(frame) = step.line() { (printable(&frame.label(main_file))) } }
            }
        }
    }
}

fn actions(step: &TraceStep) -> Markup {
    let lines = step.all_lines();
    let list = |lines: &[String]| html! { @for line in lines { div { (printable(line)) } } };
    if lines.len() <= MOST_LINES {
        return list(&lines);
    }
    let (first, middle, last) = (&lines[..2], &lines[2..lines.len() - 2], &lines[lines.len() - 2..]);
    html! { (list(first)) details { summary { (middle.len()) " more" } (list(middle)) } (list(last)) }
}

/// The style sheet turns a thread's index into its colour and its lane.
fn hue(thread: usize) -> String {
    format!("--thread:{thread}")
}
