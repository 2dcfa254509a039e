//! Closed sets whose members have one spelling in inputs, links and reports, and a label for
//! people.

/// Implemented by [`choices!`](crate::choices).
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    /// The name and the label of each of [`Self::ALL`].
    const OPTIONS: &'static [(&'static str, &'static str)];

    fn name(self) -> &'static str;

    fn label(self) -> &'static str;

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.name() == name)
    }
}

/// Gives each variant of an enum its name and its label.
#[macro_export]
macro_rules! choices {
    ($type:ty { $($variant:ident: $name:literal $label:literal,)+ }) => {
        impl $crate::choice::Choice for $type {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const OPTIONS: &'static [(&'static str, &'static str)] = &[$(($name, $label)),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)+
                }
            }
        }
    };
}
