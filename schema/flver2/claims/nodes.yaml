claims:
  node_links_agree:
    says: A node's child and sibling links agree with the parent links.
    doc: >-
      The node is the parent of its first child, and its siblings have the same parent as it has. A node with no previous
      sibling is a root, or is its parent's first child.
    each: node
    holds: >-
      (first_child == -1 || file.nodes[first_child].parent == position)
      && (next_sibling == -1 || file.nodes[next_sibling].parent == parent)
      && (if previous_sibling == -1 then parent == -1 || file.nodes[parent].first_child == position
      else file.nodes[previous_sibling].parent == parent)
    confidence: proven
    published: &every_node { sekiro: 129270/129270, elden-ring: 535503/535503 }
  node_flags_below_16:
    says: A node has no flag but the four named ones.
    each: node
    holds: flags < 16
    confidence: proven
    published: *every_node
  node_bounds_are_a_box:
    says: A node's bounds are a box or are empty. Empty bounds have the largest float as their minimum, and its negative as their maximum.
    each: node
    holds: >-
      all([0, 1, 2], minimum_bounds[it] <= maximum_bounds[it])
      || all([0, 1, 2], minimum_bounds[it] == empty_bounds && maximum_bounds[it] == -empty_bounds)
    confidence: proven
    published: *every_node

  dummies_are_opaque:
    says: The alpha of a dummy's colour is 255.
    each: dummy
    holds: colour[if file.version == bgra_dummy_version then 3 else 0] == 255
    confidence: proven
    published: &every_dummy { sekiro: 20268/20268, elden-ring: 88340/88340 }
  dummies_use_upward:
    says: A dummy uses its upward vector.
    each: dummy
    holds: use_upward
    confidence: proven
    published: *every_dummy

  base_skeleton_is_the_tree:
    says: The first skeleton list repeats the tree of the node table, with one entry for each node.
    each: skeleton_set
    holds: >-
      len(base) == len(file.nodes) && all(base, it.node_index == position(it)
      && it.parent == file.nodes[it.node_index].parent
      && it.first_child == file.nodes[it.node_index].first_child
      && it.next_sibling == file.nodes[it.node_index].next_sibling
      && it.previous_sibling == file.nodes[it.node_index].previous_sibling)
    confidence: proven
    published: &every_skeleton { sekiro: 14442/14442, elden-ring: 22047/22047 }
  second_skeleton_has_every_node:
    says: The second skeleton list names each node once.
    each: skeleton_set
    holds: >-
      len(all) == len(file.nodes)
      && len(distinct(map(filter(all, it.node_index >= 0 && it.node_index < len(file.nodes)), it.node_index))) == len(all)
    confidence: proven
    published: *every_skeleton
  skeleton_lists_are_equal:
    says: The second skeleton list is the same as the first.
    each: skeleton_set
    holds: >-
      len(all) == len(base) && all(all, it.node_index == base[position(it)].node_index
      && it.parent == base[position(it)].parent
      && it.first_child == base[position(it)].first_child
      && it.next_sibling == base[position(it)].next_sibling
      && it.previous_sibling == base[position(it)].previous_sibling)
    rate: true
    confidence: proven
    published: { sekiro: 13399/14442, elden-ring: 18276/22047 }
