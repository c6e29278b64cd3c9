//! Replays one run, decides whether it violates a property, and says how.

use interleaf_scheduler::{Choice, Details, Fault, Step, System, Violation};

use crate::fairness::{Fairness, Role, Shares};
use crate::graph::{Edge, Graph, INITIAL, Knowledge, NOWHERE, Shape, StateId};
use crate::product::QuietSteps;
use crate::property::{APPLIES, Kind};
use crate::specification::Specification;

/// How a run violates a property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub violation: Violation,
    /// Why the cycle is fair, a sentence for each thread, and the observer's remarks on the last state.
    pub notes: Vec<String>,
}

impl<S: System> Specification<'_, S> {
    /// Takes `path` from the current state, which must be the initial one, and then `cycle`.
    ///
    /// `None` if a step is impossible, the cycle does not close or is unfair, or the property holds.
    pub fn judge(
        &self,
        system: &mut S,
        property: usize,
        path: &[Choice],
        cycle: &[Choice],
    ) -> Result<Option<Judgement>, Fault> {
        let (mut graph, start) = (Graph::default(), system.mark());
        if !self.follow(system, &mut graph, path, None)? {
            return Ok(None);
        }
        let (junction, junction_fingerprint) = (graph.len() as StateId, system.fingerprint());
        if cycle.is_empty() {
            self.record(system, &mut graph, None)?;
        } else if !self.follow(system, &mut graph, cycle, Some(junction))?
            || system.fingerprint() != junction_fingerprint
        {
            return Ok(None);
        }
        let mut quiet = QuietSteps::default();
        if graph.label(INITIAL, property) & APPLIES == 0 {
            system.rewind(&start);
            for (state, &choice) in (INITIAL..).zip(path.iter().chain(cycle)) {
                let taken = graph.edges(state).find(|edge| edge.choice == choice);
                if let Some(edge) = taken.filter(|_| quiet.len() == state as usize)
                    && self.is_quiet(system, &graph, property, (state, edge))?
                {
                    quiet.insert((state, choice));
                }
                system.step(choice)?;
            }
        }
        if self.refute(&graph, property, &quiet, &|_| Ok(()))?.is_none() {
            return Ok(None);
        }

        let remarks = self.observer.remarks(system, property)?;
        let roles = if cycle.is_empty() { Vec::new() } else { self.roles(system, &graph, cycle)? };
        let property = &self.properties[property];
        let statement = &property.source.text;
        let summary = match property.kind {
            Kind::Termination => format!("a run never ends: {}", describe_cycle(&roles)),
            _ if !cycle.is_empty() => format!("{statement} fails: {}", describe_cycle(&roles)),
            Kind::Invariant => format!("{statement} is false"),
            Kind::Ltl if graph.targets(junction).is_empty() => {
                format!("{statement} fails on a run that ends")
            }
            Kind::Ltl => format!("{statement} fails, whatever happens next"),
        };
        let violation = Violation {
            property: property.kind.class_name().to_owned(),
            details: Details::of(format!("{}: {summary}", property.source.key)),
            identity: property.source.key.clone(),
            witnesses: Vec::new(),
        };
        let notes = roles.iter().map(|(name, role)| format!("{name} {}.", excuse(*role, self.fairness)));
        Ok(Some(Judgement { violation, notes: notes.chain(remarks).collect() }))
    }

    /// Each live thread's name and part in `cycle`, which ends `graph`. This takes another turn of it.
    fn roles(&self, system: &mut S, graph: &Graph, cycle: &[Choice]) -> Result<Vec<(String, Role)>, Fault> {
        let (mut shares, mut busy) = (Shares::default(), Vec::new());
        for (state, &choice) in ((graph.len() - cycle.len()) as StateId..).zip(cycle) {
            shares.add_state(graph.enabled(state));
            shares.add_step(choice.thread);
            if !busy.contains(&choice.thread) && self.observer.changes_anything(system, choice) {
                busy.push(choice.thread);
            }
            system.step(choice)?;
        }
        let role = |thread| match shares.role(thread) {
            Role::Runs if !busy.contains(&thread) => Role::Spins,
            role => role,
        };
        Ok(self.observer.threads(system).into_iter().map(|(thread, name)| (name, role(thread))).collect())
    }

    /// Adds a state for each step. The last step leads `back_to` an earlier state, or else to the next.
    fn follow(
        &self,
        system: &mut S,
        graph: &mut Graph,
        steps: &[Choice],
        back_to: Option<StateId>,
    ) -> Result<bool, Fault> {
        for (taken, &choice) in (1..).zip(steps) {
            let target = back_to.filter(|_| taken == steps.len()).unwrap_or(graph.len() as StateId + 1);
            if !self.record(system, graph, Some(Edge { choice, target }))?
                || system.step(choice)? != Step::Taken
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds the current state, with `taken` as its only way on. False if there is no such choice.
    fn record(&self, system: &mut S, graph: &mut Graph, taken: Option<Edge>) -> Result<bool, Fault> {
        let (mut choices, mut last_resorts) = (Vec::new(), Vec::new());
        system.choices(&mut choices);
        system.last_resorts(&mut last_resorts);
        choices.extend(taken.map(|edge| edge.choice).filter(|choice| last_resorts.contains(choice)));
        choices.sort_unstable();
        let target = |&choice| taken.filter(|edge| edge.choice == choice).map_or(NOWHERE, |edge| edge.target);
        let targets = Vec::from_iter(choices.iter().map(target));
        let (state, mut shape) = (graph.add_state(), Shape { choices, labels: Vec::new() });
        self.label(system, &mut shape)?;
        graph.expand(state, &shape, &targets, Knowledge::Complete)?;
        Ok(taken.is_none_or(|edge| shape.choices.contains(&edge.choice)))
    }
}

fn describe_cycle(roles: &[(String, Role)]) -> String {
    let clause = |wanted: &[Role], one: &str, many: &str| {
        let names: Vec<_> =
            roles.iter().filter(|(_, role)| wanted.contains(role)).map(|(name, _)| &name[..]).collect();
        match names.split_last()? {
            (only, []) => Some(format!("{only} {one}")),
            (last, others) => Some(format!("{} and {last} {many}", others.join(", "))),
        }
    };
    let clauses = [
        clause(&[Role::AlwaysEnabled, Role::SometimesEnabled], "starves", "starve"),
        clause(&[Role::Spins], "spins in vain", "spin in vain"),
        clause(&[Role::Runs], "repeats a cycle for ever", "repeat a cycle for ever"),
        clause(&[Role::NeverEnabled], "stays blocked", "stay blocked"),
    ];
    clauses.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn excuse(role: Role, fairness: Fairness) -> &'static str {
    match (role, fairness) {
        (Role::Runs, _) => "runs in the cycle, so it is treated fairly",
        (Role::Spins, _) => "runs in the cycle, so it is treated fairly, but it changes nothing shared",
        (Role::NeverEnabled, _) => "is blocked throughout the cycle, so no fairness makes it run",
        (Role::AlwaysEnabled, _) => {
            "could run at every point of the cycle and never does; property.fairness=weak rules that out"
        }
        (Role::SometimesEnabled, Fairness::Weak) => {
            "is blocked in part of the cycle, so weak fairness does not make it run; \
             property.fairness=strong does"
        }
        (Role::SometimesEnabled, _) => {
            "could run in part of the cycle and never does; property.fairness=strong rules that out"
        }
    }
}
