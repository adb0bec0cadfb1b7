# Many values with a number of their own.
layoutc: 1
name: enum-with
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 1,         type: u8,    field: tag,  confidence: observed, enum: kind }
      - { offset: next, size: tag.bytes, type: bytes, field: body, confidence: observed }
enums:
  kind:
    type: u8
    values:
      - { value: 0, name: v0, confidence: observed, with: { bytes: 1 } }
      - { value: 1, name: v1, confidence: observed, with: { bytes: 2 } }
      - { value: 2, name: v2, confidence: observed, with: { bytes: 3 } }
      - { value: 3, name: v3, confidence: observed, with: { bytes: 4 } }
      - { value: 4, name: v4, confidence: observed, with: { bytes: 5 } }
      - { value: 5, name: v5, confidence: observed, with: { bytes: 6 } }
      - { value: 6, name: v6, confidence: observed, with: { bytes: 7 } }
      - { value: 7, name: v7, confidence: observed, with: { bytes: 8 } }
      - { value: 8, name: v8, confidence: observed, with: { bytes: 9 } }
      - { value: 9, name: v9, confidence: observed, with: { bytes: 10 } }
      - { value: 10, name: v10, confidence: observed, with: { bytes: 11 } }
      - { value: 11, name: v11, confidence: observed, with: { bytes: 12 } }
      - { value: 12, name: v12, confidence: observed, with: { bytes: 13 } }
      - { value: 13, name: v13, confidence: observed, with: { bytes: 14 } }
      - { value: 14, name: v14, confidence: observed, with: { bytes: 15 } }
      - { value: 15, name: v15, confidence: observed, with: { bytes: 16 } }
      - { value: 16, name: v16, confidence: observed, with: { bytes: 17 } }
      - { value: 17, name: v17, confidence: observed, with: { bytes: 18 } }
      - { value: 18, name: v18, confidence: observed, with: { bytes: 19 } }
      - { value: 19, name: v19, confidence: observed, with: { bytes: 20 } }
      - { value: 20, name: v20, confidence: observed, with: { bytes: 21 } }
      - { value: 21, name: v21, confidence: observed, with: { bytes: 22 } }
      - { value: 22, name: v22, confidence: observed, with: { bytes: 23 } }
      - { value: 23, name: v23, confidence: observed, with: { bytes: 24 } }
      - { value: 24, name: v24, confidence: observed, with: { bytes: 25 } }
      - { value: 25, name: v25, confidence: observed, with: { bytes: 26 } }
      - { value: 26, name: v26, confidence: observed, with: { bytes: 27 } }
      - { value: 27, name: v27, confidence: observed, with: { bytes: 28 } }
      - { value: 28, name: v28, confidence: observed, with: { bytes: 29 } }
      - { value: 29, name: v29, confidence: observed, with: { bytes: 30 } }
      - { value: 30, name: v30, confidence: observed, with: { bytes: 31 } }
      - { value: 31, name: v31, confidence: observed, with: { bytes: 32 } }
      - { value: 32, name: v32, confidence: observed, with: { bytes: 33 } }
      - { value: 33, name: v33, confidence: observed, with: { bytes: 34 } }
      - { value: 34, name: v34, confidence: observed, with: { bytes: 35 } }
      - { value: 35, name: v35, confidence: observed, with: { bytes: 36 } }
      - { value: 36, name: v36, confidence: observed, with: { bytes: 37 } }
      - { value: 37, name: v37, confidence: observed, with: { bytes: 38 } }
      - { value: 38, name: v38, confidence: observed, with: { bytes: 39 } }
      - { value: 39, name: v39, confidence: observed, with: { bytes: 40 } }
      - { value: 40, name: v40, confidence: observed, with: { bytes: 41 } }
      - { value: 41, name: v41, confidence: observed, with: { bytes: 42 } }
      - { value: 42, name: v42, confidence: observed, with: { bytes: 43 } }
      - { value: 43, name: v43, confidence: observed, with: { bytes: 44 } }
      - { value: 44, name: v44, confidence: observed, with: { bytes: 45 } }
      - { value: 45, name: v45, confidence: observed, with: { bytes: 46 } }
      - { value: 46, name: v46, confidence: observed, with: { bytes: 47 } }
      - { value: 47, name: v47, confidence: observed, with: { bytes: 48 } }
      - { value: 48, name: v48, confidence: observed, with: { bytes: 49 } }
      - { value: 49, name: v49, confidence: observed, with: { bytes: 50 } }
      - { value: 50, name: v50, confidence: observed, with: { bytes: 51 } }
      - { value: 51, name: v51, confidence: observed, with: { bytes: 52 } }
      - { value: 52, name: v52, confidence: observed, with: { bytes: 53 } }
      - { value: 53, name: v53, confidence: observed, with: { bytes: 54 } }
      - { value: 54, name: v54, confidence: observed, with: { bytes: 55 } }
      - { value: 55, name: v55, confidence: observed, with: { bytes: 56 } }
      - { value: 56, name: v56, confidence: observed, with: { bytes: 57 } }
      - { value: 57, name: v57, confidence: observed, with: { bytes: 58 } }
      - { value: 58, name: v58, confidence: observed, with: { bytes: 59 } }
      - { value: 59, name: v59, confidence: observed, with: { bytes: 60 } }
      - { value: 60, name: v60, confidence: observed, with: { bytes: 61 } }
