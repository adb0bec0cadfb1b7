use crate::*;

/// The members of a static library, and a small program.
const MAKE: &str = r#"ar x $(gcc -print-file-name=libgcc.a)
    echo 'int puts(const char *); int main(void) { return puts("it runs") < 0; }' | gcc -x c - -o program.o
    for target in elf32-little elf32-big elf64-little elf64-big; do
        echo some data >data
        objcopy -I binary -O $target data $target.o
    done"#;

/// The C library's converters between character sets, which are shared libraries.
fn libraries() -> Vec<File> {
    files(format!("/usr/lib/{}-linux-gnu/gconv", std::env::consts::ARCH), "so")
}

/// Adds bytes to the last section that holds program bits and is loaded, or is not.
fn lengthen(elf: &Example, header: &mut Record, is_loaded: bool) {
    for section in list(elf.at(header, "sections")).iter_mut().rev().map(inner) {
        let Value::Int(flags) = *elf.at(section, "flags") else { panic!("the flags are no integer") };
        if *elf.at(section, "kind") == Value::Int(1) && (flags & 2 != 0) == is_loaded {
            let Value::Bytes(content) = elf.at(section, "content") else { panic!("the content is not raw") };
            return content.extend(b"\0a longer section\0");
        }
    }
    panic!("there is no such section");
}

#[test]
#[ignore = "needs Debian's packages"]
fn debian_files_round_trip_and_readelf_reads_them_after_an_edit() {
    let elf = Example::new("elf");
    let (data, compiled): (Vec<_>, Vec<_>) =
        made_by(MAKE, "o").into_iter().partition(|(name, _)| name.contains("/elf"));
    let compiled = [compiled, libraries()].concat();
    elf.check(&[&compiled[..], &data].concat(), 300);
    elf.check_claims(&compiled);

    let edited = [
        elf.edited(&compiled, |header| lengthen(&elf, header, false)),
        elf.edited(&data, |header| lengthen(&elf, header, true)),
    ]
    .concat();
    let originals = bytes_of(&[compiled, data].concat());
    let tables = "readelf --wide --segments --symbols --relocs --dynamic $file | sed 's/ at offset 0x[0-9a-f]*//'";
    assert!(printed_by(tables, &edited) == printed_by(tables, &originals));
    let strings = "readelf $(seq -f -p%g 1 $(readelf -h $file | awk '/Number of section/ { print $NF - 1 }')) $file | grep -ac 'a longer section$'";
    assert!(printed_by(strings, &edited).iter().all(|count| count == "1\n"));
}

#[test]
#[ignore = "needs Debian's packages"]
fn debian_programs_run_after_an_edit_and_keep_their_segments_whole() {
    let elf = Example::new("elf");
    let program = Vec::from_iter(made_by(MAKE, "o").into_iter().filter(|(name, _)| name.ends_with("/program.o")));
    let edited = elf.edited(&program, |header| lengthen(&elf, header, false));
    assert_eq!(printed_by("chmod +x $file; ./$file", &edited), ["it runs\n"]);

    let mut model = elf.0.parse(&program[0].1).unwrap();
    lengthen(&elf, &mut model.root, true);
    let error = elf.0.write(&model).expect_err("a section was moved out of its segment");
    assert!(error.to_string().contains("would move"), "{error}");
}
