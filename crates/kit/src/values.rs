//! The values of all of a form's inputs.

use fabricalc_model::value::{FromValue, Value};

/// By the names of their inputs, as JSON spells them.
#[derive(Clone, Debug, Default)]
pub struct Values(pub(crate) Vec<(&'static str, Value)>);

impl Values {
    pub fn value(&self, name: &str) -> &Value {
        self.0.iter().find(|(own, _)| *own == name).map_or(&Value::Unset, |(_, value)| value)
    }

    pub(crate) fn replace(&mut self, name: &str, value: &Value) {
        for (_, own) in self.0.iter_mut().filter(|(own, _)| *own == name) {
            own.clone_from(value);
        }
    }

    /// `None` if the input has no value of that type.
    pub fn get<T: FromValue>(&self, name: &str) -> Option<T> {
        T::from_value(self.value(name))
    }
}
