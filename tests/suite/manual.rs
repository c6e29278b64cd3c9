//! The README and the guides work as they are written, and every link leads somewhere. `CONTRIBUTING.md` has the rules.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use crate::support::{Run, Scratch, main_class, repository};

/// The same as `REPEATABLE`, in a file that each check in its folder reads.
const PROJECT_FILE: &str = "search.jobs = 1\nsearch.class = dfs\nreport.shrink_time = 1m\n";

/// These need further tools.
const JUNIT_GUIDE: &str = "docs/guides/junit.md";
const PROVING_GUIDE: &str = "docs/guides/proving.md";

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(repository(folder)).sort_by_file_name().into_iter();
    entries
        .filter_entry(|entry| entry.file_name() != "target")
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file())
}

fn pages() -> Vec<PathBuf> {
    let docs = files_in("docs").filter(|file| file.extension().is_some_and(|extension| extension == "md"));
    ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(repository).into_iter().chain(docs).collect()
}

#[derive(Default)]
struct Page {
    links: Vec<String>,
    anchors: Vec<String>,
    blocks: Vec<Block>,
}

struct Block {
    language: String,
    text: String,
    /// The paragraph before it, with its code between backquotes.
    introduction: String,
}

fn read(file: &Path) -> Page {
    let (markdown, mut page) = (fs::read_to_string(file).unwrap(), Page::default());
    let (mut text, mut introduction, mut language) = (String::new(), String::new(), String::new());
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                page.links.push(dest_url.into())
            }
            Event::Start(Tag::Heading { .. } | Tag::Paragraph) => text.clear(),
            Event::Start(Tag::CodeBlock(kind)) => {
                language = if let CodeBlockKind::Fenced(name) = kind { name.into() } else { String::new() };
                introduction = std::mem::take(&mut text);
            }
            Event::Text(part) => text += &part,
            Event::Code(part) => text += &format!("`{part}`"),
            Event::SoftBreak => text.push(' '),
            Event::End(TagEnd::Heading(_)) => {
                let kept = text.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
                page.anchors.push(kept.collect::<String>().to_lowercase().replace(' ', "-"));
            }
            Event::End(TagEnd::CodeBlock) => {
                let [language, text, introduction] =
                    [&mut language, &mut text, &mut introduction].map(std::mem::take);
                page.blocks.push(Block { language, text, introduction });
            }
            _ => {}
        }
    }
    page
}

#[test]
fn every_link_leads_somewhere_and_the_index_has_every_page() {
    let mut broken = Vec::new();
    for file in pages() {
        for link in read(&file).links.iter().filter(|link| !link.contains("://")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { file.clone() } else { file.with_file_name(path) };
            if !target.exists()
                || !anchor.is_empty() && !read(&target).anchors.iter().any(|found| found == anchor)
            {
                broken.push(format!("{}: {link}", file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");

    let index = repository("docs/README.md");
    let listed: Vec<_> =
        read(&index).links.iter().map(|link| index.with_file_name(link)).chain([index.clone()]).collect();
    let unlisted: Vec<_> = pages()
        .into_iter()
        .filter(|page| page.starts_with(repository("docs")) && !listed.contains(page))
        .collect();
    assert!(unlisted.is_empty(), "the index lacks {unlisted:#?}");
}

/// Writes the file that a block is, or the class that it replaces.
fn save(scratch: &Scratch, Block { text, introduction, .. }: &Block) {
    let names: Vec<_> = introduction.split('`').skip(1).step_by(2).collect();
    match names[..] {
        [.., class, file] if introduction.ends_with("` by this:") => {
            let old = scratch.read(file);
            scratch.write(file, old[..old.rfind(&format!("class {class} ")).unwrap()].to_owned() + text);
        }
        [.., file] if introduction.ends_with("`:") && introduction.to_lowercase().contains("save") => {
            drop(scratch.write(file, text))
        }
        _ => {}
    }
}

fn run(scratch: &Scratch, session: &str) {
    let squeezed = |text: &str| text.split(|c: char| c.is_whitespace() || c == '│').collect::<String>();
    for exchange in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let words = shlex::split(command).unwrap();
        assert_eq!(words[0], "interleaf", "a console block has only interleaf's commands");
        let run = Run::of(scratch.command().args(&words[1..]));
        assert!([0, 1, 3].contains(&run.status) || expected.contains("bad input"), "{command} gave {run}");
        let output = squeezed(&run.stdout);
        expected.lines().filter(|line| line.trim() != "…").fold(&output[..], |rest, line| {
            rest.split_once(&squeezed(line))
                .unwrap_or_else(|| panic!("{command} should print\n{line}\nbut gave {run}"))
                .1
        });
    }
}

fn run_examples(file: &Path) {
    let scratch = Scratch::with(&[("jpf.properties", PROJECT_FILE)]);
    for example in ["jpf-configs", "java-fixtures"].into_iter().flat_map(files_in) {
        scratch.write(
            example.strip_prefix(repository("")).unwrap().to_str().unwrap(),
            fs::read(&example).unwrap(),
        );
    }
    for block in read(file).blocks {
        if block.language == "console" {
            run(&scratch, &block.text);
        } else {
            let is_command = |line: &&str| line.trim_start_matches(['$', ' ']).starts_with("interleaf ");
            assert_eq!(
                block.text.lines().find(is_command),
                None,
                "nothing runs this line of {}",
                file.display()
            );
            save(&scratch, &block);
        }
    }
}

#[test]
fn the_examples_of_the_readme_and_the_guides_run() {
    let pages = files_in("docs/guides").chain([repository("README.md")]);
    pages
        .filter(|page| !page.ends_with(JUNIT_GUIDE) && !page.ends_with(PROVING_GUIDE))
        .for_each(|page| run_examples(&page));
}

/// The README's table names files that stand for the reader's own.
#[test]
fn the_commands_in_the_readmes_table_run() {
    let text = |file: &str| fs::read_to_string(repository(file)).unwrap();
    let scratch = Scratch::with(&[
        ("Main.java", &main_class("Thread other = new Thread(() -> {}); other.start(); other.join();")),
        (
            "Lock.java",
            "class Lock { static boolean leftInside; public static void main(String[] a) { leftInside = true; } }",
        ),
        ("Counter.java", "class Counter { private int n; public int next() { return ++n; } }"),
        ("app.jpf", "target = Main"),
        ("checks/app.jpf", "target = Main"),
        ("checks/Main.java", &main_class("")),
        ("Harness.java", "class Harness { public static void main(String[] a) { assert Answer.right; } }"),
        ("submissions/ada/Answer.java", "class Answer { static boolean right = true; }"),
    ]);
    let (readme, with_tools) = (text("README.md"), text(JUNIT_GUIDE) + &text(PROVING_GUIDE));
    let commands: Vec<_> = readme.split('`').filter(|code| code.starts_with("interleaf ")).collect();
    assert!(commands.len() >= 10);
    for command in
        commands.into_iter().map(|command| format!("$ {command}\n")).filter(|line| !with_tools.contains(line))
    {
        run(&scratch, &command);
    }
}

#[test]
#[ignore = "needs Maven"]
fn with_maven_the_examples_of_the_junit_guide_run() {
    run_examples(&repository(JUNIT_GUIDE));
}

#[test]
#[ignore = "needs z3"]
fn with_z3_the_examples_of_the_proving_guide_run() {
    run_examples(&repository(PROVING_GUIDE));
}
