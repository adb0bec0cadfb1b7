use std::iter::successors;

use flver2::{MemberType, Model, Node, Semantic, SkeletonEntry};
use layoutc_runtime::Context;

use super::Editor;
use crate::{
    Result,
    error::{does_not_fit, invalid, named},
    space::{Pose, normals_name_nodes, parents_first},
    vertices::{Encoded, Vertices, needs_wide_bones},
};

/// The index that names no node.
pub(super) const NONE: i16 = -1;

impl Editor<'_> {
    /// Adds nodes after the others, each as the last child of its `parent`, and to both skeleton lists. Gives the
    /// index of the first.
    pub fn add_nodes(&mut self, added: Vec<Node>) -> Result<usize> {
        let first = self.model.nodes.len();
        self.set_nodes([self.model.nodes.clone(), added].concat())?;
        Ok(first)
    }

    /// Replaces the nodes with as many or more. Child and sibling links are made from `parent`, here and in both
    /// skeleton lists, and the bounds of meshes that move follow them. What named no node still names none.
    ///
    /// # Errors
    /// If there are fewer nodes than before, or a changed parent does not exist or makes a cycle.
    pub fn set_nodes(&mut self, mut nodes: Vec<Node>) -> Result<()> {
        let (old_len, len) = (self.model.nodes.len(), nodes.len());
        if len < old_len {
            return Err(invalid(format_args!("there must be at least {old_len}, since vertices name them by index")))
                .within("nodes");
        }
        let is_moved = |index: usize| self.model.nodes.get(index).is_none_or(|old| old.parent != nodes[index].parent);
        let moved = parents_first(&nodes)?.into_iter().filter(|&index| is_moved(index));
        let moves: Vec<(usize, i16)> = moved.map(|index| (index, nodes[index].parent)).collect();
        if !moves.is_empty() && i16::try_from(len).is_err() {
            return Err(does_not_fit(format_args!("{len} are more than an index can name"))).within("nodes");
        }
        if let Some(&(index, parent)) =
            moves.iter().find(|&&(_, parent)| parent != NONE && named(&nodes, parent).is_none())
        {
            return Err(invalid(format_args!("node {parent} does not exist")))
                .within("parent")
                .item(index)
                .within("nodes");
        }
        if len > old_len {
            renumber_nodes(self.model, &|node| if node < old_len { node } else { node.max(len) })?;
        }
        for (index, node) in nodes.iter_mut().enumerate() {
            let old = self.model.nodes.get_mut(index).map_or([NONE; 4], |old| old.links().map(|link| *link));
            let is_dangling = |link: i16| usize::try_from(link).is_ok_and(|link| (old_len..len).contains(&link));
            node.links().into_iter().zip(old).for_each(|(link, old)| *link = if is_dangling(old) { NONE } else { old });
        }
        relink(&mut nodes, &moves);
        let is_reposed = self
            .model
            .nodes
            .iter()
            .zip(&nodes)
            .any(|(old, new)| (old.parent, placement(old)) != (new.parent, placement(new)));
        let old_pose = Pose::of(self.model).unwrap_or_default();
        self.model.nodes = nodes;
        if i64::from(self.model.version) >= flver2::SKELETON_VERSION {
            for list in [&mut self.model.skeleton.base, &mut self.model.skeleton.all] {
                list.extend((old_len..len).map(|node| SkeletonEntry { node_index: node as i32, ..Default::default() }));
                follow_moves(list, &moves, len);
            }
        }
        self.pose = Pose::of(self.model)?;
        if is_reposed {
            self.refresh_moved_meshes(&old_pose);
        }
        Ok(())
    }

    /// The others keep their stored bounds, which may be looser than their vertices on purpose.
    fn refresh_moved_meshes(&mut self, old_pose: &Pose) {
        for index in 0..self.model.meshes.len() {
            let positions = |pose: &Pose| pose.mesh_positions(self.model, &self.model.meshes[index]).ok();
            if !self.model.meshes[index].dynamic && positions(old_pose) != positions(&self.pose) {
                self.refresh_mesh_bounds(index);
                self.header_is_stale = true;
            }
        }
    }
}

/// A node's transform, in a form that compares and hashes.
pub(super) fn placement(node: &Node) -> [[u32; 3]; 3] {
    [node.translation, node.rotation, node.scale].map(|vector| vector.map(f32::to_bits))
}

/// A place in a tree whose links are positions in one list.
trait Linked {
    /// Its parent, first child, next sibling and previous sibling.
    fn links(&mut self) -> [&mut i16; 4];
}

const PARENT: usize = 0;
const FIRST_CHILD: usize = 1;
const NEXT: usize = 2;
const PREVIOUS: usize = 3;

macro_rules! linked {
    ($($record:ty),*) => {$(
        impl Linked for $record {
            fn links(&mut self) -> [&mut i16; 4] {
                [&mut self.parent, &mut self.first_child, &mut self.next_sibling, &mut self.previous_sibling]
            }
        }
    )*};
}

linked!(Node, SkeletonEntry);

fn link<T: Linked>(tree: &mut [T], at: i16, which: usize) -> Option<&mut i16> {
    tree.get_mut(usize::try_from(at).ok()?)?.links().into_iter().nth(which)
}

/// Takes entries from among their siblings, and makes each the last child of its new parent.
fn relink<T: Linked>(tree: &mut [T], moves: &[(usize, i16)]) {
    /// The parent of an entry that is on its way, so that it is not taken for a root.
    const DETACHED: i16 = i16::MIN;
    // No link can name an entry after these.
    let named = tree.len().min(i16::MAX as usize + 1);
    let tree = &mut tree[..named];
    for &(index, _) in moves {
        let [parent, _, next, previous] = tree[index].links().map(|link| *link);
        for (neighbour, which, to) in [(parent, FIRST_CHILD, next), (previous, NEXT, next), (next, PREVIOUS, previous)]
        {
            if let Some(link) = link(tree, neighbour, which).filter(|link| **link == index as i16) {
                *link = to;
            }
        }
        *tree[index].links()[PARENT] = DETACHED;
    }
    moves.iter().for_each(|&(index, parent)| attach(tree, index, parent));
}

/// Roots are siblings too.
fn attach<T: Linked>(tree: &mut [T], index: usize, parent: i16) {
    let (at, len) = (index as i16, tree.len());
    let eldest = match link(tree, parent, FIRST_CHILD) {
        Some(&mut child) => child,
        None => tree.iter_mut().position(|other| *other.links()[PARENT] == NONE).map_or(NONE, |root| root as i16),
    };
    let siblings = successors(Some(eldest), |&sibling| link(tree, sibling, NEXT).copied());
    let last = siblings.take(len).filter(|&sibling| sibling != NONE && sibling != at).last().unwrap_or(NONE);
    let [own_parent, _, next, previous] = tree[index].links();
    (*own_parent, *next, *previous) = (parent, NONE, last);
    let (neighbour, which) = if last == NONE { (parent, FIRST_CHILD) } else { (last, NEXT) };
    if let Some(link) = link(tree, neighbour, which) {
        *link = at;
    }
}

/// Makes the same moves in a skeleton list, which has an order of its own.
fn follow_moves(list: &mut [SkeletonEntry], moves: &[(usize, i16)], node_count: usize) {
    let mut positions = vec![None; node_count];
    for (position, entry) in list.iter().enumerate() {
        if let Some(slot) = usize::try_from(entry.node_index).ok().and_then(|node| positions.get_mut(node)) {
            *slot = i16::try_from(position).ok();
        }
    }
    let parent_position = |parent| named(&positions, parent).copied().flatten().unwrap_or(NONE);
    let moves = moves.iter().filter_map(|&(node, parent)| Some((positions[node]? as usize, parent_position(parent))));
    relink(list, &Vec::from_iter(moves));
}

/// Changes every node index in a model's dummies and meshes, down to the vertices.
pub(super) fn renumber_nodes(model: &mut Model, new: &dyn Fn(usize) -> usize) -> Result<()> {
    let renumber = |node: i32| usize::try_from(node).map_or(node, |node| new(node) as i32);
    let unpaletted = (0..model.meshes.len()).filter(|&index| model.meshes[index].bone_palette.is_empty());
    let encoded: Vec<_> = unpaletted.map(|index| renumbered_vertices(model, index, new)).collect::<Result<_>>()?;
    encoded.into_iter().flatten().for_each(|buffers| buffers.store(model));
    for mesh in &mut model.meshes {
        mesh.bone_palette.iter_mut().chain([&mut mesh.node_index]).for_each(|node| *node = renumber(*node));
    }
    for node in model.dummies.iter_mut().flat_map(|dummy| [&mut dummy.parent_node_index, &mut dummy.attach_node_index])
    {
        *node = renumber((*node).into()) as i16;
    }
    Ok(())
}

/// A mesh's buffers with the new indices, if any differs.
fn renumbered_vertices(model: &Model, index: usize, new: &dyn Fn(usize) -> usize) -> Result<Option<Encoded>> {
    let mesh = &model.meshes[index];
    let mut vertices = match Vertices::of(model, mesh) {
        Err(_) if (0..model.nodes.len()).all(|node| new(node) == node) => return Ok(None),
        vertices => vertices.item(index).within("meshes")?,
    };
    let mut changed = false;
    let mut renumber = |node: usize| {
        changed |= new(node) != node;
        new(node)
    };
    for attribute in &mut vertices.attributes {
        let (member, lanes) = (&mut attribute.member, attribute.values.lanes());
        if let Some(bones) = attribute.values.integers_mut() {
            bones.iter_mut().for_each(|bone| *bone = renumber((*bone).into()) as u16);
            if needs_wide_bones(bones) && member.size() == Ok(lanes) {
                member.member_type = MemberType::USHORT4;
            }
        } else if member.semantic == Semantic::NORMAL && !mesh.dynamic && normals_name_nodes(model) {
            for [.., w] in attribute.values.floats_mut::<4>().into_iter().flatten().filter(|[.., w]| *w >= 0.0) {
                *w = renumber(*w as usize) as f32;
            }
        }
    }
    changed.then(|| vertices.encoded(model, index)).transpose()
}
