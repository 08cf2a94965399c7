//! Whole numbers of any size, as quick as machine words while they are small.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Shl, Shr, Sub, SubAssign};
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{Signed, ToPrimitive};
use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::error::quoted;
use crate::{Error, Result};

/// An exact whole number: a generation, a population or a coordinate.
///
/// ```
/// use lifework::Integer;
///
/// let far: Integer = "2^100".parse()?;
/// assert_eq!((far + 1).to_string(), "1267650600228229401496703205377");
/// assert_eq!("1,000".parse::<Integer>()?, 1000);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Integer(Digits);

/// `Big` never holds a value that fits `Small`, so equal values compare and hash alike.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Digits {
    Small(i64),
    Big(Arc<BigInt>),
}
use Digits::{Big, Small};

/// Longer numbers are refused when parsed, since `9^9999999999` would never finish.
const MOST_PARSED_BITS: u64 = 1 << 16;

impl Integer {
    pub(crate) const ZERO: Self = Self(Small(0));

    #[inline(never)]
    fn from_big(value: BigInt) -> Self {
        Self(value.to_i64().map_or_else(|| Big(Arc::new(value)), Small))
    }

    #[cold]
    #[inline(never)]
    fn from_wide(value: impl Into<BigInt>) -> Self {
        Self::from_big(value.into())
    }

    fn big(&self) -> Cow<'_, BigInt> {
        match &self.0 {
            Small(value) => Cow::Owned(BigInt::from(*value)),
            Big(value) => Cow::Borrowed(value),
        }
    }

    /// The slow way, kept out of line so that each of the many sums in the library is short and quick to compile.
    #[cold]
    #[inline(never)]
    fn with_big<T>(&self, other: &Self, operation: fn(&BigInt, &BigInt) -> T) -> T {
        operation(&self.big(), &other.big())
    }

    pub(crate) fn power_of_two(exponent: u32) -> Self {
        &Self::from(1) << exponent
    }

    /// The value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Small(value) => Some(value),
            Big(_) => None,
        }
    }

    /// The value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Small(value) => u64::try_from(*value).ok(),
            Big(value) => value.to_u64(),
        }
    }

    /// The nearest floating-point number, or an infinity.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Small(value) => *value as f64,
            Big(value) => value.to_f64().unwrap_or(f64::NAN),
        }
    }

    /// How many bits the magnitude takes.
    pub(crate) fn bit_length(&self) -> u64 {
        match &self.0 {
            Small(value) => u64::from(64 - value.unsigned_abs().leading_zeros()),
            Big(value) => value.bits(),
        }
    }

    /// One bit, in two's complement.
    #[inline]
    pub(crate) fn bit(&self, place: u32) -> bool {
        match &self.0 {
            Small(value) => value >> place.min(63) & 1 == 1,
            Big(value) => value.bit(place.into()),
        }
    }

    /// The quotient, rounded down, and the remainder.
    pub(crate) fn divided(&self, divisor: u64) -> (Self, u64) {
        (Self::from_big(self.big().div_floor(&divisor.into())), self.modulo(divisor))
    }

    /// The remainder in `0..modulus`.
    #[inline]
    pub(crate) fn modulo(&self, modulus: u64) -> u64 {
        match (&self.0, i64::try_from(modulus)) {
            (Small(value), Ok(modulus)) => value.rem_euclid(modulus) as u64,
            _ => self.with_big(&modulus.into(), |value, modulus| {
                value.mod_floor(modulus).to_u64().expect("it is below the modulus")
            }),
        }
    }
}

impl Default for Integer {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<&Integer> for Integer {
    #[inline]
    fn from(value: &Integer) -> Self {
        value.clone()
    }
}

macro_rules! interoperate_with {
    ($($primitive:ty),*) => {$(
        impl From<$primitive> for Integer {
            #[inline]
            fn from(value: $primitive) -> Self {
                value.to_i64().map_or_else(|| Self::from_wide(value), |small| Self(Small(small)))
            }
        }

        impl PartialEq<$primitive> for Integer {
            #[inline]
            fn eq(&self, other: &$primitive) -> bool {
                self.cmp(&Self::from(*other)).is_eq()
            }
        }

        impl PartialOrd<$primitive> for Integer {
            #[inline]
            fn partial_cmp(&self, other: &$primitive) -> Option<Ordering> {
                Some(self.cmp(&Self::from(*other)))
            }
        }
    )*};
}
interoperate_with!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

macro_rules! operator {
    ($name:ident, $method:ident, $checked:ident, $slow:ident) => {
        fn $slow(left: &BigInt, right: &BigInt) -> Integer {
            Integer::from_big(left.$method(right))
        }

        impl<T: Into<Integer>> $name<T> for &Integer {
            type Output = Integer;

            #[inline]
            fn $method(self, other: T) -> Integer {
                let other = other.into();
                if let (Small(left), Small(right)) = (&self.0, &other.0)
                    && let Some(result) = left.$checked(*right)
                {
                    return Integer(Small(result));
                }
                self.with_big(&other, $slow)
            }
        }

        impl<T: Into<Integer>> $name<T> for Integer {
            type Output = Integer;

            #[inline]
            fn $method(self, other: T) -> Integer {
                (&self).$method(other)
            }
        }
    };
}
operator!(Add, add, checked_add, big_sum);
operator!(Sub, sub, checked_sub, big_difference);
operator!(Mul, mul, checked_mul, big_product);

impl<T: Into<Integer>> AddAssign<T> for Integer {
    #[inline]
    fn add_assign(&mut self, other: T) {
        *self = &*self + other;
    }
}

impl<T: Into<Integer>> SubAssign<T> for Integer {
    #[inline]
    fn sub_assign(&mut self, other: T) {
        *self = &*self - other;
    }
}

impl Neg for &Integer {
    type Output = Integer;

    fn neg(self) -> Integer {
        Integer::ZERO - self
    }
}

impl Shl<u32> for &Integer {
    type Output = Integer;

    #[inline(never)]
    fn shl(self, places: u32) -> Integer {
        match self.0 {
            Small(value) if places < 64 => Integer::from(i128::from(value) << places),
            _ => Integer::from_big(self.big().as_ref() << places),
        }
    }
}

/// Rounds towards minus infinity.
impl Shr<u32> for &Integer {
    type Output = Integer;

    #[inline]
    fn shr(self, places: u32) -> Integer {
        match &self.0 {
            Small(value) => Integer(Small(value >> places.min(63))),
            Big(_) => self.with_big(&places.into(), |value, places| {
                Integer::from_big(value >> places.to_u32().unwrap_or(u32::MAX))
            }),
        }
    }
}

impl Ord for Integer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Small(left), Small(right)) => left.cmp(right),
            _ => self.with_big(other, BigInt::cmp),
        }
    }
}

impl PartialOrd for Integer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Small(value) => value.fmt(formatter),
            Big(value) => value.fmt(formatter),
        }
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// A JSON number with all its digits. Past 64 bits, only serde_json's writers know it for a number.
impl Serialize for Integer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Small(value) => serializer.serialize_i64(*value),
            Big(value) => {
                RawValue::from_string(value.to_string()).map_err(S::Error::custom)?.serialize(serializer)
            }
        }
    }
}

/// Reads `1000`, `-1000`, `1_000`, `1,000`, `1e30`, `2.5e6` and `2^100`.
impl FromStr for Integer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Ok(small) = text.parse() {
            return Ok(Self(Small(small)));
        }
        let magnitude = parse_magnitude(text.strip_prefix(['-', '+']).unwrap_or(text));
        // The checks on the way only bound the work; this one is exact, whatever the spelling.
        let fits = |magnitude: &BigInt| (magnitude - 1u8).bits() <= MOST_PARSED_BITS;
        let magnitude = magnitude.and_then(|magnitude| Some(magnitude).filter(fits).ok_or(Fault::TooLarge));
        let magnitude = magnitude.map_err(|fault| {
            Error::argument(match fault {
                Fault::Malformed => format!(
                    "{} is not a whole number; write it like 1000, 1,000, 1e30 or 2^100",
                    quoted(text)
                ),
                Fault::TooLarge => {
                    format!("{} is too large; numbers stop at 2^{MOST_PARSED_BITS}", quoted(text))
                }
            })
        })?;
        Ok(Self::from_big(if text.starts_with('-') { -magnitude } else { magnitude }))
    }
}

enum Fault {
    Malformed,
    TooLarge,
}

fn parse_magnitude(text: &str) -> Result<BigInt, Fault> {
    if let Some((base, exponent)) = text.split_once('^') {
        return power(parse_digits(base)?, parse_digits(exponent)?);
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
        return parse_digits(text);
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Fault::Malformed);
    }
    let exponent = parse_digits(exponent.strip_prefix('+').unwrap_or(exponent))? - fraction.len();
    Ok(parse_digits(&format!("{}{fraction}", parse_digits(whole)?))? * power(10.into(), exponent)?)
}

fn power(base: BigInt, exponent: BigInt) -> Result<BigInt, Fault> {
    if exponent.is_negative() {
        return Err(Fault::Malformed);
    }
    let least_bits = |exponent: &u32| base.bits().saturating_sub(1) * u64::from(*exponent);
    let exponent = exponent.to_u32().filter(|exponent| least_bits(exponent) <= MOST_PARSED_BITS);
    Ok(base.pow(exponent.ok_or(Fault::TooLarge)?))
}

/// Commas must part thousands: to half the world, `1,5` is one and a half.
fn parse_digits(text: &str) -> Result<BigInt, Fault> {
    let all_digits = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    let thousands = text.split_once(',').is_none_or(|(first, rest)| {
        first.len() <= 3 && !first.starts_with('0') && rest.split(',').all(|group| group.len() == 3)
    });
    if !thousands || !text.split([',', '_']).all(all_digits) {
        return Err(Fault::Malformed);
    }
    let digits = text.replace([',', '_'], "");
    if digits.len() as u64 > MOST_PARSED_BITS / 3 {
        return Err(Fault::TooLarge);
    }
    digits.parse().map_err(|_| Fault::Malformed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for text in ["1000", "+1000", "1_000", "1,000", "1e3", "1E+3", "0.1e4", "1.000e3", "10^3"] {
            assert_eq!(text.parse::<Integer>().unwrap(), 1000, "{text}");
        }
        assert_eq!("1e30".parse::<Integer>().unwrap(), 10u128.pow(30));
        assert_eq!("-2^100".parse::<Integer>().unwrap(), -(1i128 << 100));
    }

    #[test]
    fn refuses_what_is_not_a_whole_number() {
        for text in ["", "ten", "1.5", "1,5", "0,500", "1.25e1", "1e-3", "2^", "--1", "1__0", "9^9999999999"]
        {
            assert!(text.parse::<Integer>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_limit_is_the_same_in_every_spelling() {
        let largest: Integer = "2^65536".parse().unwrap();
        assert_eq!(largest.to_string().parse::<Integer>().unwrap(), largest);
        for text in ["5^32643", "3^65536", "1e19729", &(&largest + 1).to_string()] {
            assert!(text.parse::<Integer>().unwrap_err().to_string().contains("too large"), "{text}");
        }
    }

    #[test]
    fn arithmetic_is_exact_across_the_word_boundary() {
        let values = [0, 1, -1, 63, -64, i64::MAX, i64::MIN, i64::MAX - 1].map(i128::from);
        for (left, right) in values.iter().flat_map(|&left| values.map(|right| (left, right))) {
            let number = Integer::from(left);
            assert_eq!(&number + right, left + right);
            assert_eq!(&number - right, left - right);
            assert_eq!(&number * right, left * right);
            assert_eq!(&(&number + right) >> 3, (left + right) >> 3);
            assert_eq!(&(&number << 70) >> 70, number);
            assert_eq!((&number - right).modulo(7), (left - right).rem_euclid(7) as u64);
            assert_eq!((&number + right).bit(64), (left + right) >> 64 & 1 == 1);
        }
    }
}
