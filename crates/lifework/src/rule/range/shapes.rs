//! The neighbourhoods of Larger than Life, as Golly names them.

/// A neighbourhood, apart from whether a cell counts itself.
pub(super) struct Shape {
    pub weights: Vec<i16>,
    pub flips: bool,
    /// What each state counts for, if the rule says.
    pub values: Option<Vec<u8>>,
    /// Whether the weights say all there is to say about the cell itself.
    pub weighs_centre: bool,
}

impl Shape {
    /// Reads what follows `N`, in upper case.
    pub fn parse(text: &str, range: i64) -> Result<Self, String> {
        let most = match text {
            "G" => 50,
            "L" => 250,
            _ => 500,
        };
        if !(1..=most).contains(&range) {
            return Err(format!("the range must be from 1 to {most}"));
        }
        let (rest, flips) = (text.get(1..).unwrap_or_default(), text.ends_with('L'));
        // A last H only asks for a hexagonal picture.
        let digits = rest.strip_suffix(['H', 'L']).unwrap_or(rest);
        let cells = (2 * range as usize + 1).pow(2);
        let unknown = "its neighbourhood, after N, must be one of M N C 2 B D + X * # H A 3 L G @ W";
        let (weights, values) = match (text.chars().next(), digits.split_once(',')) {
            (Some('@'), _) => (custom(digits, cells)?, None),
            (Some('W'), Some((weights, values))) => (weighted(weights, cells)?, Some(hexadecimal(values)?)),
            (Some('W'), None) => (weighted(digits, cells)?, None),
            _ => (named(text, range).ok_or(unknown)?, None),
        };
        Ok(Self { weights, flips, values, weighs_centre: text.starts_with('W') })
    }
}

fn named(letter: &str, range: i64) -> Option<Vec<i16>> {
    let holds: fn(i64, i64, i64) -> bool = match letter {
        "M" | "G" => |_, _, _| true,
        "N" => |x, y, range| x.abs() + y.abs() <= range,
        "C" => |x, y, range| x * x + y * y <= range * range + range,
        "2" => |x, y, range| x * x + y * y <= range * range,
        "B" => |x, y, _| (x + y) % 2 != 0,
        "D" => |x, y, _| (x + y) % 2 == 0,
        "+" => |x, y, _| x == 0 || y == 0,
        "X" => |x, y, _| x.abs() == y.abs(),
        "*" => |x, y, _| x == 0 || y == 0 || x.abs() == y.abs(),
        "#" => |x, y, _| x.abs() == 1 || y.abs() == 1,
        "H" => |x, y, range| (x - y).abs() <= range,
        "A" => |x, y, _| x == 0 || y == 0 || x == y,
        "3" => |x, y, _| (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0),
        "L" => |x, y, range| y.abs() <= range && x.abs() <= 2 * range - y.max(-1 - y),
        _ => return None,
    };
    let weight = |x: i64, y: i64| match letter {
        "G" => ((range + 1 - x.abs()) * (range + 1 - y.abs())) as i16,
        _ => ((x, y) != (0, 0) && holds(x, y, range)).into(),
    };
    let reach = if letter == "L" { 2 * range } else { range };
    Some((-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| weight(x, y))).collect())
}

fn hexadecimal(text: &str) -> Result<Vec<u8>, String> {
    let digit = |symbol: char| {
        symbol.to_digit(16).map(|digit| digit as u8).ok_or(format!("{symbol:?} is not a hexadecimal digit"))
    };
    text.chars().map(digit).collect()
}

/// The weights of `N@`, which has a bit for each cell but the middle one.
fn custom(text: &str, cells: usize) -> Result<Vec<i16>, String> {
    let digits = hexadecimal(text)?;
    if digits.len() != cells / 4 {
        return Err(format!("at this range, N@ takes {} digits, and not {}", cells / 4, digits.len()));
    }
    let mut weights =
        Vec::from_iter(digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| i16::from(digit >> bit & 1))));
    weights.insert(cells / 2, 0);
    Ok(weights)
}

/// The weights of `NW`, which has one digit or two for each cell, with the sign in the highest bit.
fn weighted(text: &str, cells: usize) -> Result<Vec<i16>, String> {
    let digits = hexadecimal(text)?;
    let (count, doubled) = (digits.len(), 2 * cells);
    if count != cells && count != doubled {
        return Err(format!("at this range, NW takes {cells} or {doubled} digits, and not {count}"));
    }
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |size, digit| size << 4 | digit);
        if digits[0] < 8 { i16::from(size) } else { -i16::from(size) }
    };
    Ok(digits.chunks(count / cells).map(weight).collect())
}
