//! A trace as a column for each thread, with the source at the right.
//!
//! A row belongs to one thread, so its text may run over the lanes to its right. That lets the lanes
//! move closer as threads get many. When even their names no longer fit, one column names the thread.

use std::collections::BTreeSet;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::page::Page;
use crate::report::text::{clipped, counted, padding, printable};
use crate::report::{Frame, Trace, TraceStep};

const GAP: usize = 2;
const LONGEST_NAME: usize = 20;
/// The source gives way to the lanes until it is this narrow.
const NARROW_SOURCE: usize = 26;
/// Actions are wrapped rather than given fewer columns than this.
const NARROW_ACTION: usize = 18;
/// Steps shown at each end of one thread's uninterrupted run.
const RUN_MARGIN: usize = 8;
/// Steps shown at the start and the end of a long trace.
const TRACE_MARGINS: (usize, usize) = (30, 90);
const DIM: Style = Style::new().dimmed();
const COLOURS: [AnsiColor; 5] =
    [AnsiColor::Blue, AnsiColor::Green, AnsiColor::Magenta, AnsiColor::Cyan, AnsiColor::Yellow];

pub(super) fn draw(page: &mut Page, trace: &Trace) {
    let shown = shown_steps(trace);
    let layout = Layout::new(trace, &shown, page.width);
    layout.header(page);
    let mut next = 0;
    for &index in &shown {
        if index > next {
            layout.remark(page, &format!("… {} …", counted(index - next, "more step")));
        }
        if trace.cycle_start == Some(index) {
            layout.remark(page, "── from here on, these steps repeat for ever ──");
        }
        layout.step(page, index);
        next = index + 1;
    }
    if let Some(start) = trace.cycle_start.filter(|&start| start < trace.steps.len()) {
        layout.remark(page, &format!("── back to step {} ──", start + 1));
    }
}

/// The indices of the steps that are not folded away.
fn shown_steps(trace: &Trace) -> Vec<usize> {
    let (head, tail) = TRACE_MARGINS;
    let mut near_a_switch = Vec::new();
    let mut start = 0;
    for run in trace.steps.chunk_by(|a, b| a.thread == b.thread) {
        let is_shown = |&offset: &usize| {
            run.len() <= 2 * RUN_MARGIN + 1 || offset < RUN_MARGIN || offset + RUN_MARGIN >= run.len()
        };
        near_a_switch.extend((0..run.len()).filter(is_shown).map(|offset| start + offset));
        start += run.len();
    }
    if near_a_switch.len() > head + tail + 1 {
        near_a_switch.drain(head..near_a_switch.len() - tail);
    }
    let essential = (0..trace.steps.len()).filter(|&i| trace.steps[i].marked || trace.cycle_start == Some(i));
    near_a_switch.into_iter().chain(essential).collect::<BTreeSet<_>>().into_iter().collect()
}

struct Layout<'a> {
    trace: &'a Trace,
    names: Vec<String>,
    main_file: Option<&'a str>,
    number_width: usize,
    /// Where each thread's lane begins. `None` if there is no room for lanes.
    offsets: Option<Vec<usize>>,
    lanes_width: usize,
    place_width: usize,
    source_width: usize,
}

impl<'a> Layout<'a> {
    fn new(trace: &'a Trace, shown: &[usize], width: usize) -> Self {
        let steps = || shown.iter().map(|&index| &trace.steps[index]);
        let places = || steps().filter_map(TraceStep::line);
        let main_file = trace.main_file();
        let names: Vec<_> = trace.threads.iter().map(|name| short_name(name, width / 4)).collect();

        let number_width = trace.steps.len().to_string().len() + 1;
        let place_width = widest(places().map(|frame| frame.label(main_file))).min(width / 5);
        let longest_source = widest(places().map(Frame::quotation));
        let mut action_widths = vec![0; names.len()];
        for step in steps() {
            let longest = widest(texts_of(step).into_iter());
            action_widths[step.thread] = longest.max(action_widths[step.thread]);
        }

        let room = width - number_width - place_width - 3 * GAP;
        let for_lanes = room - longest_source.min(NARROW_SOURCE).min(room / 3);
        let comfortable = room.saturating_sub(longest_source).min(for_lanes);
        let offsets = lane_offsets(&names, &action_widths, comfortable, for_lanes);
        let name_column = widest(names.iter().cloned()) + GAP;
        let reach = |thread: usize| match &offsets {
            Some(offsets) => offsets[thread] + action_widths[thread].max(names[thread].width()),
            None => name_column + action_widths[thread],
        };
        let lanes_width = (0..names.len()).map(reach).max().unwrap_or(0).min(for_lanes);
        let source_width = room - lanes_width;
        Self { trace, names, main_file, number_width, offsets, lanes_width, place_width, source_width }
    }

    fn header(&self, page: &mut Page) {
        page.put(DIM, &padding("", self.number_width + GAP));
        let mut column = 0;
        for (thread, offset) in self.offsets.iter().flatten().enumerate() {
            page.put(DIM, &padding("", offset - column));
            page.put(colour(thread).bold().underline(), &self.names[thread]);
            column = offset + self.names[thread].width();
        }
        if let Some(file) = self.main_file {
            page.put(DIM, &padding("", self.lanes_width + GAP - column));
            page.put(DIM, &clipped(&printable(file), self.place_width + GAP + self.source_width));
        }
        page.end_line();
    }

    fn remark(&self, page: &mut Page, text: &str) {
        page.wrapped(DIM, &padding("", self.number_width + GAP), text);
    }

    fn step(&self, page: &mut Page, index: usize) {
        let step = &self.trace.steps[index];
        let start = match &self.offsets {
            Some(offsets) => offsets[step.thread],
            None => widest(self.names.iter().cloned()) + GAP,
        };
        let options = textwrap::Options::new(self.lanes_width.saturating_sub(start).max(4));
        let options = options.subsequent_indent("  ").word_splitter(textwrap::WordSplitter::NoHyphenation);
        let texts = texts_of(step);
        let style = if step.marked { colour(step.thread).bold() } else { colour(step.thread) };

        for (row, text) in texts.iter().flat_map(|text| textwrap::wrap(text, &options)).enumerate() {
            let is_first = row == 0;
            let number = if is_first { (index + 1).to_string() } else { String::new() };
            page.put(AnsiColor::Red.on_default().bold(), if is_first && step.marked { ">" } else { " " });
            page.put(DIM, &format!("{number:>0$}{1:GAP$}", self.number_width - 1, ""));
            if self.offsets.is_some() {
                page.put(DIM, &self.lifelines(0, start));
            } else {
                let name = if is_first { &self.names[step.thread] } else { "" };
                page.put(colour(step.thread).bold(), &format!("{name}{}", padding(name, start)));
            }
            page.put(style, &text);
            page.put(DIM, &self.lifelines(start + text.width(), self.lanes_width + GAP));
            if let Some(frame) = step.line().filter(|_| is_first) {
                self.source(page, frame);
            }
            page.end_line();
        }
    }

    fn source(&self, page: &mut Page, frame: &Frame) {
        let place = clipped_in_the_middle(&printable(&frame.label(self.main_file)), self.place_width);
        page.put(DIM, &format!("{place}{}", padding(&place, self.place_width + GAP)));
        let source = printable(&frame.quotation());
        page.put(Style::new(), &clipped(&source, self.source_width));
    }

    /// The columns `from..to` of the lanes, with a line down each lane that the row's text leaves free.
    fn lifelines(&self, from: usize, to: usize) -> String {
        let is_lane = |column| self.offsets.iter().flatten().any(|&offset| offset == column);
        (from..to)
            .map(|column| if is_lane(column) && (from == 0 || column > from) { '│' } else { ' ' })
            .collect()
    }
}

/// What happens inside a library stands indented below the call.
fn texts_of(step: &TraceStep) -> Vec<String> {
    let indent = if step.inside { "  " } else { "" };
    step.lines().iter().map(|line| format!("{indent}{}", printable(line))).collect()
}

/// Spreads the lanes as far as `comfortable` columns allow, or else packs them into `most`.
fn lane_offsets(names: &[String], actions: &[usize], comfortable: usize, most: usize) -> Option<Vec<usize>> {
    let with_pitch = |pitch: usize, longest_action: usize, room: usize| {
        let mut offset = 0;
        let place_lane = |(name, &action): (&String, &usize)| {
            let start = offset;
            offset += name.width().max(action.min(pitch)) + GAP;
            (start + name.width().max(action.min(longest_action)) <= room).then_some(start)
        };
        names.iter().zip(actions).map(place_lane).collect::<Option<Vec<_>>>()
    };
    let widest_within =
        |room, least| (least..=room).rev().find_map(|pitch| with_pitch(pitch, usize::MAX, room));
    widest_within(comfortable, 10)
        .or_else(|| widest_within(most, 0))
        .or_else(|| with_pitch(0, NARROW_ACTION, most))
}

fn short_name(name: &str, room: usize) -> String {
    clipped_in_the_middle(&printable(name), room.min(LONGEST_NAME))
}

/// Keeps the end, which holds a line's number and tells a pool's threads apart.
fn clipped_in_the_middle(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let end = text.char_indices().map(|(at, _)| &text[at..]).find(|end| end.width() <= width / 2);
    let end = end.unwrap_or_default();
    clipped(text, width - end.width()) + end
}

fn widest(texts: impl Iterator<Item = String>) -> usize {
    texts.map(|text| printable(&text).width()).max().unwrap_or(0)
}

fn colour(thread: usize) -> Style {
    COLOURS[thread % COLOURS.len()].on_default()
}
