//! Draws statements, and fills in their templates.
//!
//! | Mark | Stands for |
//! |---|---|
//! | `$B` | A block of further statements. |
//! | `$C` | A condition on shared variables. |
//! | `$D`, `$S` | A timeout, and a scheduled task's delay, each with its unit. |
//! | `$J` | A call of a new job: what a task or a callback runs. |
//! | `$K` | 0 or 1. |
//! | `$L`, `$M`, `$N`, `$T` | A lock, a monitor, a shared node and a thread. Each is one throughout a statement. |
//! | `$V` | A new name for a local variable, likewise. |
//! | `$[a\|b]` | One of the alternatives. |

use fastrand::Rng;

use super::features::{Feature, VOLATILE};
use super::plan::{Plan, Purpose, pick};
use super::text::{Text, optional};

/// Whose code is being written.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Mostly waits for the others. If all threads did, most programs would only deadlock.
    Waiter,
    Other,
    Job,
}

pub struct Writer<'a> {
    pub plan: &'a Plan,
    pub rng: Rng,
    pub text: Text,
    pub jobs: usize,
    role: Role,
    /// Statements left for the current body.
    budget: usize,
    locals: usize,
    /// How many jobs are being written, one inside the other.
    job_depth: usize,
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan, rng: Rng) -> Self {
        let text = Text::default();
        Writer { plan, rng, text, jobs: 0, role: Role::Other, budget: 0, locals: 0, job_depth: 0 }
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        pick(&mut self.rng, options)
    }

    pub fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    /// `size` statements of any of the program's features.
    pub fn mixture(&mut self, role: Role, size: usize) -> String {
        let outer = (self.role, self.budget);
        (self.role, self.budget) = (role, size);
        let mut body = String::new();
        while self.budget > 0 {
            body += &guarded(&self.any_statement());
        }
        (self.role, self.budget) = outer;
        body
    }

    /// What a thread does. If the program has a subject, `size` counts only the statements of that.
    pub fn body(&mut self, role: Role, size: usize) -> String {
        let plan = self.plan;
        if plan.purpose == Purpose::Reductions {
            return self.mixture(role, size);
        }
        self.role = role;
        let mut statements: Vec<_> = (0..size).map(|_| self.statement(plan.subject())).collect();
        for &companion in plan.companions() {
            if !companion.around.is_empty() && size > 0 && self.one_in(4) {
                let (before, after) = self.pick(companion.around);
                statements.insert(0, before.into());
                statements.push(after.into());
            } else if size == 0 || self.rng.bool() {
                let statement = self.statement(companion);
                statements.insert(self.rng.usize(..=statements.len()), statement);
            }
        }
        statements.iter().map(|statement| guarded(statement)).collect()
    }

    /// Where a run on HotSpot may be held up.
    pub fn delay(&self) -> &'static str {
        if self.plan.purpose == Purpose::HotSpot { "delay(); " } else { "" }
    }

    fn any_statement(&mut self) -> String {
        self.budget -= 1;
        let feature = self.pick(&self.plan.features);
        self.statement(feature)
    }

    fn statement(&mut self, feature: &Feature) -> String {
        let mut templates = self.templates(feature);
        // On HotSpot all runs share the common pool, so a worker's interrupt or permit may be an earlier run's.
        if self.role == Role::Job
            && self.plan.purpose == Purpose::HotSpot
            && self.plan.subject().uses_common_pool
        {
            templates.retain(|template| {
                !["interrupt", "sleep", "park"].iter().any(|word| template.contains(word))
            });
        }
        if templates.is_empty() || self.one_in(if self.role == Role::Job { 8 } else { 25 }) {
            templates = vec!["assert $C;"];
        }
        let template = self.pick(&templates);
        self.delay().to_owned() + &self.fill(template)
    }

    fn templates(&mut self, feature: &Feature) -> Vec<&'static str> {
        if self.role == Role::Job && feature.makes_jobs() {
            let nests = self.job_depth == 1 && !feature.nested.is_empty() && self.rng.bool();
            return if nests { feature.nested } else { feature.in_jobs }.into();
        }
        if !feature.costly.is_empty()
            && self.one_in(if self.plan.purpose == Purpose::HotSpot { 4 } else { 16 })
        {
            return feature.costly.into();
        }
        let wait_odds = if self.role == Role::Waiter { 4 } else { 1 };
        if !feature.waits.is_empty() && self.rng.u8(..6) < wait_odds {
            return feature.waits.into();
        }
        let unportable = if self.plan.purpose == Purpose::HotSpot { &[] } else { feature.not_on_hotspot };
        [feature.statements, unportable].concat()
    }

    fn block(&mut self) -> String {
        let mut block = String::new();
        for _ in 0..self.rng.usize(..3) {
            self.budget += usize::from(self.rng.bool());
            if self.budget > 0 {
                block += &optional(&(self.any_statement() + "\n"));
            }
        }
        block
    }

    fn condition(&mut self) -> String {
        let is_volatile = self.plan.has(&VOLATILE) || self.plan.subject().makes_jobs();
        self.fill(if is_volatile { "$[v|w|x|r] $[==|!=] $K" } else { "$[x|y|r] $[==|!=] $K" })
    }

    /// A daemon may be anywhere when the program ends, so where daemons run jobs, main copies what it sees of them.
    fn job(&mut self) -> String {
        let (job, size) = (self.jobs, self.pick(&[0, 1, 1, 2]));
        self.jobs += 1;
        self.job_depth += 1;
        let body = self.mixture(Role::Job, size);
        self.job_depth -= 1;
        let (delay, result) = (self.delay(), format!("resultJob{job}"));
        let field = if self.plan.subject().has_daemons { format!("done{job}") } else { result };
        self.text.declare(&field, format!("static volatile int {field};"));
        let name = format!("job{job}");
        self.text.declare(
            &name,
            format!("static int {name}() {{ int r = 0;\n{body}{delay}return {field} = r + 1; }}"),
        );
        name + "()"
    }

    /// A real JVM would sit out a long timeout.
    fn timeout(&mut self) -> &'static str {
        let is_long = self.plan.purpose == Purpose::Reference && self.one_in(4);
        if is_long { "1, TimeUnit.HOURS" } else { "1, TimeUnit.MILLISECONDS" }
    }

    /// The order of unequal deadlines must not hang on the clock's values. On a real JVM it always does.
    fn task_delay(&mut self) -> &'static str {
        let is_far = self.plan.purpose == Purpose::Reference && self.one_in(4);
        if is_far { "500, TimeUnit.MILLISECONDS" } else { "1, TimeUnit.MILLISECONDS" }
    }

    pub fn fill(&mut self, template: &str) -> String {
        let (lock, monitor) = (self.pick(&["l0", "l0", "l1"]), self.pick(&["m0", "m0", "m1", "m1", "m2"]));
        let thread = self.pick(&["mainThread", "t0", "t1", "t2"][..=self.plan.threads.len()]);
        let (node, local) = (self.pick(&["pn", "vn"]), format!("k{}", self.locals));
        self.locals += usize::from(template.contains("$V"));
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap().to_string();
        for part in parts {
            let (mark, mut rest) = part.split_at(1);
            text += &match mark {
                "B" => self.block(),
                "C" => self.condition(),
                "D" => self.timeout().into(),
                "J" => self.job(),
                "K" => self.rng.u8(..2).to_string(),
                "L" => lock.into(),
                "M" => monitor.into(),
                "N" => node.into(),
                "S" => self.task_delay().into(),
                "T" => thread.into(),
                "V" => local.clone(),
                "[" => {
                    let alternatives;
                    (alternatives, rest) = rest.split_once(']').unwrap();
                    self.pick(&Vec::from_iter(alternatives.split('|'))).into()
                }
                other => panic!("no placeholder {other}"),
            };
            text += rest;
        }
        text
    }
}

/// An exception that a statement is meant to throw is one more thing seen, and the next statement runs.
fn guarded(statement: &str) -> String {
    optional(&format!("try {{ {statement} }} catch (Exception e) {{ r = mix(r, code(e)); }}\n"))
}
