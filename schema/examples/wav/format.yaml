layoutc: 1
name: wav
title: WAV sound
doc: Sampled sound in a RIFF container.
root: riff
pages: [overview.md]

records:
  riff:
    doc: The chunk that holds all the others.
    refuse:
      - { when: form != "WAVE", says: this RIFF file is not a sound, other_format: true }
    fields:
      - { offset: 0x00, size: 4,          type: char,      field: magic,  confidence: observed, value: RIFF, required: true }
      - { offset: 0x04, size: 4,          type: u32,       field: length, confidence: observed }
      - { offset: 0x08, size: 4,          type: char,      field: form,   confidence: observed, default: WAVE }
      - { offset: 0x0C, size: length - 4, type: "chunk[]", field: chunks, confidence: observed }

  chunk:
    doc: A tagged run of bytes.
    fields:
      - { offset: 0x00, size: 4, type: char, field: tag,    confidence: observed }
      - { offset: 0x04, size: 4, type: u32,  field: length, confidence: observed, doc: It does not count the pad. }
      - offset: 0x08
        size: length
        type: union
        field: body
        confidence: observed
        doc: The samples of a `data` chunk stay raw bytes, as does any chunk with another tag.
        on: tag
        cases:
          format: { is: "fmt ", of: wave_format }
          list:   { is: LIST,   of: list }
      - { offset: next, size: size(body) % 2, type: padding, field: pad, confidence: inferred, doc: Chunks start at even offsets. }

  wave_format:
    doc: How the samples are stored.
    fields:
      - { offset: 0x00, size: 2, type: u16, field: encoding,         confidence: observed, enum: sample_encoding, default: 1 }
      - { offset: 0x02, size: 2, type: u16, field: channels,         confidence: observed, holds: channels > 0 }
      - { offset: 0x04, size: 4, type: u32, field: sample rate,      confidence: observed, doc: Frames in a second. }
      - { offset: 0x08, size: 4, type: u32, field: bytes per second, confidence: observed }
      - { offset: 0x0C, size: 2, type: u16, field: frame size,       confidence: observed, doc: The bytes of one sample of each channel. }
      - { offset: 0x0E, size: 2, type: u16, field: bits per sample,  confidence: observed }
      - { offset: 0x10, size: rest, type: bytes, field: extension,   confidence: inferred, doc: Further fields that depend on the encoding. }

  list:
    doc: Chunks within a chunk. The chunks of an `INFO` list hold the title, the artist and the like.
    fields:
      - { offset: 0x00, size: 4,    type: char,      field: kind,  confidence: inferred, default: INFO }
      - { offset: 0x04, size: rest, type: "chunk[]", field: items, confidence: inferred }

enums:
  sample_encoding:
    type: u16
    values:
      - { value: 0x0001, name: PCM,        confidence: observed }
      - { value: 0x0003, name: float,      confidence: inferred }
      - { value: 0xFFFE, name: extensible, confidence: inferred, doc: The extension names the encoding. }

claims:
  pcm_rates_follow:
    says: In PCM the frame size and the byte rate follow from the other fields.
    each: wave_format
    when: encoding == sample_encoding::pcm
    holds: frame_size == channels * align(bits_per_sample, 8) / 8 && bytes_per_second == sample_rate * frame_size
    confidence: observed
  one_data_chunk:
    says: A file has one chunk of samples.
    holds: count(chunks, it.tag == "data") == 1
    confidence: observed
