//! One self-contained page. All but the stepper reads and prints without scripts.

mod stepper;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::excerpt::output_excerpt;
use super::text::{printable, printable_lines};
use super::{Block, Report, Score, Verdict};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const SCRIPT: &str = concat!(include_str!("panels.js"), include_str!("page.js"));

pub(crate) fn html_page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { (body) script { (PreEscaped(SCRIPT)) } }
        }
    };
    page.into_string()
}

impl Report {
    pub fn to_html(&self) -> String {
        let (call, (class, verdict)) = (printable(&self.subject.call()), self.badge());
        let body = html! {
            header { span.verdict.(class) { (verdict) } h1 { (call) } }
            @for origin in self.subject.origins() { div.faint { (printable(&origin)) } }
            (self.html_body())
            details { summary { "Configuration" } (block(&self.configuration_table())) }
            footer {
                "interleaf " (env!("CARGO_PKG_VERSION")) ", JDK " (printable(&self.subject.jdk)) ", "
                (self.started.format("%Y-%m-%d %H:%M:%S %:z"))
            }
        };
        html_page(&format!("{verdict}: {call}"), body)
    }

    /// The errors and the closing sections. A page may hold those of several reports.
    pub(crate) fn html_body(&self) -> Markup {
        html! {
            div.report {
                @for (error, number) in self.errors.iter().zip(1..) { (stepper::counterexample(error, number)) }
                @for (title, blocks) in self.closing_sections() {
                    section { h2 { (printable(&title)) } @for item in &blocks { (block(item)) } }
                }
                script type="application/json" { (self.stepper_data()) }
            }
        }
    }

    /// A class of the style sheet, and the verdict in a word or two.
    fn badge(&self) -> (&'static str, &'static str) {
        match self.verdict {
            Verdict::Verified => ("verified", "Verified"),
            Verdict::Violated => ("violated", "Violation"),
            Verdict::Mutants(Score { survived: 1.., .. }) => ("violated", "Mutants survived"),
            Verdict::Mutants(Score { undecided: 1.., .. }) => ("undecided", "Mutants undecided"),
            Verdict::Mutants(_) => ("verified", "Mutants caught"),
            Verdict::BadInput(_) => ("undecided", "Bad input"),
            Verdict::Incomplete(_) => ("undecided", "Incomplete"),
            Verdict::Unsupported(_) => ("undecided", "Not supported"),
        }
    }

    fn closing_sections(&self) -> Vec<(String, Vec<Block>)> {
        let statistics = self.statistics_rows().into_iter().map(|(label, value)| vec![label.into(), value]);
        let output = if self.errors.is_empty() { output_excerpt(&self.output) } else { String::new() };
        let has_run = !matches!(self.verdict, Verdict::BadInput(_));
        let before = [
            ("results", Block::Verbatim(self.results().join("\n"))),
            ("warnings", Block::List(self.warnings.clone())),
            ("properties", self.properties_table()),
            ("search constraints", Block::List(self.constraints.clone())),
            ("output", Block::Verbatim(output)),
        ];
        let after = [
            ("assumptions", Block::List(self.assumptions.clone())),
            (
                "statistics",
                Block::Table { columns: Vec::new(), rows: statistics.filter(|_| has_run).collect() },
            ),
        ];
        let filled =
            |(title, block): (&str, Block)| (!block.is_empty()).then(|| (title.to_owned(), vec![block]));
        let further = self.sections.iter().map(|section| (section.title.clone(), section.blocks.clone()));
        before
            .into_iter()
            .filter_map(filled)
            .chain(further)
            .chain(after.into_iter().filter_map(filled))
            .collect()
    }

    fn configuration_table(&self) -> Block {
        let rows = self.subject.configuration.iter().map(|(key, value)| vec![key.clone(), value.clone()]);
        Block::Table { columns: Vec::new(), rows: rows.collect() }
    }

    fn stepper_data(&self) -> Markup {
        let traces: Vec<_> = self.errors.iter().map(|error| &error.trace).collect();
        let data = serde_json::to_string(&(traces, &self.sources)).expect("every key is a string");
        // Only a `<` can end a script element early, and in JSON it occurs only inside strings.
        PreEscaped(data.replace('<', "\\u003c"))
    }
}

fn block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Paragraph(text) => p { (printable(text)) },
            Block::Verbatim(text) => pre { (printable_lines(text)) },
            Block::List(items) => ul { @for item in items { li { (printable(item)) } } },
            Block::Table { columns, rows } => table.plain.unheaded[columns.is_empty()] {
                @if !columns.is_empty() { tr { @for column in columns { th { (printable(column)) } } } }
                @for row in rows { tr { @for cell in row { td { (printable(cell)) } } } }
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::report::samples;

    #[test]
    fn the_programs_text_stays_text() {
        let page = samples::awkward().to_html();
        assert_eq!(page.matches("</script>").count(), 2);
        assert!(!page.contains("<b ") && !page.contains('\x1b'));
        assert!(page.contains("&lt;/script&gt;&lt;b a=&quot;"));
    }
}
