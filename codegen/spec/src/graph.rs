//! Orders and cycles of directed graphs.

use std::collections::HashMap;
use std::hash::Hash;

/// The nodes that the `roots` lead to, each after all that it leads to, and the cycles among them.
/// It does not recurse, since a schema decides how long the paths are.
pub(crate) fn sort<N: Copy + Eq + Hash>(
    roots: impl IntoIterator<Item = N>,
    successors: impl Fn(N) -> Vec<N>,
) -> (Vec<N>, Vec<Vec<N>>) {
    let (mut order, mut cycles) = (Vec::new(), Vec::new());
    // The depth of each node that is on the path, and `None` for one that is done.
    let mut seen = HashMap::<N, Option<usize>>::new();
    let mut path = Vec::<(N, std::vec::IntoIter<N>)>::new();
    let mut roots = roots.into_iter();
    loop {
        let next = match path.last_mut() {
            Some((_, waiting)) => waiting.next(),
            None => roots.next(),
        };
        match next.map(|node| (node, seen.get(&node))) {
            Some((node, None)) => {
                seen.insert(node, Some(path.len()));
                path.push((node, successors(node).into_iter()));
            }
            Some((_, Some(&Some(depth)))) if cycles.len() < crate::MAX_ERRORS => {
                cycles.push(path[depth..].iter().map(|(node, _)| *node).collect());
            }
            Some(_) => {}
            None => {
                let Some((node, _)) = path.pop() else { return (order, cycles) };
                seen.insert(node, None);
                order.push(node);
            }
        }
    }
}

/// A number for each node that the `roots` lead to. Two nodes have the same number if each leads to the other.
pub(crate) fn components<N: Copy + Eq + Hash>(
    roots: impl IntoIterator<Item = N>,
    successors: impl Fn(N) -> Vec<N>,
) -> HashMap<N, usize> {
    let (order, _) = sort(roots, &successors);
    let mut predecessors = HashMap::<N, Vec<N>>::new();
    for &node in &order {
        successors(node).into_iter().for_each(|next| predecessors.entry(next).or_default().push(node));
    }
    let mut numbers = HashMap::new();
    for (number, &first) in order.iter().enumerate().rev() {
        let mut waiting = vec![first];
        while let Some(node) = waiting.pop() {
            if let std::collections::hash_map::Entry::Vacant(entry) = numbers.entry(node) {
                entry.insert(number);
                waiting.extend(predecessors.get(&node).into_iter().flatten());
            }
        }
    }
    numbers
}
