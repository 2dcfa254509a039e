//! Numbers that carry their unit, so that bits cannot pass for bytes between crates.
//!
//! Each displays as people read it, and serialises as its bare number. Rates are one way.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul};

use serde::Serialize;

use crate::show;

macro_rules! unit {
    ($(#[$doc:meta])* $name:ident, $show:path) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
        #[serde(transparent)]
        pub struct $name(pub f64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&$show(self.0))
            }
        }

        impl Add for $name {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
                amounts.fold(Self(0.0), Add::add)
            }
        }

        impl Mul<f64> for $name {
            type Output = Self;

            fn mul(self, factor: f64) -> Self {
                Self(self.0 * factor)
            }
        }

        impl Div<f64> for $name {
            type Output = Self;

            fn div(self, divisor: f64) -> Self {
                Self(self.0 / divisor)
            }
        }

        impl Div for $name {
            type Output = f64;

            fn div(self, other: Self) -> f64 {
                self.0 / other.0
            }
        }
    };
}

unit!(
    /// 10⁹ bits a second, in which ports and links are sold.
    Gbps,
    show::gbps
);
unit!(
    /// 10⁹ bytes a second, in which programs see their bandwidth.
    Gbs,
    show::gbs
);
unit!(Bytes, show::decimal_bytes);
unit!(Watts, show::watts);
unit!(Dollars, show::dollars);

impl From<Gbps> for Gbs {
    fn from(rate: Gbps) -> Self {
        Self(rate.0 / 8.0)
    }
}

impl Gbs {
    pub fn bytes_per_s(self) -> f64 {
        self.0 * 1e9
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_and_bytes_stay_apart() {
        let port = Gbps(400.0);
        assert_eq!((port * 8.0).to_string(), "3.2 Tb/s");
        assert_eq!(Gbs::from(port).to_string(), "50 GB/s");
    }
}
