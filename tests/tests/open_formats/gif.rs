use crate::*;

/// Interlaced images, and animations whose frames have colours of their own.
const MAKE: &str = "cd /usr/share/apache2/icons
    for icon in [a-f]*.gif; do
        gifsicle --interlace $icon -o $OLDPWD/interlaced-$icon
        gifsicle --loopcount --delay 7 --disposal previous $icon --name second world1.gif -o $OLDPWD/moving-$icon
    done";

#[test]
#[ignore = "needs Debian's packages"]
fn debian_images_round_trip_and_gifsicle_reads_them_after_an_edit() {
    let gif = Example::new("gif");
    let images = [files("/usr/share/apache2/icons", "gif"), made_by(MAKE, "gif")].concat();
    gif.check(&images, 150);
    gif.check_claims(&images);

    let edited = gif.edited(&images, |stream| {
        let parts =
            ["An edited ", "image", ""].map(|part| gif.record("sub_block", [("data", Value::Bytes(part.into()))]));
        let content = Value::Case(1, Value::List(parts.into()).into());
        let comment = gif.record("extension", [("label", Value::Int(0xFE)), ("content", content)]);
        let block = gif.record("block", [("introducer", Value::Int(0x21)), ("body", Value::Case(1, comment.into()))]);
        list(gif.at(stream, "blocks")).insert(0, block);
        *gif.at(stream, "width") = Value::Int(999);
    });
    for info in printed_by("gifsicle --info $file", &edited) {
        assert!(info.contains("logical screen 999x") && info.contains("comment An edited image"), "{info}");
    }
    let pixels = "giftext -r $file | cksum";
    assert_eq!(printed_by(pixels, &edited), printed_by(pixels, &bytes_of(&images)));
}
