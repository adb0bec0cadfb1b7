"""MATBIN and BND4 in `construct`, for the variants that the benchmark's files have. They skip what validation does."""

from construct import (
    Array,
    Bytes,
    Const,
    CString,
    Flag,
    Float32l,
    If,
    Int8ul,
    Int32sl,
    Int32ul,
    Int64ul,
    Pointer,
    Struct,
    Switch,
    this,
)

TEXT = CString("utf_16_le")

_VALUES = {0: Int8ul, 4: Int32sl, 5: Int32sl[2], 8: Float32l} | {9 + n: Float32l[2 + n] for n in range(4)}

_PARAMETER = Struct(
    "name_offset" / Int64ul,
    "value_offset" / Int64ul,
    "key" / Int32ul,
    "value_type" / Int32ul,
    "reserved" / Bytes(16),
    "name" / Pointer(this.name_offset, TEXT),
    "value" / Pointer(this.value_offset, Switch(this.value_type, _VALUES)),
)

_SAMPLER = Struct(
    "kind_name_offset" / Int64ul,
    "path_offset" / Int64ul,
    "key" / Int32ul,
    "scale" / Float32l[2],
    "reserved" / Bytes(20),
    "kind" / Pointer(this.kind_name_offset, TEXT),
    "path" / Pointer(this.path_offset, TEXT),
)

MATBIN = Struct(
    "magic" / Const(b"MAB\0"),
    "version" / Int32ul,
    "shader_path_offset" / Int64ul,
    "source_path_offset" / Int64ul,
    "key" / Int32ul,
    "parameter_count" / Int32ul,
    "sampler_count" / Int32ul,
    "reserved" / Bytes(20),
    "parameters" / Array(this.parameter_count, _PARAMETER),
    "samplers" / Array(this.sampler_count, _SAMPLER),
    "shader_path" / Pointer(this.shader_path_offset, TEXT),
    "source_path" / Pointer(this.source_path_offset, TEXT),
)

_MEMBER = Struct(
    "stored_flags" / Int8ul,
    "reserved" / Bytes(3),
    "unknown_04" / Int32sl,
    "stored_size" / Int64ul,
    "decoded_size" / Int64ul,
    "data_offset" / Int32ul,
    "id" / Int32sl,
    "name_offset" / Int32ul,
    "name" / Pointer(this.name_offset, TEXT),
    "data" / Pointer(this.data_offset, Bytes(this.stored_size)),
)

_HASH_TABLE = Struct(
    "hashes_offset" / Int64ul,
    "bucket_count" / Int32ul,
    "record_sizes" / Bytes(4),
    "buckets" / Array(this.bucket_count, Struct("length" / Int32ul, "first" / Int32ul)),
    "hashes" / Pointer(this.hashes_offset, Array(this._.member_count, Struct("hash" / Int32ul, "index" / Int32ul))),
)

BND4 = Struct(
    "magic" / Const(b"BND4"),
    "unknown_04" / Flag,
    "unknown_05" / Flag,
    "reserved_06" / Bytes(3),
    "big_endian" / Flag,
    "little_bit_order" / Flag,
    "reserved_0b" / Int8ul,
    "member_count" / Int32ul,
    "header_size" / Int64ul,
    "version" / Bytes(8),
    "member_size" / Int64ul,
    "headers_end" / Int64ul,
    "utf_16_names" / Flag,
    "stored_flags" / Int8ul,
    "extended" / Int8ul,
    "reserved_33" / Bytes(5),
    "hash_table_offset" / Int64ul,
    "members" / Array(this.member_count, _MEMBER),
    "hash_table" / If(this.hash_table_offset, Pointer(this.hash_table_offset, _HASH_TABLE)),
)
