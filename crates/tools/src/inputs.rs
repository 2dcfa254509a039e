//! From read values to a tool's typed input, and the macros that declare both at once.

use crate::field::{Field, Value};

/// A value for each of a tool's fields.
#[derive(Clone, Debug, Default)]
pub struct Values(pub(crate) Vec<(&'static Field, Value)>);

impl Values {
    pub fn value(&self, name: &str) -> &Value {
        self.0.iter().find(|(field, _)| field.is(name)).map_or(&Value::Unset, |(_, value)| value)
    }

    pub(crate) fn get<T: FromValue>(&self, name: &str) -> T {
        T::from_value(self.value(name)).expect("a field's kind matches its type, as the test of every default shows")
    }
}

/// A struct made by [`inputs!`].
pub trait Inputs {
    fn fields() -> Vec<&'static Field>;
    fn from_values(values: &Values) -> Self;
}

pub trait FromValue: Sized {
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($type:ty: $pattern:pat => $result:expr;)*) => {$(
        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                if let $pattern = value { Some($result) } else { None }
            }
        }
    )*};
}

from_value! {
    bool: Value::Flag(on) => *on;
    f64: Value::Number(number) => *number;
    u32: Value::Number(number) => *number as u32;
    u64: Value::Number(number) => *number as u64;
    String: Value::Text(text) => text.clone();
    Vec<u64>: Value::Numbers(numbers) => numbers.iter().map(|&number| number as u64).collect();
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::Unset { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// An enum that an input chooses from; see [`choices!`].
pub trait Choice: Copy + PartialEq + 'static {
    const OPTIONS: &'static [(&'static str, &'static str)];
    const VARIANTS: &'static [Self];

    fn name(self) -> &'static str {
        self.option().0
    }

    fn label(self) -> &'static str {
        self.option().1
    }

    fn option(self) -> (&'static str, &'static str) {
        Self::OPTIONS[Self::VARIANTS.iter().take_while(|&&variant| variant != self).count()]
    }
}

/// Declares a tool's input struct together with its fields. A field's doc comment is its help, and `..name: Type`
/// takes in another such struct, whose fields come first.
macro_rules! inputs {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $(..$part:ident: $part_type:ty,)*
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $definition:expr,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        $visibility struct $name {
            $(pub $part: $part_type,)*
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl $crate::inputs::Inputs for $name {
            fn fields() -> Vec<&'static $crate::field::Field> {
                static OWN: &[$crate::field::Field] = &[$($crate::field::Field {
                    name: stringify!($field),
                    help: concat!($($help),+).trim_ascii_start(),
                    ..$definition
                }),*];
                [$(<$part_type>::fields(),)* OWN.iter().collect::<Vec<_>>()].concat()
            }

            fn from_values(values: &$crate::Values) -> Self {
                Self {
                    $($part: <$part_type>::from_values(values),)*
                    $($field: values.get(stringify!($field)),)*
                }
            }
        }
    };
}

/// Gives each variant of an enum its spelling and its label.
macro_rules! choices {
    ($type:ty { $($variant:ident: $name:literal $label:literal,)+ }) => {
        impl $crate::inputs::Choice for $type {
            const OPTIONS: &'static [(&'static str, &'static str)] = &[$(($name, $label)),+];
            const VARIANTS: &'static [Self] = &[$(Self::$variant),+];
        }

        impl $crate::inputs::FromValue for $type {
            fn from_value(value: &$crate::field::Value) -> Option<Self> {
                match value {
                    $($crate::field::Value::Text(text) if text == $name => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}
