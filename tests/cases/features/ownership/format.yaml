layoutc: 1
name: ownership
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: shelf count, confidence: proven }
      - { offset: 1, size: 1, type: u8, field: book count,  confidence: proven }
      - { offset: 2, size: 1, type: u8, field: lamp count,  confidence: proven }
    links:
      shelves: { count: shelf_count, of: shelf }
      books:   { count: book_count, of: book }
      lamps:   { count: lamp_count, of: lamp }
  shelf:
    fields:
      - { offset: 0, size: 1, type: u8, field: book count, confidence: proven }
      - { offset: 1, size: 1, type: u8, field: first lamp, confidence: proven }
      - { offset: 2, size: 1, type: u8, field: lamp count, confidence: proven }
    links:
      books: { count: book_count, of: u8, owns: books }
      lamps: { first: first_lamp, count: lamp_count, owns: lamps }
  book:
    fields:
      - { offset: 0, size: 1, type: u8, field: pages, confidence: proven }
  lamp:
    fields:
      - { offset: 0, size: 1, type: u8, field: watts, confidence: proven }
