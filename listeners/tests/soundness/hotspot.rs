//! Whatever a real JVM is seen to do, the default search must find. This judge shares no code with the machine,
//! so it also catches what the reference search gets wrong. It cannot tell that we find too much.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use interleaf_jvm::Settings;

use crate::batch::{Batch, tool};
use crate::campaign::{self, Judge, Verdict, number};
use crate::explore::Behaviour;
use crate::generate::features::{self, Feature};
use crate::generate::{Generated, Purpose};
use crate::reference::{open_reference, search, search_by_default};

/// Before this release, a new thread may get the permit that an ended one has left, even in an earlier run.
const FRESH_PERMIT_RELEASE: u32 = 17;

struct HotSpot {
    /// Of each program.
    runs: u64,
}

impl Judge for HotSpot {
    const NAME: &str = "hotspot";
    const PURPOSE: Purpose = Purpose::HotSpot;

    fn helpers(&self) -> Vec<PathBuf> {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/soundness/runner");
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect()
    }

    fn features(&self) -> Vec<&'static Feature> {
        let has_stale_permits = release() < FRESH_PERMIT_RELEASE;
        features::all()
            .filter(|&feature| feature.suits_hotspot && !(has_stale_permits && *feature == features::PARK))
            .collect()
    }

    fn prepare(&self, batch: &Batch) -> impl Fn(&Generated) -> Verdict {
        let (default, reference) = (batch.open(Settings::default()), open_reference(batch));
        let observed = self.observe(batch);
        move |generated| {
            let (found, seen) = (search_by_default(&default, &generated.name), &observed[&generated.name]);
            if found.behaviour.covers(seen) {
                return Verdict::Agrees;
            } else if !found.is_complete {
                return Verdict::TooLarge;
            }
            let second = search(&reference, &generated.name);
            let opinion = match (second.behaviour.covers(seen), second.is_complete) {
                (true, _) => "has all that HotSpot showed",
                (false, true) => "also lacks something that HotSpot showed",
                (false, false) => "is too large",
            };
            let contrast = seen.contrast("HotSpot", &found.behaviour, "default");
            Verdict::Disagrees(format!("{contrast}The reference search {opinion}.\n"))
        }
    }
}

impl HotSpot {
    /// A JVM gives up once a program has spoilt it, and the next takes the programs that are left.
    fn observe(&self, batch: &Batch) -> BTreeMap<String, Behaviour> {
        let mut observed = BTreeMap::<_, Behaviour>::new();
        while observed.len() < batch.programs.len() {
            let left = &batch.programs[observed.len()..];
            for line in self.run(batch, left).lines() {
                let [class, kind, text] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                    panic!("{line}")
                };
                let behaviour = observed.entry(class.into()).or_default();
                match kind {
                    "outcome" => behaviour.outcomes.extend([text.into()]),
                    "violation" => behaviour.violations.extend([text.into()]),
                    "spins" => println!("{class} spun without end on HotSpot, at {text}"),
                    _ => panic!("{line}"),
                }
            }
            assert!(observed.contains_key(&left[0].name), "the runner says nothing of {}", left[0].name);
        }
        observed
    }

    fn run(&self, batch: &Batch, programs: &[Generated]) -> String {
        let output = tool("java")
            .current_dir(batch.folder())
            .args(["-XX:ActiveProcessorCount=2", "-Djava.util.concurrent.ForkJoinPool.common.parallelism=2"])
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-ea", "-cp", ".", "Runner"])
            .arg(self.runs.to_string())
            .args(programs.iter().map(|program| &program.name))
            .stderr(Stdio::inherit())
            .output()
            .unwrap();
        assert!(output.status.success(), "the runner failed");
        String::from_utf8(output.stdout).unwrap()
    }
}

fn release() -> u32 {
    let version = String::from_utf8(tool("javac").arg("-version").output().unwrap().stdout).unwrap();
    version.split(|c: char| !c.is_ascii_digit()).find_map(|number| number.parse().ok()).unwrap()
}

#[test]
fn the_default_search_finds_what_hotspot_does() {
    campaign::run(&HotSpot { runs: number("RUNS", 100) }, 0..40);
}
