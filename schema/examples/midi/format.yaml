layoutc: 1
name: midi
title: Standard MIDI files
doc: Tracks of timed events.
root: song
byte_order: big
text: latin1
sources:
  smf: { name: "Standard MIDI Files 1.0 (The MIDI Association, RP-001)", url: "https://midi.org/standard-midi-files-specification" }
pages: [overview.md]

records:
  song:
    doc: The header chunk, and the chunks that follow it.
    fields:
      - { offset: 0,    size: 4,       type: char,      field: tag,         confidence: observed, value: MThd, required: true }
      - { offset: 4,    size: 4,       type: u32,       field: length,      confidence: observed }
      - { offset: 8,    size: 2,       type: u16,       field: format,      confidence: observed, enum: arrangement }
      - { offset: 10,   size: 2,       type: u16,       field: track count, confidence: observed, computed: 'count(chunks, it.tag == "MTrk")' }
      - { offset: 12,   size: 1 bit,   type: bool,      field: is timecode, confidence: sourced, source: smf }
      - { offset: next, size: 15 bits, type: u16,       field: division,    confidence: observed, default: 96,
          doc: "The ticks in a quarter note. With timecode, the high 7 bits are the frame rate as a negative number, and the low 8 are the ticks in a frame." }
      - { offset: 14,   size: length - 6, type: bytes,  field: extension,   confidence: sourced, source: smf, doc: Later versions may add fields here. }
      - { offset: next, size: rest,    type: "chunk[]", field: chunks,      confidence: observed }

  chunk:
    doc: A track, or a chunk of another kind, which stays raw bytes.
    fields:
      - { offset: 0, size: 4, type: char, field: tag,    confidence: observed, default: MTrk }
      - { offset: 4, size: 4, type: u32,  field: length, confidence: observed }
      - { offset: 8, size: length, type: union, field: body, confidence: observed, on: tag, cases: { track: { is: MTrk, of: track } } }

  track:
    doc: Events in the order of their times.
    fields:
      - { offset: 0, size: rest, type: "event[]", field: events, confidence: observed, with: { running: 0 } }

  event:
    doc: A message and its time. A channel message may leave out its status byte if that repeats the previous one.
    parameters: { running: int }
    next: { running: if status < 0xF0 then status else running }
    let:
      status: if lead >= 0x80 then lead else running
      data_size: (if status >= 0xC0 && status < 0xE0 then 1 else 2) - (if lead < 0x80 then 1 else 0)
    refuse:
      - { when: status == 0, says: this event has no status byte and no running status applies }
    fields:
      - { offset: 0,    size: 4,      type: vlq,   field: delta,     confidence: observed, doc: The ticks since the previous event. }
      - { offset: next, size: 1,      type: u8,    field: lead,      confidence: observed, holds: "lead <= 0xF0 || lead in [0xF7, 0xFF]",
          doc: "The status byte. A value below 0x80 is the first data byte instead, and the running status applies." }
      - { offset: next, size: 1,      type: u8,    field: meta type, confidence: observed, when: lead == 0xFF, enum: meta_type }
      - { offset: next, size: 4,      type: vlq,   field: length,    confidence: observed, when: lead >= 0xF0 }
      - offset: next
        size: length
        type: union
        field: content
        confidence: observed
        when: lead >= 0xF0
        doc: The data of a meta event (0xFF) or of a system exclusive message (0xF0 or 0xF7).
        on: meta_type
        cases:
          text:  { is: [text, copyright, track_name, instrument, lyric, marker, cue_point], of: text }
          tempo: { is: tempo, of: u24, doc: Microseconds in a quarter note. }
      - { offset: next, size: data_size, type: bytes, field: data, confidence: observed, when: lead < 0xF0, doc: "The other data bytes of a channel message, such as a key and its velocity." }

enums:
  arrangement:
    type: u16
    values:
      - { value: 0, name: single track, confidence: observed }
      - { value: 1, name: simultaneous, confidence: observed }
      - { value: 2, name: independent,  confidence: sourced, source: smf }
  meta_type:
    type: u8
    values:
      - { value: 0x00, name: sequence number, confidence: sourced, source: smf }
      - { value: 0x01, name: text,            confidence: observed }
      - { value: 0x02, name: copyright,       confidence: observed }
      - { value: 0x03, name: track name,      confidence: observed }
      - { value: 0x04, name: instrument,      confidence: sourced, source: smf }
      - { value: 0x05, name: lyric,           confidence: sourced, source: smf }
      - { value: 0x06, name: marker,          confidence: sourced, source: smf }
      - { value: 0x07, name: cue point,       confidence: sourced, source: smf }
      - { value: 0x20, name: channel prefix,  confidence: sourced, source: smf }
      - { value: 0x2F, name: end of track,    confidence: observed }
      - { value: 0x51, name: tempo,           confidence: observed }
      - { value: 0x54, name: SMPTE offset,    confidence: sourced, source: smf }
      - { value: 0x58, name: time signature,  confidence: observed }
      - { value: 0x59, name: key signature,   confidence: observed }
      - { value: 0x7F, name: sequencer data,  confidence: sourced, source: smf }

claims:
  tracks_are_read:
    says: The events of a track fill it exactly.
    each: chunk
    when: tag == "MTrk"
    holds: present(body.track)
    confidence: observed
  tracks_end:
    says: A track ends with an end-of-track event.
    each: track
    holds: events[len(events) - 1].meta_type == meta_type::end_of_track
    confidence: observed
