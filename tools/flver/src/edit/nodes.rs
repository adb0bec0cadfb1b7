use std::{cell::Cell, mem};

use flver2::{MemberType, Model, Node, Semantic};
use layoutc_runtime::Context;

use super::{
    Editor,
    links::{self, Linked, Links, NONE},
};
use crate::{
    Result,
    error::{does_not_fit, invalid, named},
    space::{Pose, normals_name_nodes, parents_first},
    vertices::{Encoded, Vertices, needs_wide_bones},
};

impl Editor<'_> {
    /// Adds nodes after the others, each as the last child of its `parent`, and to both skeleton lists. Gives the
    /// index of the first.
    ///
    /// # Errors
    /// As [`set_nodes`](Self::set_nodes).
    pub fn add_nodes(&mut self, added: Vec<Node>) -> Result<usize> {
        let first = self.model.nodes.len();
        let node_at = |index: usize| self.model.nodes.get(index).or_else(|| added.get(index - first));
        for (node, index) in added.iter().zip(first..) {
            check_parent(node, node_at).item(index).within("nodes")?;
        }
        if added
            .iter()
            .zip(first..)
            .any(|(node, index)| usize::try_from(node.parent).is_ok_and(|parent| parent >= index))
        {
            self.set_nodes([self.model.nodes.clone(), added].concat())?;
            return Ok(first);
        }
        // Each parent is there before its children, so the time that this takes does not depend on the older nodes.
        self.make_room(first + added.len())?;
        let links = self.links.get_or_insert_with(|| Links::of(self.model));
        for (node, index) in added.into_iter().zip(first..) {
            let parent = node.parent;
            self.pose.push(&node);
            links.push(self.model, node);
            links.attach(self.model, index as i16, parent);
        }
        Ok(first)
    }

    /// Replaces the nodes with as many or more. Child and sibling links are made from `parent`, here and in both
    /// skeleton lists, and the bounds of what moves follow. What named no node still names none.
    ///
    /// # Errors
    /// If there are fewer nodes than before, if a changed parent does not exist or makes a cycle, or if a change
    /// leaves a disabled node with a parent, a child or a dummy.
    pub fn set_nodes(&mut self, nodes: Vec<Node>) -> Result<()> {
        let old = &self.model.nodes;
        if nodes.len() < old.len() {
            let error =
                invalid(format_args!("there must be at least {}, since vertices name them by index", old.len()));
            return Err(error).within("nodes");
        }
        let is_newly_disabled = |node: i16| {
            named(&nodes, node).is_some_and(|it| it.flags.disabled())
                && named(old, node).is_some_and(|it| !it.flags.disabled())
        };
        for (index, node) in nodes.iter().enumerate() {
            if changes_place(old.get(index), node) || is_newly_disabled(node.parent) {
                check_parent(node, |parent| nodes.get(parent)).item(index).within("nodes")?;
            }
        }
        let mut holders =
            self.model.dummies.iter().flat_map(|dummy| [dummy.parent_node_index, dummy.attach_node_index]);
        if let Some(node) = holders.find(|&node| is_newly_disabled(node)) {
            let error = invalid("a dummy names this node, so it cannot be disabled");
            return Err(error).within("flags").item(node as usize).within("nodes");
        }
        self.replace_nodes(nodes)
    }

    /// The part of [`set_nodes`](Self::set_nodes) that takes disabled nodes as they come.
    pub(super) fn replace_nodes(&mut self, nodes: Vec<Node>) -> Result<()> {
        let old = &self.model.nodes;
        let old_len = old.len();
        let moved = parents_first(&nodes)?.into_iter().filter(|&index| changes_place(old.get(index), &nodes[index]));
        let moves = Vec::from_iter(moved.map(|index| (index as i16, nodes[index].parent)));
        let is_reposed =
            old.iter().zip(&nodes).any(|(old, new)| (old.parent, placement(old)) != (new.parent, placement(new)));
        if !moves.is_empty() {
            self.make_room(nodes.len())?;
        }
        self.pose = Pose::of(self.model).unwrap_or_default();
        if is_reposed {
            self.remember_node_bounds();
        }
        let mut links = Links::of(self.model);
        for (index, mut node) in nodes.into_iter().enumerate() {
            match self.model.nodes.get_mut(index) {
                Some(old) => {
                    node.links().into_iter().zip(old.links()).for_each(|(link, old)| *link = *old);
                    *old = node;
                }
                None => links.push(self.model, node),
            }
        }
        moves
            .iter()
            .filter(|&&(node, _)| (node as usize) < old_len)
            .for_each(|&(node, _)| links.detach(self.model, node));
        moves.iter().for_each(|&(node, parent)| links.attach(self.model, node, parent));
        self.links = Some(links);
        let old_pose = mem::replace(&mut self.pose, Pose::of(self.model)?);
        if is_reposed {
            self.refresh_moved_meshes(&old_pose);
        }
        Ok(())
    }

    /// Prepares for a table of `len` nodes, so that no index that names nothing comes to name a new node.
    fn make_room(&mut self, len: usize) -> Result<()> {
        if i16::try_from(len).is_err() {
            return Err(does_not_fit(format_args!("{len} are more than an index can name"))).within("nodes");
        }
        let old_len = self.model.nodes.len();
        if len > old_len.max(self.room_for_nodes) {
            let lowest_dangling = Cell::new(usize::MAX);
            renumber_nodes(self.model, &|node| {
                if node < old_len {
                    return node;
                }
                lowest_dangling.update(|lowest| lowest.min(node.max(len)));
                node.max(len)
            })?;
            links::clear_dangling(self.model);
            self.room_for_nodes = lowest_dangling.get();
            self.links = None;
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

/// Whether a node joins the tree, leaves it, or has another parent.
fn changes_place(old: Option<&Node>, new: &Node) -> bool {
    old.is_none_or(|old| (old.parent, old.flags.disabled()) != (new.parent, new.flags.disabled()))
}

/// A node's parent exists, and neither of them is disabled.
fn check_parent<'n>(node: &Node, node_at: impl Fn(usize) -> Option<&'n Node>) -> Result<()> {
    let index = node.parent;
    let problem = match usize::try_from(index).ok().and_then(node_at) {
        _ if index == NONE => return Ok(()),
        None => format!("node {index} does not exist"),
        Some(_) if node.flags.disabled() => "a disabled node stays out of the tree, so it cannot have a parent".into(),
        Some(parent) if parent.flags.disabled() => format!("node {index} is disabled, so it cannot have a child"),
        Some(_) => return Ok(()),
    };
    Err(invalid(problem)).within("parent")
}

/// Changes every node index in a model's skeleton lists, dummies and meshes, down to the vertices.
pub(super) fn renumber_nodes(model: &mut Model, new: &dyn Fn(usize) -> usize) -> Result<()> {
    let renumber = |node: i32| usize::try_from(node).map_or(node, |node| new(node) as i32);
    let unpaletted = (0..model.meshes.len()).filter(|&index| model.meshes[index].bone_palette.is_empty());
    let encoded: Vec<_> = unpaletted.map(|index| renumbered_vertices(model, index, new)).collect::<Result<_>>()?;
    encoded.into_iter().flatten().for_each(|buffers| buffers.store(model));
    for mesh in &mut model.meshes {
        mesh.bone_palette.iter_mut().chain([&mut mesh.node_index]).for_each(|node| *node = renumber(*node));
    }
    for entry in model.skeleton.base.iter_mut().chain(&mut model.skeleton.all) {
        entry.node_index = renumber(entry.node_index);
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
