//! What stands around the statements: the shared variables, the threads, and main.

use fastrand::Rng;

use super::features::{COMMON, DAEMON, FRESH, LOOP, NUMBERED, OWN, SIGNATURE, SUBCLASS};
use super::plan::{Plan, Purpose};
use super::statements::{Role, Writer};
use super::text::{Text, optional};

/// An exception that no statement is meant to throw is a violation.
const CODE: &str = "static int code(Exception e) {
if (e instanceof InterruptedException) return 5;
if (e instanceof ExecutionException || e instanceof CompletionException) return 6;
if (e instanceof CancellationException) return 7;
if (e instanceof TimeoutException) return 8;
if (e instanceof RejectedExecutionException || e instanceof BrokenBarrierException) return 4;
throw new Error(e); }";

/// Only the runner on HotSpot sets the field.
const DELAY: &str = "static Runnable delayer; static void delay() { if (delayer != null) delayer.run(); }";

/// Initialises the library's classes before the threads start. Otherwise the reference search interleaves the
/// initialisers, and hashes all that they make in each state.
const WARM_UP: &str = "static { Integer.valueOf(0); TimeUnit.values(); LockSupport.unpark(null); \
    ThreadLocalRandom.current(); new FutureTask<>(Thread::yield, 0); new CompletableFuture<>(); }";

/// Main's code for its threads.
#[derive(Default)]
struct Launch {
    create: String,
    start: String,
    join: String,
}

pub fn write(plan: &Plan, rng: Rng) -> Text {
    let mut writer = Writer::new(plan, rng);
    declare_variables(&mut writer);
    declare_helpers(&mut writer);
    let mut launch = Launch::default();
    let meddling =
        if plan.has(&OWN) { writer.pick(&["", "#.own.f = 1;", "r = mix(r, #.own.f);"]) } else { "" };
    for thread in 0..plan.threads.len() {
        add_thread(&mut writer, thread, meddling, &mut launch);
    }
    write_main(&mut writer, launch);
    writer.text
}

fn declare_variables(writer: &mut Writer<'_>) {
    // We do not explore what a racy plain read may see on a real JVM.
    let plain = if writer.plan.purpose == Purpose::HotSpot { "volatile " } else { "" };
    for (name, template) in COMMON.iter().chain(writer.plan.subject().members) {
        let code = writer.fill(template).replace("plain ", plain);
        writer.text.declare(name, code);
    }
    for name in ["result", "result0", "result1", "result2", "resultMain"] {
        writer.text.declare(name, format!("static int {name};"));
    }
}

fn declare_helpers(writer: &mut Writer<'_>) {
    // Digits can be read back, but only a small range keeps loops and large programs finite.
    let is_small = writer.plan.purpose == Purpose::Reductions || writer.plan.has(&LOOP);
    let mixed = if is_small { "(r * 3 + seen + 1) % 7" } else { "r * 10 + seen + 1" };
    let text = &mut writer.text;
    text.declare("mix", format!("static int mix(int r, int seen) {{ return {mixed}; }}"));
    text.declare("mix", "static int mix(int r, boolean seen) { return mix(r, seen ? 1 : 0); }".into());
    text.declare("code", CODE.into());
    text.declare("delay", DELAY.into());
    if writer.plan.purpose != Purpose::Reductions
        && writer.plan.subject().is_warmed
        && writer.rng.u8(..16) > 0
    {
        text.declare("main", WARM_UP.into());
    }
    if has_task_class(writer.plan) {
        text.declare("Task", task_class(writer.plan));
    }
}

/// Otherwise each thread gets a lambda.
fn has_task_class(plan: &Plan) -> bool {
    plan.shares_code() || plan.has(&OWN)
}

fn task_class(plan: &Plan) -> String {
    let parent = if plan.has(&SUBCLASS) { "extends Thread" } else { "implements Runnable" };
    let cases: String =
        (0..plan.threads.len()).map(|which| format!("if (which == {which}) run{which}(own, id); ")).collect();
    format!(
        "static class Task {parent} {{ final int which, id; final Node own = new Node(0, false);
Task(int which, int id) {{ this.which = which; this.id = id; }}
public void run() {{ {cases}}} }}"
    )
}

fn add_thread(writer: &mut Writer<'_>, thread: usize, meddling: &str, launch: &mut Launch) {
    let plan = writer.plan;
    let is_daemon = plan.has(&DAEMON) && writer.rng.bool();
    declare_run(writer, thread, is_daemon);
    launch.create += &creation(writer, thread);
    if is_daemon {
        launch.create += &format!("t{thread}.setDaemon(true);\n");
    }
    let meddling = meddling.replace('#', &format!("task{thread}"));
    launch.start += &optional(&format!("{}t{thread}.start(); {meddling}\n", writer.delay()));
    launch.start += &aside(writer);
    if !is_daemon && !writer.one_in(8) {
        let join =
            format!("try {{ t{thread}.join(); }} catch (InterruptedException e) {{ r = mix(r, 5); }}\n");
        launch.join += &(optional(&join) + &aside(writer));
    }
}

fn declare_run(writer: &mut Writer<'_>, thread: usize, is_daemon: bool) {
    let plan = writer.plan;
    let body = writer.body(if thread == 0 { Role::Waiter } else { Role::Other }, plan.threads[thread]);
    // A daemon's progress when the program ends is no outcome, since nothing can observe it.
    let report = match plan.shares_code() {
        true if !plan.has(&DAEMON) => "synchronized (Node.class) { result += r * r; }".into(),
        false if !is_daemon => format!("result{thread} = r + 1;"),
        _ => String::new(),
    };
    let parameters = if has_task_class(plan) { "Node own, int id" } else { "" };
    let (name, delay) = (format!("run{thread}"), writer.delay());
    writer
        .text
        .declare(&name, format!("static void {name}({parameters}) {{ int r = 0;\n{body}{delay}{report} }}"));
}

fn creation(writer: &mut Writer<'_>, thread: usize) -> String {
    let plan = writer.plan;
    if !has_task_class(plan) {
        return format!("t{thread} = new Thread(() -> run{thread}());\n");
    }
    let which = if plan.shares_code() && !writer.one_in(4) { 0 } else { thread };
    let id = if plan.has(&NUMBERED) { thread } else { 0 };
    let made =
        if plan.has(&SUBCLASS) { format!("task{thread}") } else { format!("new Thread(task{thread})") };
    format!("Task task{thread} = new Task({which}, {id}); t{thread} = {made};\n")
}

/// Now and then, a statement of main's between two starts or joins.
fn aside(writer: &mut Writer<'_>) -> String {
    let has_room = writer.plan.purpose == Purpose::Reductions || writer.plan.shares_code();
    if has_room && writer.one_in(8) { writer.mixture(Role::Other, 1) } else { String::new() }
}

fn write_main(writer: &mut Writer<'_>, Launch { create, start, join }: Launch) {
    let (plan, subject) = (writer.plan, writer.plan.subject());
    let opening = writer.pick(subject.openings);
    let opening = writer.fill(opening);
    let role = if plan.threads.iter().all(|&size| size == 0) { Role::Waiter } else { Role::Other };
    let mut work = opening + "\n" + &start + &writer.body(role, plan.main) + &gathering(writer, join);
    work += writer.delay();
    for job in (0..writer.jobs).filter(|_| subject.has_daemons) {
        writer.text.declare(&format!("resultJob{job}"), format!("static int resultJob{job};"));
        work += &optional(&format!("resultJob{job} = done{job};\n"));
    }
    let locals = if has_task_class(plan) { " Node own = new Node(0, false); int id = 3;" } else { "" };
    let main = format!(
        "public static void main(String[] args) throws Exception {{ int r = 0;{locals}
mainThread = Thread.currentThread();\n{create}{work}resultMain = r + 1; }}"
    );
    writer.text.declare("main", main);
}

/// Main's joins, and its last look at what the threads have left.
fn gathering(writer: &mut Writer<'_>, join: String) -> String {
    let plan = writer.plan;
    // Main waits for all twins at once, so the line on which it is stuck must not tell which one it joins.
    let mut code = if plan.shares_code() { join.replace('\n', " ") + "\n" } else { join };
    if writer.one_in(4) {
        code.clear();
    } else if plan.purpose != Purpose::Reductions || writer.rng.bool() {
        code += &optional(plan.subject().last_look);
    }
    if plan.has(&FRESH) || plan.has(&SIGNATURE) {
        code += &optional(
            "synchronized (m2) { r = mix(mix(r, signer == t1), newest == null ? 2 : newest.g); }\n",
        );
    }
    code
}
