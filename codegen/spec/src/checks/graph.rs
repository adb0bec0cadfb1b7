use std::collections::HashMap;
use std::hash::Hash;

/// The nodes that the `roots` lead to, each after all that it leads to, and the cycles among them.
/// It does not recurse, since a schema decides how long the paths are.
pub(super) fn sort<N: Copy + Eq + Hash>(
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
