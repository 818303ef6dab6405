/// Sorts by a number, and keeps the order of ties.
///
/// The standard sort is some kilobytes of wasm for each type that it sorts, so every type goes through this one.
pub(crate) fn sort_by_number<T>(items: &mut Vec<T>, number: impl Fn(&T) -> u64) {
    if items.is_sorted_by_key(&number) {
        return;
    }
    let order = order_of(items.iter().map(number).collect());
    let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|position| unsorted[position].take()));
}

#[inline(never)]
fn order_of(numbers: Vec<u64>) -> Vec<usize> {
    let mut pairs: Vec<_> = numbers.into_iter().zip(0..).collect();
    pairs.sort_unstable();
    pairs.into_iter().map(|(_, position)| position).collect()
}
