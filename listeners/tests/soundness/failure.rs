//! Shrinks a program on which a judge disagrees, and shows it.

use std::fs;
use std::path::Path;

use crate::batch::Batch;
use crate::campaign::{Judge, Verdict, catching_panics, setting};
use crate::generate::Generated;

pub struct Failure {
    pub program: Generated,
    pub account: String,
}

impl Failure {
    /// Drops statements for as long as the judge disagrees, though perhaps for another reason.
    pub fn shrink(self, judge: &impl Judge) -> Self {
        let batch = Batch::compile(self.program.smaller(), &judge.helpers());
        let verdict_on = judge.prepare(&batch);
        let smaller =
            batch.programs.iter().find_map(|program| match catching_panics(|| verdict_on(program)) {
                Verdict::Disagrees(account) => Some(Failure { program: program.clone(), account }),
                Verdict::Agrees | Verdict::TooLarge => None,
            });
        smaller.map_or(self, |smaller| smaller.shrink(judge))
    }

    /// The account comes last, so that the lines keep their numbers.
    pub fn show(&self, judge: &str) {
        let Failure { program, account } = self;
        let text = format!("{}/* {judge}, on {}:\n{account}*/\n", program.source(), program.subject);
        println!("{text}");
        if let Some(folder) = setting("KEEP") {
            let folder = Path::new(&folder).join(judge);
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(format!("{}.java", program.name)), text).unwrap();
        }
    }
}
