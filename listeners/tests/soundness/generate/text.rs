//! A program's text, in a form from which statements can be dropped.

use std::collections::HashSet;

const OPEN: char = '«';
const CLOSE: char = '»';

const IMPORTS: &str = "import gov.nasa.jpf.vm.Verify;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
";

/// Marks a statement without which the program is still a fair test.
pub fn optional(statement: &str) -> String {
    format!("{OPEN}{statement}{CLOSE}")
}

/// The members of the program's class, each with its name. Only those that `main` leads to are written out.
#[derive(Clone, Default)]
pub struct Text(Vec<(String, String)>);

impl Text {
    pub fn declare(&mut self, name: &str, code: String) {
        self.0.push((name.into(), code));
    }

    pub fn source(&self, class: &str) -> String {
        let used = self.used_names();
        let members = self.0.iter().filter(|(name, _)| used.contains(name.as_str()));
        let code: String = members.map(|(_, code)| code.replace([OPEN, CLOSE], "") + "\n").collect();
        format!("{IMPORTS}public class {class} {{\n{code}}}\n")
    }

    fn used_names(&self) -> HashSet<&str> {
        let (mut used, mut unread) = (HashSet::from(["main"]), vec!["main"]);
        while let Some(next) = unread.pop() {
            for (_, code) in self.0.iter().filter(|(name, _)| name == next) {
                unread.extend(code.split(|c: char| !c.is_alphanumeric()).filter(|word| used.insert(word)));
            }
        }
        used
    }

    /// Each distinct text that lacks one optional statement, shortest first.
    pub fn smaller(&self) -> Vec<Text> {
        let mut seen = HashSet::from([self.source("")]);
        let mut texts = Vec::new();
        for (member, (_, code)) in self.0.iter().enumerate() {
            let mut starts = Vec::new();
            for (at, mark) in code.match_indices([OPEN, CLOSE]) {
                if mark.starts_with(OPEN) {
                    starts.push(at);
                    continue;
                }
                let mut text = self.clone();
                text.0[member].1.replace_range(starts.pop().unwrap()..at + mark.len(), "");
                if seen.insert(text.source("")) {
                    texts.push(text);
                }
            }
        }
        texts.sort_by_cached_key(|text| text.source("").len());
        texts
    }
}

#[test]
fn dropping_a_statement_drops_what_only_it_used() {
    let mut text = Text::default();
    text.declare("x", "int x;".into());
    text.declare("y", "int y;".into());
    text.declare("main", format!("main: {}", optional(&format!("if (x) {{{}}}", optional("y;")))));
    let bodies: Vec<_> = text.smaller().iter().map(|text| text.source("P").replace(IMPORTS, "")).collect();
    assert_eq!(bodies, ["public class P {\nmain: \n}\n", "public class P {\nint x;\nmain: if (x) {}\n}\n"]);
}
