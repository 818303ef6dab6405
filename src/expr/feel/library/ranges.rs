//! How points and ranges lie to one another (DMN 10.3.4.7).
//!
//! An excluded endpoint is taken to lie a hair inside its range, and a point to be a range that starts and ends on
//! itself. Every relation is then a comparison of edges.

use std::cmp::Ordering;

use crate::expr::datum::{Datum, Endpoint};
use crate::expr::failure::{Failure, Outcome};
use crate::expr::function::{Call, Function, function};

pub static FUNCTIONS: &[Function] = &[
    function("before(a,b)", |call| relate(call, 0, Edges::is_before)),
    function("after(a,b)", |call| relate(call, 1, Edges::is_before)),
    function("meets(a,b)", |call| relate(call, 0, Edges::meets)),
    function("met by(a,b)", |call| relate(call, 1, Edges::meets)),
    function("overlaps(a,b)", |call| relate(call, 0, |edges| edges.end_to_start.is_ge() && edges.start_to_end.is_le())),
    function("overlaps before(a,b)", |call| relate(call, 0, Edges::overlaps_before)),
    function("overlaps after(a,b)", |call| relate(call, 1, Edges::overlaps_before)),
    function("finishes(a,b)", |call| relate(call, 0, Edges::finishes)),
    function("finished by(a,b)", |call| relate(call, 1, Edges::finishes)),
    function("during(a,b)", |call| relate(call, 0, Edges::is_during)),
    function("includes(a,b)", |call| relate(call, 1, Edges::is_during)),
    function("starts(a,b)", |call| relate(call, 0, Edges::starts)),
    function("started by(a,b)", |call| relate(call, 1, Edges::starts)),
    function("coincides(a,b)", |call| relate(call, 0, |edges| edges.starts.is_eq() && edges.ends.is_eq())),
];

/// How each edge of the subject compares with each edge of the other.
struct Edges {
    starts: Ordering,
    ends: Ordering,
    start_to_end: Ordering,
    end_to_start: Ordering,
}

impl Edges {
    fn is_before(&self) -> bool {
        self.end_to_start.is_lt()
    }

    fn meets(&self) -> bool {
        self.end_to_start.is_eq()
    }

    fn overlaps_before(&self) -> bool {
        self.starts.is_lt() && self.end_to_start.is_ge() && self.ends.is_le()
    }

    fn finishes(&self) -> bool {
        self.ends.is_eq() && self.starts.is_ge()
    }

    fn is_during(&self) -> bool {
        self.starts.is_ge() && self.ends.is_le()
    }

    fn starts(&self) -> bool {
        self.starts.is_eq() && self.ends.is_le()
    }
}

/// A value, and a hair above (1) or below (-1) it.
type Edge = (Datum, i8);

/// Asks `relation` of the argument at index `subject` and the other one.
#[inline(never)]
fn relate(call: &Call, subject: usize, relation: fn(&Edges) -> bool) -> Outcome {
    let ([start, end], [other_start, other_end]) = (&edges(call.any(subject))?, &edges(call.any(1 - subject))?);
    let compare = |left: &Edge, right: &Edge| Ok(left.0.order(&right.0, call.budget)?.then(left.1.cmp(&right.1)));
    Ok(Datum::from(relation(&Edges {
        starts: compare(start, other_start)?,
        ends: compare(end, other_end)?,
        start_to_end: compare(start, other_end)?,
        end_to_start: compare(end, other_start)?,
    })))
}

fn edges(datum: &Datum) -> Outcome<[Edge; 2]> {
    let [start, end] = match datum {
        Datum::Range(range) => range.content.endpoints(),
        point => [(); 2].map(|()| Endpoint { value: point.clone(), is_included: true }),
    };
    if start.value.is_null() || end.value.is_null() {
        return Err(Failure::mismatch("a point or a range with two ends", datum));
    }
    Ok([(start.value, i8::from(!start.is_included)), (end.value, -i8::from(!end.is_included))])
}
