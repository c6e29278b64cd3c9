//! Writes a failing scenario as a Java program, whose assertion fails if the calls go as they did.

use std::fmt::Write;

use interleaf_jvm::{Argument, Class, Constant, Program, SLOTS, class_name};
use interleaf_listeners::{History, Operation};
use interleaf_scheduler::Fault;

use super::repertoire::{Call, Repertoire, parameters};
use super::scenarios::Scenario;

const THREADS: [&str; SLOTS] = ["main", "first", "second", "third"];

/// Gives the same texts as `interleaf.vm.Scenario`.
const HELPERS: &str = r#"
    interface Call {
        Object make() throws Throwable;
    }

    static final Object VOID = new Object();

    static String outcome(Object subject, Call call) {
        try {
            Object result = call.make();
            if (result == null || result == VOID || result == subject) {
                return result == null ? "null" : result == VOID ? "void" : "this";
            }
            String text = java.util.Arrays.deepToString(new Object[] {result});
            text = text.substring(1, text.length() - 1);
            String name = result.getClass().getName();
            return result instanceof String ? '"' + text + '"' : text.startsWith(name + "@") ? "a " + name : text;
        } catch (Throwable thrown) {
            return "throws " + thrown.getClass().getName();
        }
    }
}
"#;

pub struct JavaProgram<'a> {
    pub program: &'a Program,
    pub class: &'a Class,
    pub repertoire: &'a Repertoire,
    pub history: &'a History,
    /// Whether the results are wrong only because of which calls came before which.
    pub needs_times: bool,
}

fn java_name(class: &str) -> String {
    class.replace(['/', '$'], ".")
}

impl JavaProgram<'_> {
    /// Each is cast to its parameter's type, so that Java picks the same overload.
    fn arguments(&self, call: &Call) -> Result<String, Fault> {
        let mut texts = Vec::new();
        for (value, parameter) in call.arguments.iter().zip(parameters(&call.descriptor)) {
            let declared = java_name(class_name(parameter));
            texts.push(match value.argument(self.program, parameter)? {
                Some(Argument::Field(_)) => format!("{declared}.{value}"),
                Some(Argument::Constant(Constant::Null, _)) => "null".into(),
                Some(Argument::Constant(_, own)) if own == parameter && !"BSJ".contains(own) => {
                    value.to_string()
                }
                Some(Argument::Constant(_, own)) if own == parameter => format!("({declared}) {value}"),
                Some(Argument::Constant(_, own)) if "BSJFD".contains(own) => {
                    format!("({declared}) ({}) {value}", class_name(own))
                }
                _ => format!("({declared}) ({value})"),
            });
        }
        Ok(texts.join(", ").replace("java.lang.", ""))
    }

    fn statements(&self, indent: &str, operations: &[(usize, &Operation)]) -> Result<String, Fault> {
        let mut text = String::new();
        for (index, operation) in operations {
            let call = &self.repertoire.calls[operation.call];
            let expression = format!("subject.{}({})", call.name, self.arguments(call)?);
            let body = if call.descriptor.ends_with(")V") {
                format!("{{ {expression}; return VOID; }}")
            } else {
                expression
            };
            let tick =
                |times| self.needs_times.then(|| format!("{times}[{index}] = clock.incrementAndGet();"));
            for statement in [
                tick("began"),
                Some(format!("results[{index}] = outcome(subject, () -> {body});")),
                tick("ended"),
            ]
            .iter()
            .flatten()
            {
                let _ = writeln!(text, "{indent}{statement}");
            }
        }
        Ok(text)
    }

    /// What holds if the calls went as in the history.
    fn conditions(&self) -> Vec<String> {
        let operations = || self.history.operations.iter().enumerate();
        let results = operations().filter_map(|(index, operation)| {
            Some(format!("{}.equals(results[{index}])", serde_json::Value::from(operation.result()?)))
        });
        let pairs = operations().flat_map(|earlier| operations().map(move |later| (earlier, later)));
        let orders = pairs.filter(|((_, a), (_, b))| {
            self.needs_times && a.slot != b.slot && a.slot * b.slot != 0 && a.precedes(b)
        });
        results
            .chain(orders.map(|((earlier, _), (later, _))| format!("ended[{earlier}] < began[{later}]")))
            .collect()
    }

    pub fn text(&self, name: &str) -> Result<String, Fault> {
        let (class, count) = (java_name(&self.class.name), self.history.operations.len());
        let mut text = String::new();
        if self.class.origin == interleaf_jvm::Origin::User && !self.class.package().is_empty() {
            let _ = writeln!(text, "package {};\n", java_name(self.class.package()));
        }
        let purpose = if self.history.is_stuck {
            "A call can wait for ever."
        } else {
            "No order of the calls explains the results that it rules out."
        };
        let arguments = self.arguments(&self.repertoire.constructions[self.history.construction])?;
        let _ = write!(
            text,
            "/** {purpose} */\n@SuppressWarnings({{\"rawtypes\", \"unchecked\"}})\npublic class {name} {{\n    \
             public static void main(String[] args) throws Exception {{\n        \
             {class} subject = new {class}({arguments});\n        String[] results = new String[{count}];\n"
        );
        if self.needs_times {
            let clock = "java.util.concurrent.atomic.AtomicInteger";
            let _ = writeln!(
                text,
                "        {clock} clock = new {clock}();\n        int[] began = new int[{count}], ended = new int[{count}];"
            );
        }
        let of_slot = |slot| {
            Vec::from_iter(
                self.history.operations.iter().enumerate().filter(|(_, operation)| operation.slot == slot),
            )
        };
        let mains = of_slot(0);
        let (before, after) = mains.split_at(Scenario::of(self.history).parts[0].len());
        text += &self.statements("        ", before)?;
        let slots: Vec<_> = (1..SLOTS).filter(|&slot| !of_slot(slot).is_empty()).collect();
        for &slot in &slots {
            let (thread, body) = (THREADS[slot], self.statements("            ", &of_slot(slot))?);
            let _ = writeln!(
                text,
                "        Thread {thread} = new Thread(() -> {{\n{body}        }}, \"{thread}\");"
            );
        }
        for (verb, slot) in
            ["start", "join"].into_iter().flat_map(|verb| slots.iter().map(move |&slot| (verb, slot)))
        {
            let _ = writeln!(text, "        {}.{verb}();", THREADS[slot]);
        }
        text += &self.statements("        ", after)?;
        if !self.history.is_stuck {
            let conditions = self.conditions().join("\n                && ");
            let _ = writeln!(
                text,
                "        assert !({conditions})\n            : java.util.Arrays.toString(results);"
            );
        }
        Ok(text + "    }\n" + HELPERS)
    }
}
