//! Reading and printing enums by the names that the command line uses.

/// Implements `FromStr` and `Display` from the enum's table `NAMES: [(Self, &str); _]`.
macro_rules! by_name {
    ($enum:ty, $noun:literal) => {
        impl std::str::FromStr for $enum {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let found = Self::NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
                found.map(|&(value, _)| value).ok_or_else(|| {
                    let (text, names) = ($crate::error::quoted(text), Self::NAMES.map(|(_, name)| name));
                    let names = names.join(", ");
                    $crate::Error::argument(format!("{text} is no {}; choose from {names}", $noun))
                })
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let found = Self::NAMES.iter().find(|(value, _)| value == self);
                formatter.pad(found.expect("every variant has a name").1)
            }
        }
    };
}
pub(crate) use by_name;

/// Declares an enum whose variants each have a name beside them, after the noun by which errors call it.
macro_rules! named {
    (
        $(#[$about:meta])* pub enum $enum:ident: $noun:literal {
            $($(#[$about_variant:meta])* $variant:ident = $name:literal,)*
        }
    ) => {
        $(#[$about])* pub enum $enum { $($(#[$about_variant])* $variant,)* }

        impl $enum {
            const NAMES: [(Self, &str); [$($name),*].len()] = [$((Self::$variant, $name)),*];
        }

        $crate::named::by_name!($enum, $noun);
    };
}
pub(crate) use named;
