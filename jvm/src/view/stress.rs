//! What the driver of a jcstress test has left behind.

use super::View;
use crate::program::STRESS_DRIVER;
use crate::state::Value;

impl View<'_, '_> {
    /// The outcome of a jcstress test that has run to its end, and the index of the expectation that fits it.
    pub fn stress_outcome(self) -> Option<(String, Option<usize>)> {
        let driver = self.program.load(STRESS_DRIVER).ok().filter(|driver| self.has_statics(driver))?;
        let value = |name| Some(self.value_at(self.static_cell(driver.declared_field(name)?)));
        match (value("outcome")?, value("match")?) {
            (Value::Ref(outcome), Value::Int(index)) if !outcome.is_null() => {
                Some((self.string(outcome), index.try_into().ok()))
            }
            _ => None,
        }
    }
}
