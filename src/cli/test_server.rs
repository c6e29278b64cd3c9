//! Checks one JUnit test after another for `@InterleafTest`. `interleaf.host.Server` has the other end.
//!
//! A request is a line of percent-encoded words: the test's id, class and method, and then words of `interleaf test`.
//! The answer is a properties file and an empty line. Closing standard input ends the server, and any check.

use std::io::{self, BufRead, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;

use interleaf_scheduler::Fault;
use percent_encoding::percent_decode_str;

use super::interrupt;
use super::test::configure;
use crate::config::keys;
use crate::locate::Located;
use crate::locate::build_tool::Build;
use crate::locate::test_classes::TestClasses;
use crate::report::{Appearance, Console, Publisher, test_result};
use crate::testing::{Checked, Test, Tester};

/// The one argument that makes the binary such a server.
pub(super) const ARGUMENT: &str = "--test-server";

pub(super) fn serve() -> Result<(), Fault> {
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lock().lines().map_while(Result::ok).for_each(|line| drop(sender.send(line)));
        interrupt::flag().store(true, Relaxed);
    });
    let mut server = Server { tester: Tester::new(interrupt::flag()), last: None };
    for line in requests {
        let words: Vec<_> =
            line.split(' ').map(|word| percent_decode_str(word).decode_utf8_lossy().into_owned()).collect();
        let [id, class, name, options @ ..] = &words[..] else {
            return Err(Fault::BadInput(format!("{ARGUMENT} is for interleaf's own use")));
        };
        let test = Test {
            id: id.clone(),
            name: name.clone(),
            is_group: false,
            options: options.into(),
            ..Test::whole(class)
        };
        let Checked { report, judgement } =
            server.check(&test).unwrap_or_else(|fault| Checked::refused(&test, fault));
        let (status, text) = (judgement.outcome.status().to_string(), Console::default().render(&report));
        let more = [
            ("status", &status[..]),
            ("outcome", judgement.outcome.label()),
            ("remark", &judgement.remark),
            ("report", &text),
        ];
        // If the JVM has gone, nobody wants the answer.
        let _ = writeln!(io::stdout(), "{}", test_result::render(&report, &more));
    }
    Ok(())
}

struct Server {
    tester: Tester,
    /// The files of the last request, with the values of `classpath`, `sourcepath` and `jdk` that led to them.
    last: Option<([Option<String>; 3], Located)>,
}

impl Server {
    fn check(&mut self, test: &Test) -> Result<Checked, Fault> {
        let mut config = configure(&test.options, &Build::default())?;
        let publisher = Publisher::new(&mut config, Appearance::PLAIN)?;
        let places = [keys::CLASSPATH.name, keys::SOURCEPATH.name, keys::JDK.name]
            .map(|key| config.text(key).map(str::to_owned));
        let located = match self.last.take().filter(|(known, _)| *known == places) {
            Some((_, located)) => located,
            None => TestClasses::new(&config)?.located()?,
        };
        let checked = self.tester.check(config, &self.last.insert((places, located)).1, test, &());
        publisher.write_files(&checked.report).and(Ok(checked))
    }
}
