//! The value of an input, once its text has been read.

use crate::choice::Choice;
use crate::units::{Bytes, Dollars, Gbps, Gbs, Watts};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Unset,
    Flag(bool),
    Number(f64),
    Numbers(Vec<f64>),
    Text(String),
}

/// A type that an input may have.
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
    Gbps: Value::Number(number) => Gbps(*number);
    Gbs: Value::Number(number) => Gbs(*number);
    Bytes: Value::Number(number) => Bytes(*number);
    Watts: Value::Number(number) => Watts(*number);
    Dollars: Value::Number(number) => Dollars(*number);
    String: Value::Text(text) => text.clone();
    Vec<u64>: Value::Numbers(numbers) => numbers.iter().map(|&number| number as u64).collect();
}

impl<T: Choice> FromValue for T {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Text(name) = value { T::named(name) } else { None }
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::Unset { Some(None) } else { T::from_value(value).map(Some) }
    }
}
