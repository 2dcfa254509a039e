//! A tool's typed input, and the macro that declares it together with its fields.

use crate::field::{Field, Sharing};
use crate::form::Form;
use crate::values::Values;
use fabricalc_model::value::FromValue;

/// A struct made by [`inputs!`](crate::inputs!).
pub trait Inputs: Sized {
    fn fields() -> &'static [&'static Field];
    fn from_values(values: &Values) -> Self;

    fn defaults() -> Self {
        Self::from_values(&Form::new(Self::fields()).values().expect("defaults can be read"))
    }
}

/// Declares a tool's input struct together with its fields. A member's doc comment is its help.
///
/// `..name: Type` takes in another such struct, whose fields come first. With `struct Name: Shared`
/// the members have one value in all the tools that take the struct in.
#[macro_export]
macro_rules! inputs {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident $(: $sharing:ident)? {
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

        const _: () = {
            use std::sync::LazyLock;

            use $crate::inputs::{Inputs, gather};

            static OWN: LazyLock<Vec<$crate::field::Field>> = LazyLock::new(|| {
                let fields = [$($crate::field::Field {
                    name: stringify!($field),
                    help: concat!($($help),+).trim_ascii_start(),
                    ..$definition
                }),*];
                fields$(.map(|field| field.sharing($crate::field::Sharing::$sharing)))?.into()
            });
            static ALL: LazyLock<Vec<&$crate::field::Field>> =
                LazyLock::new(|| gather(&[$(<$part_type>::fields()),*], &OWN));

            impl Inputs for $name {
                fn fields() -> &'static [&'static $crate::field::Field] {
&ALL
                }

                fn from_values(values: &$crate::values::Values) -> Self {
                    Self {
                        $($part: <$part_type>::from_values(values),)*
                        $($field: $crate::inputs::member(&OWN, stringify!($field), values),)*
                    }
                }
            }
        };
    };
}

/// The fields of a struct's parts, each once, and then its own. One that stands for another takes its place.
#[doc(hidden)]
pub fn gather(parts: &[&[&'static Field]], own: &'static [Field]) -> Vec<&'static Field> {
    let mut fields: Vec<&Field> = Vec::new();
    for field in parts.concat() {
        if !fields.contains(&field) {
            fields.push(field);
        }
    }
    for field in own {
        match fields.iter_mut().find(|other| field.sharing == Sharing::StandsFor(other.name)) {
            Some(replaced) => *replaced = field,
            None => fields.push(field),
        }
    }
    fields
}

/// A member's value. Where the field that stands for it has none, that is its default.
#[doc(hidden)]
pub fn member<T: FromValue>(fields: &[Field], name: &str, values: &Values) -> T {
    let default =
        || T::from_value(&fields.iter().find(|field| field.name == name)?.default_value());
    values
        .get(name)
        .or_else(default)
        .expect("a field suits its member's type, as the test of every tool shows")
}
