use crate::*;

/// Archives of the licence texts: stored, compressed, with a comment, from a pipe, and by Python.
const MAKE: &str = r#"cp -rL /usr/share/common-licenses texts
    for text in texts/*; do
        name=$(basename $text)
        for level in 0 1 9; do
            zip -q -$level $name-$level.zip $text texts texts/BSD
            zip -q -$level -X -fd $name-$level-descriptors.zip $text texts/BSD
        done
        echo a comment | zip -q -z $name-comment.zip $text
        zip -q - $text texts/BSD | cat >$name-piped.zip
        /usr/bin/python3 -m zipfile -c $name-python.zip $text
    done"#;

#[test]
#[ignore = "needs Debian's packages"]
fn debian_archives_round_trip_and_pass_unzip_after_an_edit() {
    let zip = Example::new("zip");
    let archives = [made_by(MAKE, "zip"), files("/usr/share/java", "jar")].concat();
    zip.check(&archives, 150);

    let format = zip.0.format();
    let (data, _) = format.links().find(|(_, link)| link.name == "data").unwrap();
    let edited = zip.edited(&archives, |archive| {
        let entries = list(zip.at(archive, "end.entries"));
        let mut added = zip.record("entry", [("name", Value::Text("added.txt".into())), ("method", Value::Int(8))]);
        zip.0.set_content(inner(&mut added), data, b"added\n".into()).unwrap();
        let last = inner(entries.last_mut().unwrap());
        *zip.at(last, "name") = Value::Text("renamed.txt".into());
        zip.0.set_content(last, data, b"replaced\n".into()).unwrap();
        entries.insert(0, added);
    });
    for printed in printed_by("unzip -tq $file; unzip -p $file added.txt renamed.txt", &edited) {
        assert!(printed.starts_with("No errors detected") && printed.ends_with(".\nadded\nreplaced\n"), "{printed}");
    }
}
