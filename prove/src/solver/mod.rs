//! Asks z3, in a process of its own, for values that make some terms true.
//!
//! A question is first put in linear integer arithmetic, which is fast but leaves a few operations open,
//! such as the product of two unknowns. "There are none" is then right. Values count only if they agree
//! with Java on those operations; otherwise the question is put again in bit vectors, which are exact.

mod bits;
mod integers;
mod text;
mod values;

use std::cell::OnceCell;
use std::io;
use std::time::{Duration, Instant};

use easy_smt::{Context, ContextBuilder, SExpr, SExprData};
use interleaf_scheduler::Fault;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Limits;
use crate::term::{Sort, Term, Terms};
use text::{Encoding, Text};
pub use values::Values;

const INSTALL: &str = "prove needs the solver z3 on the PATH. Install it with `apt install z3` (Debian, Ubuntu), \
    `brew install z3` (macOS) or `pip install z3-solver` (any system, Windows too).";

const FIRST_TURN: Duration = Duration::from_millis(150);

enum Answer {
    Found(Values),
    Impossible,
    Unknown,
}

pub struct Solver<'a> {
    context: Context,
    terms: &'a Terms,
    limits: &'a dyn Limits,
    declared: FxHashSet<(Encoding, Term)>,
    impossible: FxHashSet<Term>,
    /// Once an answer has been missed, each later one could be that of another question.
    loss: OnceCell<Fault>,
    /// Shortens the time for questions whose answers only make a report nicer.
    pub patience: Duration,
    pub questions: u64,
}

impl<'a> Solver<'a> {
    pub fn start(terms: &'a Terms, limits: &'a dyn Limits) -> Result<Self, Fault> {
        let context = ContextBuilder::new().with_z3_defaults().build();
        let context = context.map_err(|error| {
            Fault::Unsupported(match error.kind() {
                io::ErrorKind::NotFound => INSTALL.to_owned(),
                _ => format!("z3 does not start: {error}. {INSTALL}"),
            })
        })?;
        let (declared, impossible, loss) = Default::default();
        let mut solver = Solver {
            context,
            terms,
            limits,
            declared,
            impossible,
            loss,
            patience: Duration::MAX,
            questions: 0,
        };
        // Waiting for each command's receipt is slow. An error is still printed, and read as the next answer.
        solver.send(|text| text.of("set-option :print-success false", &[]))?;
        for declaration in integers::declarations(&solver.text(Encoding::Integers)) {
            solver.send(|_| declaration)?;
        }
        Ok(solver)
    }

    pub fn version(&mut self) -> Result<String, Fault> {
        let answer = self.ask(|text| text.of("get-info :version", &[]))?;
        let version = self.context.get_list(answer).and_then(|words| self.context.get_str(*words.get(1)?));
        version.map(str::to_owned).ok_or_else(|| self.unexpected(answer))
    }

    /// The values of `wanted` in some case in which `claim` is true, if there is one.
    pub fn find(&mut self, claim: Term, wanted: &[Term]) -> Result<Option<Values>, Fault> {
        self.take_turns(claim, wanted, true)
    }

    /// Like [`Self::find`], but the case that it finds may be impossible in Java.
    pub fn find_roughly(&mut self, claim: Term, wanted: &[Term]) -> Result<Option<Values>, Fault> {
        self.take_turns(claim, wanted, false)
    }

    /// Either encoding can be stuck on what the other answers at once, so they get ever longer turns.
    fn take_turns(
        &mut self,
        claim: Term,
        wanted: &[Term],
        must_be_real: bool,
    ) -> Result<Option<Values>, Fault> {
        if claim == Term::FALSE || self.impossible.contains(&claim) {
            return Ok(None);
        }
        let (began, time) = (Instant::now(), self.limits.time_left()?.min(self.patience));
        let (mut encodings, mut turn) = (vec![Encoding::Integers, Encoding::Bits], FIRST_TURN);
        while let Some(left) = time.checked_sub(began.elapsed()) {
            self.limits.time_left()?;
            let encoding = encodings[0];
            match self.solve(encoding, claim, wanted, turn.min(left))? {
                Answer::Impossible => {
                    self.impossible.insert(claim);
                    return Ok(None);
                }
                Answer::Found(values) if values.is_real || !must_be_real => {
                    return Ok(Some(values));
                }
                Answer::Found(_) => encodings = vec![Encoding::Bits],
                Answer::Unknown => encodings.rotate_left(1),
            }
            turn = turn.saturating_mul(2);
        }
        self.limits.time_left()?;
        Err(Fault::Limit(
            "z3 gave up on a step. Give it longer with --time-limit, or use simpler arithmetic.".into(),
        ))
    }

    fn solve(
        &mut self,
        encoding: Encoding,
        claim: Term,
        wanted: &[Term],
        time: Duration,
    ) -> Result<Answer, Fault> {
        let milliseconds = time.as_millis().clamp(1, i32::MAX as u128);
        let parts = self.terms.parts([claim].iter().chain(wanted).copied());
        let free: Vec<_> = parts.iter().copied().filter(|&part| self.text(encoding).is_free(part)).collect();
        for &part in &free {
            if self.declared.insert((encoding, part)) {
                let declaration = self.text(encoding).declaration(part);
                self.send(|_| declaration)?;
            }
        }
        let claims =
            self.text(encoding).question(claim, &self.terms.parts(free.iter().copied().chain([claim])));

        self.questions += 1;
        self.send(|text| text.of("push", &[]))?;
        self.send(|text| text.of("assert", &[claims]))?;
        // A limit on the whole solver would also cancel other commands, with an error.
        let answer = self.ask(|text| {
            let tactic = match encoding {
                Encoding::Integers => text.of("then simplify propagate-values solve-eqs smt", &[]),
                Encoding::Bits => text.of("then simplify propagate-values solve-eqs qfufbv", &[]),
            };
            text.of("check-sat-using", &[text.of("try-for", &[tactic, text.context.numeral(milliseconds)])])
        })?;
        let result = match self.context.get_atom(answer) {
            Some("sat") => match Values::from(self.terms, self.choices(encoding, &free)?, &parts) {
                values if values.holds(claim) => Ok(Answer::Found(values)),
                _ => Err(Fault::Unsupported("z3 gave values that do not answer the question".into())),
            },
            Some("unsat") => Ok(Answer::Impossible),
            Some("unknown") => Ok(Answer::Unknown),
            _ => return Err(self.unexpected(answer)),
        };
        self.send(|text| text.of("pop", &[]))?;
        result
    }

    /// The values that the solver has chosen.
    fn choices(&mut self, encoding: Encoding, free: &[Term]) -> Result<FxHashMap<Term, i64>, Fault> {
        let (mut values, mut asked) = (FxHashMap::default(), free.to_vec());
        asked.retain(|&term| !matches!(self.terms.sort(term), Sort::Elements(_)));
        if !asked.is_empty() {
            let text = self.text(encoding);
            let names = self.context.list(asked.iter().map(|&term| text.name(term)).collect());
            let answer = self.ask(|text| text.of("get-value", &[names]))?;
            for (index, &term) in asked.iter().enumerate() {
                let pair = self.context.get_list(answer).and_then(|pairs| pairs.get(index));
                let value = pair.and_then(|&pair| self.number(*self.context.get_list(pair)?.get(1)?));
                values.insert(term, value.ok_or_else(|| self.unexpected(answer))?);
            }
        }
        Ok(values)
    }

    fn number(&self, value: SExpr) -> Option<i64> {
        match self.context.get(value) {
            SExprData::Atom("true") => Some(1),
            SExprData::Atom("false") => Some(0),
            SExprData::Atom(digits) => match digits.strip_prefix("#x") {
                Some(hex) if hex.len() == 8 => Some((u32::from_str_radix(hex, 16).ok()? as i32).into()),
                Some(hex) => Some(u64::from_str_radix(hex, 16).ok()? as i64),
                None => Some(digits.parse::<u64>().ok()? as i64),
            },
            SExprData::List(&[_minus, magnitude]) => Some(self.number(magnitude)?.wrapping_neg()),
            _ => None,
        }
    }

    fn text(&self, encoding: Encoding) -> Text<'_> {
        Text { context: &self.context, terms: self.terms, encoding }
    }

    fn send(&mut self, command: impl FnOnce(&Text) -> SExpr) -> Result<(), Fault> {
        self.loss.get().cloned().map_or(Ok(()), Err)?;
        let command = command(&self.text(Encoding::Integers));
        self.context.raw_send(command).map_err(|error| self.lost(&error))
    }

    fn ask(&mut self, question: impl FnOnce(&Text) -> SExpr) -> Result<SExpr, Fault> {
        self.send(question)?;
        self.context.raw_recv().map_err(|error| self.lost(&error))
    }

    /// An interrupt from the terminal reaches z3 too.
    fn lost(&self, error: &io::Error) -> Fault {
        let fault = || {
            self.limits.time_left().err().unwrap_or_else(|| Fault::Limit(format!("z3 has stopped: {error}")))
        };
        self.loss.get_or_init(fault).clone()
    }

    fn unexpected(&self, answer: SExpr) -> Fault {
        self.lost(&io::Error::other(format!("it answered {}", self.context.display(answer))))
    }
}

fn width(sort: Sort) -> u32 {
    match sort {
        Sort::Number(kind) | Sort::Elements(kind) => 32 * u32::from(kind.slots()),
        Sort::Truth => 1,
    }
}
