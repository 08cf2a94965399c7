//! Slips at the edges of the grid, in words.

use super::{REMAINDER, Wording, listed, said};
use crate::Edges;
use crate::check::Cause;
use crate::check::model::Evidence;
use crate::check::model::slip::{ALL, BOTTOM, LEFT, Modulus, Past, RIGHT, Sides, Slip, TOP};

/// Such as "top and left edges".
fn edges_named(sides: Sides) -> String {
    let names = [(TOP, "top"), (BOTTOM, "bottom"), (LEFT, "left"), (RIGHT, "right")];
    let names = listed(names.into_iter().filter(|(side, _)| sides & side != 0).map(|(_, name)| name));
    match sides {
        ALL => "edges".into(),
        _ => format!("{names} edge{}", if sides.count_ones() > 1 { "s" } else { "" }),
    }
}

/// Such as "row 0 and column 0".
fn lines_named(sides: Sides) -> String {
    let names = [(TOP, "row 0"), (LEFT, "column 0"), (BOTTOM, "the last row"), (RIGHT, "the last column")];
    listed(names.into_iter().filter(|(side, _)| sides & side != 0).map(|(_, name)| name))
}

pub(super) fn of_edges(slip: Slip, evidence: &Evidence) -> Wording {
    let edges = evidence.task.grid.edges();
    let mend = match edges {
        Edges::Dead => {
            "Cells past the edges are dead: skip any neighbour whose row or column is outside the grid."
        }
        Edges::Wrap => {
            "On a torus the first column is next to the last, and so are the rows: `(i - 1 + n) % n`."
        }
        _ => "These edges are joined with a twist or a shift.",
    };
    let other = |summary: String| said(Cause::WrongEdges, summary, mend);
    let verb = |sides: Sides, one: &'static str, many: &'static str| {
        if sides.count_ones() == 1 { one } else { many }
    };
    match slip {
        Slip::Past(sides, Past::Dead) => said(
            Cause::DeadEdges,
            format!("its {} {} dead", edges_named(sides), verb(sides, "is", "are")),
            format!("It is what dead edges give, but these edges should be joined.\n{mend}"),
        ),
        Slip::Past(sides, Past::Opposite) => said(
            Cause::WrappedEdges,
            format!("its {} {}", edges_named(sides), verb(sides, "wraps", "wrap")),
            match sides & (RIGHT | BOTTOM) {
                0 => {
                    format!("In Python an index of -1 is the last element, and raises no IndexError.\n{mend}")
                }
                _ => format!("It is what a plain torus gives: your edges wrap.\n{mend}"),
            },
        ),
        Slip::Past(_, Past::Flat { .. }) => said(
            Cause::RowsRunTogether,
            "its rows run together",
            "The end of each row is taken for a neighbour of the start of the next one. That happens when\n\
             only `row * width + column` is checked, or a column outside the grid is used. Deal with the row\n\
             and the column each by itself.",
        ),
        Slip::Past(sides, Past::Alive) => {
            other(format!("it counts live cells past the {}", edges_named(sides)))
        }
        Slip::Past(sides, Past::Own(0)) => {
            other(format!("past the {} it counts the edge again", edges_named(sides)))
        }
        Slip::Past(sides, Past::Own(_)) => {
            other(format!("it mirrors the grid at the {}", edges_named(sides)))
        }
        Slip::Past(sides, Past::BeforeOpposite) => {
            other(format!("it wraps one cell short at the {}", edges_named(sides)))
        }
        Slip::Past(sides, Past::OtherSide) => {
            other(format!("it mixes up the width and the height where it wraps the {}", edges_named(sides)))
        }
        Slip::Past(sides, _)
            if !evidence.is_start_given && [ALL, LEFT | RIGHT, TOP | BOTTOM].contains(&sides) =>
        {
            said(
                Cause::WrongEdges,
                format!("it goes wrong along the {}, or does not print the whole grid", edges_named(sides)),
                format!("See that you print every row and column, and then look at how you wrap.\n{mend}"),
            )
        }
        Slip::Past(sides, _) => said(
            Cause::WrongEdges,
            format!("it goes wrong along the {}", edges_named(sides)),
            format!(
                "You may be reading outside your array there, or have a special case with a slip in it.\n{mend}"
            ),
        ),
        Slip::Frozen(sides, _) => said(
            Cause::FrozenBorder,
            match sides {
                ALL => "it never updates the outermost cells".into(),
                _ => format!("it never updates {}", lines_named(sides)),
            },
            "Cells in the first and last rows and columns follow the rules too.\n\
                 Loop over all cells, from 0, and deal with the edge where you count neighbours.",
        ),
        Slip::WrapsEarly { sides, .. } => said(
            if sides & (LEFT | TOP) != 0 { Cause::SkipsFirstLine } else { Cause::SkipsLastLine },
            format!("it wraps one cell early, and so passes over {}", lines_named(sides)),
            "An index is inside the grid if `i >= 0` and `i < n`. Wrap it only if it is not.",
        ),
        Slip::SeesSquare => said(
            Cause::WrongEdges,
            format!(
                "it counts no neighbour past the first {} rows and columns",
                evidence.size.0.min(evidence.size.1)
            ),
            "You test rows and columns against the same bound. Test one against the height, and one the width.",
        ),
        Slip::CountBreaksOff { .. } => said(
            Cause::WrongEdges,
            "it stops counting at the first neighbour that is outside the grid",
            "An exception or a `break` ends the whole count. Deal with that one neighbour, and go on to the next.",
        ),
        Slip::Slices => said(
            Cause::WrongEdges,
            "it counts neighbours in a slice, which is empty in row 0 and column 0 and never wraps",
            "`grid[-1:2]` is empty, since -1 is the last index. Start at `max(i - 1, 0)`, or on a torus use `%`.",
        ),
        Slip::LivesOutside(_) => said(
            Cause::WrongEdges,
            "its cells live on outside the grid",
            "Cells are born past the edges, and then count as neighbours. Update only the cells of the grid.",
        ),
        Slip::Corners(_) => said(
            Cause::WrongEdges,
            "it goes wrong in the corners",
            match evidence.task.grid.edges() {
                Edges::Dead => "A corner cell has just three neighbours. Look at your special cases.",
                _ => {
                    "A corner cell has the opposite corner for a neighbour too. If you copy edges, copy the corners."
                }
            },
        ),
        Slip::Blind(sides) => said(
            if sides & (LEFT | TOP) != 0 { Cause::SkipsFirstLine } else { Cause::SkipsLastLine },
            format!("it never counts neighbours in {}", lines_named(sides)),
            "Your test of the bounds is one too strict. An index is inside the grid if `i >= 0` and `i < n`.",
        ),
        Slip::Modulus(_, Modulus::OneShort) => other("it wraps with a modulus that is one too small".into()),
        Slip::Modulus(..) => other("it mixes up the width and the height where it wraps".into()),
        _ if edges == Edges::Dead => {
            said(Cause::NegativeModulo, "it wraps with %, and these edges are dead", mend)
        }
        _ => said(
            Cause::NegativeModulo,
            "it takes % of a negative number",
            format!("The right and bottom edges wrap, but the left and top ones do not.\n{REMAINDER}"),
        ),
    }
}
