//! For each Proven claim, a made-up file that bears it out and a copy with one thing wrong.

use bnd::bnd4;
use flver::samples::{self, plain, skinned, speedtree};
use flver2::{FaceSetFlags, GxItem, GxItemPayload, MemberType, Model, NodeFlags, Tiling};
use matbin::{ParameterValue, ValueType};

use crate::format;

#[derive(Clone)]
pub struct Pair {
    pub good: Vec<u8>,
    pub bad: Vec<u8>,
}

impl Pair {
    pub fn overwritten(good: Vec<u8>, change: impl FnOnce(&mut Vec<u8>)) -> Self {
        let mut bad = good.clone();
        change(&mut bad);
        Self { good, bad }
    }
}

fn edited(mut model: Model, edit: impl FnOnce(&mut Model)) -> Pair {
    let good = model.to_bytes().unwrap();
    edit(&mut model);
    Pair { good, bad: model.to_bytes().unwrap() }
}

/// The bytes of a file by their paths, for what the writer would never get wrong.
struct Patch<'a> {
    format: &'a str,
    bytes: &'a mut Vec<u8>,
}

impl Patch<'_> {
    fn find(&self, path: &str) -> std::ops::Range<usize> {
        let tree = layoutc_interpreter::Interpreter::new(format(self.format).clone()).inspect(self.bytes).root;
        tree.with_paths(format(self.format))
            .find(|(_, own)| own == path)
            .unwrap_or_else(|| panic!("no {path}"))
            .0
            .range()
    }

    /// The first 32 bits at a path.
    fn word(&mut self, path: &str) -> &mut [u8; 4] {
        let start = self.find(path).start;
        self.bytes[start..].first_chunk_mut().unwrap()
    }

    fn add(&mut self, path: &str, amount: i32) {
        let word = self.word(path);
        *word = (i32::from_le_bytes(*word) + amount).to_le_bytes();
    }

    fn swap(&mut self, first: &str, second: &str) {
        let (first, second) = (self.find(first).start, self.find(second).start);
        (0..4).for_each(|byte| self.bytes.swap(first + byte, second + byte));
    }

    /// Moves the data block further into the file.
    fn delay_data(&mut self, gap: usize) {
        let start = u32::from_le_bytes(*self.word("data_offset")) as usize;
        self.add("data_offset", gap as i32);
        self.bytes.splice(start..start, vec![0; gap]);
    }
}

fn patched(model: Model, change: impl FnOnce(&mut Patch)) -> Pair {
    Pair::overwritten(model.to_bytes().unwrap(), |bytes| change(&mut Patch { format: "flver2", bytes }))
}

fn with(mut model: Model, edit: impl FnOnce(&mut Model)) -> Model {
    edit(&mut model);
    model
}

fn of_version(version: u32) -> Model {
    samples::post(samples::empty(version))
}

fn raw_item(identifier: &[u8; 4], version: u32, size: usize) -> GxItem {
    GxItem { identifier: *identifier, version, payload: GxItemPayload::Other(vec![0; size]), ..GxItem::default() }
}

/// The first item of the first material is replaced by a good one, and then by a bad one.
fn gx_item(good: GxItem, bad: GxItem) -> Pair {
    // The writer refuses raw bytes that a case of the payload fits, so the identifier goes in afterwards.
    let [good, bad] = [good, bad].map(|item| {
        let unknown = GxItem { identifier: *b"ZZZZ", ..item.clone() };
        let mut bytes = with(skinned(), |model| model.gx_items[0] = unknown).to_bytes().unwrap();
        let start = bytes.windows(4).position(|word| word == b"ZZZZ").unwrap();
        bytes[start..start + 4].copy_from_slice(&item.identifier);
        bytes
    });
    Pair { good, bad }
}

/// Files that have, between them, every field and link with a Proven constraint.
pub fn specimens() -> Vec<Vec<u8>> {
    let models = [with(skinned(), |model| model.meshes[0].bone_palette = vec![0, 1, 2]), speedtree()];
    let materials = [samples::mtd().to_bytes().unwrap(), samples::tpf(&[("a", b"DDS ")])];
    let others = samples::files().into_iter().map(|(_, bytes)| bytes).chain(materials);
    models
        .iter()
        .map(|model| model.to_bytes().unwrap())
        .chain(others)
        .chain([hashed_binder(), hashed_index()])
        .collect()
}

/// The names of some claims, and a pair of files that they tell apart.
pub type Cases = Vec<(&'static str, Pair)>;

pub fn flver2() -> Cases {
    [header(), order(), speedtrees(), geometry(), nodes(), materials(), gx()].concat()
}

fn header() -> Cases {
    let version = |version| edited(plain(), |model| *model = of_version(version));
    vec![
        ("little_endian", edited(plain(), |model| model.byte_order = *b"B\0")),
        ("strings_are_utf_16", edited(plain(), |model| model.utf_16_strings = false)),
        ("versions_in_use version_2001a", version(0x2001B)),
        ("version_20013", version(0x20013)),
        ("version_20014", version(0x20014)),
        ("version_20016", version(0x20016)),
        ("header_index_width", edited(plain(), |model| model.default_index_width = 16)),
        ("header_4a_4c_5c_are_zero", edited(plain(), |model| model.unknown_4c = 1)),
        ("header_5d_is_2", edited(plain(), |model| model.unknown_5c = [0, 0])),
        ("header_5d_is_0_earlier", edited(of_version(0x20016), |model| model.unknown_5c = [0, 2])),
        ("header_68", edited(plain(), |model| model.unknown_68 = 3)),
        ("total_face_count", edited(plain(), |model| model.total_face_count += 1)),
    ]
}

fn order() -> Cases {
    const INDICES: &str = "meshes[0].face_sets[0].indices_offset";
    const VERTICES: &str = "meshes[0].vertex_buffers[0].buffer_offset";
    let grow = |file: &mut Patch| {
        file.bytes.extend([0; 16]);
        file.add("data_length", 16);
    };
    vec![
        ("documented_order layout:placement rebuild", patched(plain(), |file| file.delay_data(16))),
        ("nothing_hidden", patched(plain(), |file| file.bytes.push(1))),
        ("data_block_aligned", patched(plain(), |file| file.delay_data(4))),
        ("data_block_covered", patched(plain(), grow)),
        ("arrays_aligned", patched(plain(), |file| file.add(INDICES, 2))),
        ("indices_before_vertices", patched(plain(), |file| file.swap(INDICES, VERTICES))),
        ("face_sets_in_mesh_order", patched(skinned(), |file| file.swap("meshes[0].face_sets", "meshes[1].face_sets"))),
        (
            "vertex_buffers_in_mesh_order",
            patched(skinned(), |file| file.swap("meshes[0].vertex_buffers", "meshes[1].vertex_buffers")),
        ),
        // Rounding inverts every listed encoding, so only a pair that is not listed can fail.
        ("reencode", edited(plain(), |model| model.buffer_layouts[0].members[1].member_type = MemberType::HALF2)),
    ]
}

fn speedtrees() -> Cases {
    let swapped = |file: &mut Patch| {
        file.swap("meshes[0].face_sets[0].indices_offset", "meshes[0].vertex_buffers[0].buffer_offset");
    };
    vec![
        ("speedtree_models", edited(plain(), |model| *model = speedtree())),
        ("speedtree_version", edited(speedtree(), |model| model.version = 0x20016)),
        (
            "speedtree_paths_padded",
            patched(speedtree(), |file| file.add("materials[0].textures[0].kind_name_offset", -2)),
        ),
        ("speedtree_data_aligned", patched(speedtree(), |file| file.delay_data(16))),
        ("speedtree_vertices_first", patched(speedtree(), swapped)),
        ("speedtree_file_padded", patched(speedtree(), |file| file.bytes.extend([0; 16]))),
        ("speedtree_terminators", edited(speedtree(), |model| model.unknown_68 = 4)),
    ]
}

fn geometry() -> Cases {
    let first_set =
        |model, edit: fn(&mut flver2::FaceSet)| edited(model, |model| edit(&mut model.meshes[0].face_sets[0]));
    let wide = with(plain(), |model| model.meshes[0].face_sets[0].index_width = 32);
    let strip = with(plain(), |model| {
        let set = &mut model.meshes[0].face_sets[0];
        (set.triangle_strip, set.indices) = (true, vec![0, 1, 4, 5, 0xFFFF, 1, 2, 5, 6]);
    });
    let inherited = |model: &mut Model| (model.default_index_width, model.meshes[0].face_sets[0].index_width) = (16, 0);
    vec![
        ("full_detail_comes_first", edited(skinned(), |model| model.meshes[0].face_sets.swap(0, 1))),
        (
            "mesh_has_full_detail mesh_is_only_coarse",
            first_set(plain(), |set| set.flags = FaceSetFlags::default().with_lod(1).unwrap()),
        ),
        ("mesh_has_no_face_set", edited(plain(), |model| model.meshes[0].face_sets.clear())),
        ("one_cull_byte_a_mesh", first_set(skinned(), |set| set.cull_backfaces ^= true)),
        ("mesh_has_no_palette", edited(plain(), |model| model.meshes[0].bone_palette.push(0))),
        ("empty_palette_offset", patched(plain(), |file| file.add("meshes[0].bone_palette_offset", 4))),
        ("mesh_has_no_bounds", edited(plain(), |model| model.meshes[0].bounds = None)),
        ("sets_state_their_width", edited(plain(), inherited)),
        ("narrow_indices wide_indices", first_set(plain(), |set| set.index_width = 32)),
        ("no_strips", first_set(plain(), |set| set.triangle_strip = true)),
        ("whole_triangles", first_set(plain(), |set| set.indices.push(0))),
        ("no_restart_markers", first_set(plain(), |set| set.indices[0] = 0xFFFF)),
        ("wide_sets_use_ffff", first_set(wide, |set| set.indices[0] = 0xFFFF)),
        ("strip_rule", first_set(strip, |set| set.indices = vec![1, 0, 5, 4, 0xFFFF, 2, 1, 6, 5])),
    ]
}

fn nodes() -> Cases {
    let inverted =
        |model: &mut Model| (model.nodes[0].minimum_bounds, model.nodes[0].maximum_bounds) = ([1.0; 3], [0.0; 3]);
    vec![
        ("node_links_agree", edited(skinned(), |model| model.nodes[2].parent = 0)),
        ("node_flags_below_16", edited(plain(), |model| model.nodes[0].flags = NodeFlags(16))),
        ("node_bounds_are_a_box", edited(plain(), inverted)),
        ("dummies_are_opaque", edited(skinned(), |model| model.dummies[0].colour[0] = 128)),
        ("dummies_use_upward", edited(skinned(), |model| model.dummies[0].use_upward = false)),
        ("base_skeleton_is_the_tree", edited(skinned(), |model| model.skeleton.base[2].parent = 0)),
        (
            "second_skeleton_has_every_node skeleton_lists_are_equal",
            edited(skinned(), |model| model.skeleton.all[2].node_index = 0),
        ),
    ]
}

fn materials() -> Cases {
    let stale = |model| patched(model, |file| file.add("materials[0].string_byte_count", 2));
    let tiling = |binding: usize, u, v| {
        edited(plain(), |model| {
            let binding = &mut model.materials[0].textures[binding];
            (binding.u_tiling, binding.v_tiling) = (u, v);
        })
    };
    let misnumbered = with(skinned(), |model| model.materials[1].material_index = 0);
    vec![
        ("string_byte_count string_byte_count_elden_ring", stale(plain())),
        ("string_byte_count_20014", stale(speedtree())),
        (
            "material_index_is_position material_index_at_most_position",
            edited(plain(), |model| model.materials[0].material_index = 1),
        ),
        ("other_material_index_is_zero", edited(misnumbered, |model| model.materials[1].material_index = 2)),
        ("tiling_bytes_are_equal", tiling(0, Tiling::REPEAT, Tiling::NONE)),
        ("tiling_is_0_or_1", tiling(0, Tiling::CLAMP, Tiling::CLAMP)),
        ("bound_and_tiled bound_and_untiled", tiling(0, Tiling::NONE, Tiling::NONE)),
        ("empty_and_untiled", tiling(1, Tiling::REPEAT, Tiling::REPEAT)),
        ("binding_has_path", edited(plain(), |model| model.materials[0].textures[0].path = "".into())),
    ]
}

fn gx() -> Cases {
    let unknown = || raw_item(b"GX99", 100, 4);
    vec![
        ("gx_terminators", edited(skinned(), |model| model.gx_items.last_mut().unwrap().identifier = [0xFF; 4])),
        ("gx_lists_shared gx_lists_unnamed", edited(skinned(), |model| model.materials[1].gx_list = Some(0))),
        ("gx_identifiers", gx_item(unknown(), raw_item(b"QX99", 100, 4))),
        ("gx_absent_identifiers", gx_item(unknown(), raw_item(b"GX02", 100, 4))),
        ("gxmd_one_length", edited(skinned(), |model| model.gx_items[1] = raw_item(b"GXMD", 123, 8))),
        ("gx14_lengths", gx_item(raw_item(b"GX14", 101, 28), raw_item(b"GX14", 101, 20))),
        ("gxud_length", gx_item(raw_item(b"GXUD", 101, 1480), raw_item(b"GXUD", 101, 1476))),
    ]
}

pub fn tpf() -> Cases {
    vec![("data_is_dds", Pair { good: samples::tpf(&[("a", b"DDS ")]), bad: samples::tpf(&[("a", b"\x89PNG")]) })]
}

pub fn matbin() -> Cases {
    let good = samples::matbin().to_bytes().unwrap();
    let edited = |edit: fn(&mut matbin::Model)| {
        let mut model = samples::matbin();
        edit(&mut model);
        Pair { good: good.clone(), bad: model.to_bytes().unwrap() }
    };
    let patched = |change: fn(&mut Patch)| {
        Pair::overwritten(good.clone(), |bytes| change(&mut Patch { format: "matbin", bytes }))
    };
    vec![
        (
            "in_order layout:placement",
            patched(|file| file.swap("samplers[1].kind_name_offset", "samplers[1].path_offset")),
        ),
        ("has_tail", edited(|model| model.tail = vec![1])),
        (
            "known_value_types",
            edited(|model| {
                let parameter = &mut model.parameters[0];
                (parameter.value_type, parameter.value) = (ValueType(7), ParameterValue::Other(vec![0; 4]));
            }),
        ),
        ("long_float3 short_float3", edited(|model| model.parameters[2].value = ParameterValue::Float3([0.5; 3]))),
        ("long_float3_ends_in_ones", edited(|model| model.parameters[2].value = ParameterValue::LongFloat3([0.5; 5]))),
    ]
}

/// A binder with one member and a hash table.
fn hashed_binder() -> Vec<u8> {
    let mut binder = bnd4::Model::parse(&samples::bnd4(&[("a", b"a")])).unwrap();
    binder.extended = 4;
    binder.hash_table = Some(bnd4::HashTable::default());
    binder.to_bytes().unwrap()
}

fn hashed_index() -> Vec<u8> {
    let members = vec![bnd::bhf4::Member::default()];
    let hash_table = Some(bnd::bhf4::HashTable::default());
    bnd::bhf4::Model { members, extended: 4, hash_table, ..Default::default() }.to_bytes().unwrap()
}

pub fn bnd4() -> Cases {
    let patched = |change: fn(&mut Patch)| {
        Pair::overwritten(hashed_binder(), |bytes| change(&mut Patch { format: "bnd4", bytes }))
    };
    let delay_data = |file: &mut Patch| {
        file.add("members[0].data_offset", 1);
        file.bytes.push(0);
    };
    vec![
        ("usual_placement", patched(delay_data)),
        ("usual_member_flags", patched(|file| file.add("members[0].stored_flags", -0x20))),
        ("buckets_hold_every_hash", patched(|file| file.add("hash_table.buckets[1].length", 1))),
    ]
}
