//! The package and classes that a Java source file declares, read without compiling it.

use std::path::{Path, PathBuf};

pub(super) struct Declarations {
    /// Empty for the unnamed package.
    package: String,
    types: Vec<String>,
}

impl Declarations {
    pub fn of(source: &str) -> Self {
        let code = without_comments_and_literals(source);
        let is_separator = |c: char| !c.is_alphanumeric() && !"_$.".contains(c);
        let words: Vec<_> = code.split(is_separator).filter(|word| !word.is_empty()).collect();
        let after = |keywords: &[&str]| -> Vec<_> {
            words
                .windows(2)
                .filter(|pair| keywords.contains(&pair[0]))
                .map(|pair| pair[1].to_owned())
                .collect()
        };
        Self {
            package: after(&["package"]).pop().unwrap_or_default(),
            types: after(&["class", "enum", "interface", "record"]),
        }
    }

    /// Where `file`'s package tree starts, or else the file's own folder.
    pub fn source_root(&self, file: &Path) -> PathBuf {
        let file = dunce::canonicalize(file).unwrap_or_else(|_| file.to_owned());
        let folder = file.with_file_name("");
        let package: PathBuf = self.package.split('.').collect();
        let root = folder.ancestors().nth(package.iter().count()).filter(|_| folder.ends_with(&package));
        root.unwrap_or(&folder).to_owned()
    }

    /// The classes that may be the main one: that of the file's name, then the others in order.
    pub fn candidates(&self, file: &Path) -> Vec<String> {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let prefix = if self.package.is_empty() { String::new() } else { format!("{}.", self.package) };
        [&stem].into_iter().chain(&self.types).map(|name| format!("{prefix}{name}")).collect()
    }
}

fn without_comments_and_literals(source: &str) -> String {
    const SPANS: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut code = String::new();
    let mut rest = source.chars();
    loop {
        let Some((opening, closing)) = SPANS.iter().find(|(opening, _)| rest.as_str().starts_with(opening))
        else {
            let Some(character) = rest.next() else { return code };
            code.push(character);
            continue;
        };
        rest.nth(opening.len() - 1);
        while !rest.as_str().starts_with(closing) {
            match rest.next() {
                None => return code,
                Some('\\') if opening == closing => drop(rest.next()),
                Some(_) => {}
            }
        }
        rest.nth(closing.len() - 1);
        code.push(' ');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_strings_declare_nothing() {
        let source = r#"// package wrong;
            /* class Wrong {} */ package a.b;
            class First { String s = "\" package no; class No"; char c = '"'; Object o = First.class; }
            record Second() {}"#;
        let candidates = Declarations::of(source).candidates(Path::new("demo.java"));
        assert_eq!(candidates, ["a.b.demo", "a.b.First", "a.b.Second"]);
    }
}
