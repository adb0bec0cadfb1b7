use crate::*;

/// The start of each song, with running status and without.
const MAKE: &str = r#"for song in /usr/share/games/openttd/baseset/openmsx/*.mid; do
        for last in 500 2000; do
            midicsv $song | awk -F, -v last=$last '$2 <= last || /End_/' >events
            csvmidi events $(basename $song .mid)-$last-running.mid
            csvmidi -x events $(basename $song .mid)-$last-explicit.mid
        done
    done"#;

#[test]
#[ignore = "needs Debian's packages"]
fn debian_songs_round_trip_and_midicsv_reads_them_after_an_edit() {
    let midi = Example::new("midi");
    let songs = [files("/usr/share/games/openttd/baseset/openmsx", "mid"), made_by(MAKE, "mid")].concat();
    midi.check(&songs, 150);
    midi.check_claims(&songs);

    // Every fifth file is edited, which takes some of each kind.
    let songs = Vec::from_iter(songs.into_iter().step_by(5));
    // The marker's length needs two bytes.
    let marker = "la".repeat(100);
    let edited = midi.edited(&songs, |song| {
        let text = Value::Case(0, Value::Text(marker.as_str().into()).into());
        let event = midi.record("event", [("lead", Value::Int(0xFF)), ("meta_type", Value::Int(6)), ("content", text)]);
        list(midi.at(song, "chunks.0.body.events")).insert(0, event);
    });
    let before = printed_by("midicsv $file", &bytes_of(&songs));
    for ((after, before), (name, bytes)) in printed_by("midicsv $file", &edited).iter().zip(&before).zip(&songs) {
        let start = "1, 0, Start_track\n";
        assert!(*after == before.replacen(start, &format!("{start}1, 0, Marker_t, \"{marker}\"\n"), 1), "{name}");

        // A wrong running status would give another number of events. The header, the end and each start are no events.
        let mut song = midi.0.parse(bytes).unwrap().root;
        let tracks = list(midi.at(&mut song, "chunks")).iter_mut();
        let lines: usize = tracks.map(|track| 1 + list(midi.at(inner(track), "body.events")).len()).sum();
        assert_eq!(lines + 2, before.lines().count(), "{name}");
    }
}
