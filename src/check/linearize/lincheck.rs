//! Reads Lincheck's annotations `@Operation` and `@Param`, so that a class written for it needs no change.

use interleaf_jvm::{Annotation, AnnotationValue, Class, Method, Program, written_class};
use interleaf_scheduler::Fault;

use super::values::Value;

const PACKAGES: [&str; 2] =
    ["Lorg/jetbrains/lincheck/datastructures/", "Lorg/jetbrains/kotlinx/lincheck/annotations/"];

/// What the annotations say of one method.
pub struct Marked {
    /// Only one thread calls the operations of a group.
    pub group: Option<String>,
    /// For each parameter, the generator's simple name and its `conf`.
    generators: Vec<Option<(String, String)>>,
}

fn find<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a Annotation> {
    let is_it = |annotation: &&Annotation| {
        PACKAGES.iter().any(|package| {
            annotation.descriptor.strip_prefix(package).and_then(|rest| rest.strip_suffix(';')) == Some(name)
        })
    };
    annotations.iter().find(is_it)
}

fn text<'a>(annotation: &'a Annotation, element: &str) -> Option<&'a str> {
    match annotation.value(element)? {
        AnnotationValue::Text(text) => Some(&text[..]).filter(|text| !text.is_empty()),
        _ => None,
    }
}

fn list<'a>(annotation: Option<&'a Annotation>, element: &str) -> &'a [AnnotationValue] {
    match annotation.and_then(|annotation| annotation.value(element)) {
        Some(AnnotationValue::Array(values)) => values,
        _ => &[],
    }
}

/// `None` unless `method` is an `@Operation`.
pub fn marked(program: &Program, subject: &Class, method: &Method) -> Result<Option<Marked>, Fault> {
    let file_of =
        |class: &Class| Ok::<_, Fault>(written_class(program, &class.name)?.and_then(|class| class.file));
    let Some(file) = file_of(program.class(method.class))? else { return Ok(None) };
    let Some(index) = file.method_index(&method.name, &method.descriptor) else { return Ok(None) };
    let annotations = file.method_annotations().nth(index).unwrap_or_default();
    let Some(operation) = find(&annotations, "Operation") else { return Ok(None) };
    if operation.int("runOnce") == Some(1) {
        return Err(Fault::Unsupported(format!(
            "{} has runOnce, which linearize does not support",
            method.name
        )));
    }

    let mut named = Vec::new();
    for class in program.lineage(subject) {
        let annotations = file_of(class)?.map(|file| file.class_annotations()).unwrap_or_default();
        let repeated = ["Param$Params", "Param$Container"]
            .into_iter()
            .flat_map(|name| list(find(&annotations, name), "value"));
        let repeated = repeated.filter_map(AnnotationValue::as_annotation);
        named.extend(repeated.chain(find(&annotations, "Param")).cloned());
    }
    let by_name = |name: &str| named.iter().find(|param| text(param, "name") == Some(name));
    let (own, names) = (file.parameter_annotations(index), list(Some(operation), "params"));
    let generator = |parameter: usize| {
        let param = match (own.get(parameter).and_then(|own| find(own, "Param")), names.get(parameter)) {
            (Some(param), _) => text(param, "name").and_then(by_name).unwrap_or(param),
            (None, Some(AnnotationValue::Text(name))) => by_name(name)?,
            _ => return None,
        };
        let class = text(param, "gen").unwrap_or_default().trim_end_matches(';');
        Some((
            class.rsplit(['/', '$']).next()?.to_owned(),
            text(param, "conf").unwrap_or_default().to_owned(),
        ))
    };
    let generators = (0..own.len().max(names.len())).map(generator).collect();
    Ok(Some(Marked { group: text(operation, "nonParallelGroup").map(str::to_owned), generators }))
}

impl Marked {
    /// The first two values of the parameter's range. `None` if any small values will do, and none at all for a
    /// generator of the user's own.
    pub fn values(&self, parameter: usize) -> Option<Vec<Value>> {
        let (generator, range) = self.generators.get(parameter)?.as_ref()?;
        match &generator[..] {
            "" | "IntGen" | "LongGen" | "ShortGen" | "ByteGen" => {
                let (low, high) = range.split_once(':')?;
                Some((low.trim().parse().ok()?..=high.trim().parse().ok()?).take(2).map(Value::Int).collect())
            }
            "BooleanGen" | "DoubleGen" | "FloatGen" | "StringGen" | "EnumGen" => None,
            _ => Some(Vec::new()),
        }
    }
}
