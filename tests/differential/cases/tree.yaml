- file: 0200  01 02 0600  02 01 0E00  03 00 0000  04 00 0000
  model:
    root: { id: 1, children: [{ id: 2, children: [{ id: 4, children: null }] }, { id: 3, children: null }] }
  edits:
    - set: { /root/children/1/children: [{ id: 5 }] }
      file: 0200  01 02 0600  02 01 0E00  03 01 1200  04 00 0000  05 00 0000
# A node is its own child, and then its own grandchild.
- { file: 0200  01 01 0200, error: lead back to themselves }
- { file: 0200  01 01 0600  02 01 0200, error: lead back to themselves }
# Both children lead back to both children, which doubles the work at each level.
- { file: 0200  01 02 0600  02 02 0600  03 02 0600, error: lead back to themselves }
