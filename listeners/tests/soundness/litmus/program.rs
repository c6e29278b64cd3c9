//! Generates litmus programs, and writes them in Java.

use fastrand::Rng;

pub const VARIABLES: usize = 3;

const MOST_CANDIDATES: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Plain,
    Opaque,
    Acquire,
    Release,
    Volatile,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Read,
    Write,
    Swap,
    /// Writes if it reads this value.
    Exchange(usize),
    /// `Volatile` is a full one.
    Fence,
    Lock,
    Unlock,
}

/// It writes its own number plus one, and keeps what it reads in the result with its number.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    /// Main, which is last, runs after it has joined all others.
    pub thread: usize,
    pub action: Action,
    pub variable: usize,
    pub mode: Mode,
}

impl Statement {
    pub fn reads(&self) -> bool {
        matches!(self.action, Action::Read | Action::Swap | Action::Exchange(_))
    }

    pub fn may_write(&self) -> bool {
        matches!(self.action, Action::Write | Action::Swap | Action::Exchange(_))
    }
}

pub struct Litmus {
    pub name: String,
    pub threads: usize,
    /// Thread by thread.
    pub statements: Vec<Statement>,
}

/// The modes in which one variable is used. Most programs keep to a few.
const HABITS: [&[Mode]; 8] = {
    use Mode::*;
    [
        &[Plain],
        &[Plain],
        &[Volatile],
        &[Volatile],
        &[Opaque],
        &[Acquire, Release],
        &[Acquire, Release, Volatile],
        &[Plain, Opaque, Acquire, Release, Volatile],
    ]
};

impl Litmus {
    pub fn generate(seed: u64) -> Litmus {
        let mut rng = Rng::with_seed(seed);
        let mut tests = std::iter::repeat_with(|| Litmus::draw(format!("Litmus{seed}"), &mut rng));
        tests.find(|test| test.candidates() <= MOST_CANDIDATES).unwrap()
    }

    /// A bound on the ways to give each read a write, and each variable's writes an order.
    fn candidates(&self) -> u64 {
        let ways = |variable| {
            let count = |accepts: fn(&Statement) -> bool| {
                self.accesses(variable).filter(|one| accepts(one)).count() as u64
            };
            let writes = count(Statement::may_write);
            (writes + 1).pow(count(Statement::reads) as u32) * (1..=writes).product::<u64>()
        };
        (0..VARIABLES).map(ways).product()
    }

    fn draw(name: String, rng: &mut Rng) -> Litmus {
        let (threads, variables) =
            (rng.choice([2, 2, 3, 3, 4]).unwrap(), rng.choice([1, 2, 2, 2, 3]).unwrap());
        let habits = [(); VARIABLES].map(|()| rng.choice(HABITS).unwrap());
        let (has_fences, has_locks, has_updates) = (rng.u8(..3) == 0, rng.u8(..5) == 0, rng.u8(..3) == 0);
        let mut statements = Vec::new();
        for thread in 0..threads {
            let (start, mut variable) = (statements.len(), rng.usize(..variables));
            for index in 0..rng.usize(1 + usize::from(threads < 4)..=6 - threads.min(4)) {
                if index > 0 && has_fences && rng.bool() {
                    let mode =
                        rng.choice([Mode::Acquire, Mode::Release, Mode::Volatile, Mode::Volatile]).unwrap();
                    statements.push(Statement { thread, action: Action::Fence, variable, mode });
                }
                let mode = *rng.choice(habits[variable]).unwrap();
                let action = match (rng.u8(..8), mode) {
                    (0, Mode::Acquire | Mode::Release | Mode::Volatile) if has_updates => Action::Swap,
                    (1, Mode::Acquire | Mode::Release | Mode::Volatile) if has_updates => {
                        let writes = |&earlier: &usize| {
                            let earlier: &Statement = &statements[earlier];
                            earlier.may_write() && earlier.variable == variable
                        };
                        let values = (0..statements.len()).filter(writes).map(|write| write + 1);
                        Action::Exchange(rng.choice(Vec::from_iter(values.chain([0]))).unwrap())
                    }
                    (_, Mode::Acquire) => Action::Read,
                    (_, Mode::Release) => Action::Write,
                    (number, _) => [Action::Read, Action::Write][usize::from(number % 2)],
                };
                statements.push(Statement { thread, action, variable, mode });
                variable = (variable + usize::from(rng.u8(..4) > 0)) % variables;
            }
            if has_locks && rng.u8(..4) > 0 {
                let first = rng.usize(start..statements.len());
                let bracket = |action| Statement { thread, action, variable: 0, mode: Mode::Plain };
                statements.insert(rng.usize(first + 1..=statements.len()), bracket(Action::Unlock));
                statements.insert(first, bracket(Action::Lock));
            }
        }
        for variable in (0..variables).filter(|_| rng.bool()) {
            let mode = if habits[variable] == [Mode::Volatile] { Mode::Volatile } else { Mode::Plain };
            statements.push(Statement { thread: threads, action: Action::Read, variable, mode });
        }
        Litmus { name, threads, statements }
    }

    pub fn accesses(&self, variable: usize) -> impl Iterator<Item = &Statement> {
        self.statements.iter().filter(move |one| (one.reads() || one.may_write()) && one.variable == variable)
    }

    fn is_volatile(&self, variable: usize) -> bool {
        self.accesses(variable).all(|access| access.mode == Mode::Volatile)
    }

    fn statement(&self, number: usize) -> String {
        let Statement { action, variable: v, mode, .. } = self.statements[number];
        let (value, is_direct) = (number + 1, mode == Mode::Plain || self.is_volatile(v));
        let suffix = if mode == Mode::Volatile { String::new() } else { format!("{mode:?}") };
        match action {
            Action::Read if is_direct => format!("result{number} = v{v};"),
            Action::Write if is_direct => format!("v{v} = {value};"),
            Action::Read => format!("result{number} = (int) V{v}.get{mode:?}();"),
            Action::Write => format!("V{v}.set{mode:?}({value});"),
            Action::Swap => format!("result{number} = (int) V{v}.getAndSet{suffix}({value});"),
            Action::Exchange(old) => {
                format!("result{number} = (int) V{v}.compareAndExchange{suffix}({old}, {value});")
            }
            Action::Fence if mode == Mode::Volatile => "VarHandle.fullFence();".into(),
            Action::Fence => format!("VarHandle.{}Fence();", suffix.to_lowercase()),
            Action::Lock => "synchronized (LOCK) {".into(),
            Action::Unlock => "}".into(),
        }
    }

    pub fn source(&self) -> String {
        let name = &self.name;
        let body = |thread| {
            let own = (0..self.statements.len()).filter(|&number| self.statements[number].thread == thread);
            Vec::from_iter(own.map(|number| self.statement(number))).join(" ")
        };
        let each = |count, line: &dyn Fn(usize) -> String| String::from_iter((0..count).map(line));
        let variables = each(VARIABLES, &|v| {
            let modifier = if self.is_volatile(v) { "volatile " } else { "" };
            format!("static {modifier}int v{v}; static VarHandle V{v}; ")
        });
        let results = each(self.statements.len(), &|number| {
            if self.statements[number].reads() {
                format!("static int result{number}; ")
            } else {
                String::new()
            }
        });
        let handles = each(VARIABLES, &|v| {
            format!("V{v} = MethodHandles.lookup().findStaticVarHandle({name}.class, \"v{v}\", int.class); ")
        });
        let threads =
            each(self.threads, &|t| format!("  Thread t{t} = new Thread(() -> {{ {} }});\n", body(t)));
        let starts = each(self.threads, &|t| format!("t{t}.start(); "));
        let joins = each(self.threads, &|t| format!("t{t}.join(); "));
        format!(
            "import java.lang.invoke.*; public class {name} {{ static final Object LOCK = new Object();\n\
             {variables}{results}\npublic static void main(String[] args) throws Exception {{ {handles}\n\
             {threads}  {starts}{joins}{}\n}} }}",
            body(self.threads)
        )
    }
}
