//! FXR effects, read and written with `binrw`. It writes each list back at the offset that it was read from, so it
//! derives no offset or count, and cannot write an edit that changes a size.

use std::io::{Cursor, SeekFrom::Start};

use binrw::{BinRead, BinResult, binrw};

#[binrw]
#[brw(little, magic = b"FXR\0")]
pub struct Effect {
    minor_version: u16,
    #[br(assert(version == 4 || version == 5))]
    version: u16,
    constant: u32,
    id: i32,
    machine_table: Table,
    state_tables: [Table; 2],
    node_table: Table,
    other_tables: [Table; 8],
    #[br(if(version == 5))]
    lists: Option<[Ids; 4]>,
    #[brw(seek_before = Start(machine_table.offset.into()))]
    machine: Machine,
    #[brw(seek_before = Start(node_table.offset.into()))]
    root: Node,
}

#[binrw]
struct Table {
    offset: u32,
    count: u32,
}

#[binrw]
struct Ids {
    table: Table,
    #[brw(seek_before = Start(table.offset.into()), restore_position)]
    #[br(count = table.count)]
    ids: Vec<i32>,
}

#[binrw]
struct Machine {
    reserved: u32,
    state_count: u32,
    states_offset: u64,
    #[br(seek_before = Start(states_offset), count = state_count, restore_position)]
    #[bw(seek_before = Start(*states_offset), restore_position)]
    states: Vec<State>,
}

#[binrw]
struct State {
    reserved: u32,
    condition_count: u32,
    conditions_offset: u64,
    #[br(seek_before = Start(conditions_offset), count = condition_count, restore_position)]
    #[bw(seek_before = Start(*conditions_offset), restore_position)]
    conditions: Vec<Condition>,
}

#[binrw]
struct Condition {
    operator: u16,
    constant: u16,
    reserved: u32,
    else_state: i32,
    padding: u32,
    operands: [Operand; 2],
}

#[binrw]
struct Operand {
    kind: i16,
    constant: u16,
    reserved: u32,
    field_count: u64,
    fields_offset: u64,
    padding: u128,
    #[br(seek_before = Start(fields_offset), count = field_count, restore_position)]
    #[bw(seek_before = Start(*fields_offset), restore_position)]
    fields: Vec<u32>,
}

#[binrw]
struct Node {
    kind: i16,
    constant: u16,
    reserved: u32,
    config_count: u32,
    action_count: u32,
    child_count: u64,
    configs_offset: u64,
    actions_offset: u64,
    children_offset: u64,
    #[br(seek_before = Start(actions_offset), count = action_count, restore_position)]
    #[bw(seek_before = Start(*actions_offset), restore_position)]
    actions: Vec<Action>,
    #[br(seek_before = Start(configs_offset), count = config_count, restore_position)]
    #[bw(seek_before = Start(*configs_offset), restore_position)]
    configs: Vec<Config>,
    #[br(seek_before = Start(children_offset), count = child_count, restore_position)]
    #[bw(seek_before = Start(*children_offset), restore_position)]
    children: Vec<Node>,
}

#[binrw]
struct Config {
    kind: i16,
    constant: u16,
    reserved: u64,
    action_count: u32,
    padding: u64,
    actions_offset: u64,
    #[br(seek_before = Start(actions_offset), count = action_count, restore_position)]
    #[bw(seek_before = Start(*actions_offset), restore_position)]
    actions: Vec<Action>,
}

#[binrw]
struct Action {
    kind: i16,
    flags: [u8; 2],
    unknown: i32,
    field_count: u32,
    list_count: u32,
    property_count: u32,
    second_field_count: u32,
    reserved: u32,
    second_property_count: u32,
    fields_offset: u64,
    lists_offset: u64,
    properties_offset: u64,
    padding: u64,
    #[br(seek_before = Start(fields_offset), count = field_count + second_field_count, restore_position)]
    #[bw(seek_before = Start(*fields_offset), restore_position)]
    fields: Vec<u32>,
    #[br(seek_before = Start(properties_offset), count = property_count + second_property_count, restore_position)]
    #[bw(seek_before = Start(*properties_offset), restore_position)]
    properties: Vec<Property>,
    #[br(seek_before = Start(lists_offset), count = list_count, restore_position)]
    #[bw(seek_before = Start(*lists_offset), restore_position)]
    lists: Vec<FieldList>,
}

#[binrw]
struct FieldList {
    fields_offset: u64,
    field_count: u64,
    #[br(seek_before = Start(fields_offset), count = field_count, restore_position)]
    #[bw(seek_before = Start(*fields_offset), restore_position)]
    fields: Vec<u32>,
}

#[binrw]
struct Conditional {
    type_word: u16,
    constant: u16,
    second_type_word: u32,
    field_count: u64,
    fields_offset: u64,
    #[br(seek_before = Start(fields_offset), count = field_count, restore_position)]
    #[bw(seek_before = Start(*fields_offset), restore_position)]
    fields: Vec<u32>,
}

#[binrw]
struct Property {
    value: Conditional,
    modifiers_offset: u64,
    modifier_count: u64,
    #[br(seek_before = Start(modifiers_offset), count = modifier_count, restore_position)]
    #[bw(seek_before = Start(*modifiers_offset), restore_position)]
    modifiers: Vec<Modifier>,
}

#[binrw]
struct Modifier {
    type_word: u16,
    constant: u16,
    unknown: u32,
    field_count: u32,
    conditional_count: u32,
    fields_offset: u64,
    conditionals_offset: u64,
    #[br(seek_before = Start(fields_offset), count = field_count, restore_position)]
    #[bw(seek_before = Start(*fields_offset), restore_position)]
    fields: Vec<u32>,
    #[br(seek_before = Start(conditionals_offset), count = conditional_count, restore_position)]
    #[bw(seek_before = Start(*conditionals_offset), restore_position)]
    conditionals: Vec<Conditional>,
}

pub fn read(bytes: &[u8]) -> BinResult<Effect> {
    Effect::read(&mut Cursor::new(bytes))
}
