claims:
  in_order:
    says: The strings and values come in the documented order, with nothing between them.
    holds: placed()
    confidence: proven
    published: { elden-ring: 20619/20619 }
  has_tail:
    says: A file has bytes after its source path.
    doc: The published figure is for a whole install, so a single binder can differ from it.
    holds: len(tail) > 0
    rate: true
    confidence: proven
    published: { elden-ring: 2996/20619 }
  known_value_types:
    says: A parameter has one of the eight listed types.
    each: parameter
    holds: full_size > 0
    confidence: proven
  long_float3:
    says: A float3 value is stored in its long form, with two more floats.
    each: parameter
    when: value_type == value_type::float3
    holds: present(value.long_float3)
    rate: true
    confidence: proven
    published: { elden-ring: 20599/23352 }
  short_float3:
    says: A float3 value is stored as its three floats alone.
    each: parameter
    when: value_type == value_type::float3
    holds: present(value.float3)
    rate: true
    confidence: proven
    published: { elden-ring: 2753/23352 }
  long_float3_ends_in_ones:
    says: The last two floats of a long float3 are 1.0.
    each: parameter
    when: present(value.long_float3)
    holds: value.long_float3[3] == 1.0 && value.long_float3[4] == 1.0
    confidence: proven
    published: { elden-ring: 20599/20599 }
  value_cut_short:
    says: A value has fewer bytes than its type needs before the next item starts.
    each: parameter
    holds: size(value) < full_size
    rate: true
    confidence: observed
  sampler_has_path:
    says: A sampler names a texture.
    each: sampler
    holds: len(path) > 0
    rate: true
    confidence: observed
