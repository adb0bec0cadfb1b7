import re
import subprocess
import sys

from conftest import SHAPES

import layoutc

PROGRAM = """\
import shapes

drawing = shapes.parse(shapes.Drawing(shapes=[shapes.Shape(name="sun")]).to_bytes())
drawing.words = [1, 2]
drawing.origin = [0, 0, 1]
drawing.shapes[0].kind = shapes.Kind.LABEL
print(drawing.shapes[0].name.upper(), drawing.words[1] + 1, shapes.Drawing.serial.offset)

def wrong() -> None:
    drawing.shapes[0].name = 1  # wrong
    drawing.serail = 1  # wrong
    drawing.word_count = 1  # wrong
    drawing.serial.upper()  # wrong
"""


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", check=False)


def test_generated_modules_run_and_catch_mistakes(tmp_path):
    (tmp_path / "shapes.py").write_text(python("-m", "layoutc", SHAPES, cwd=tmp_path).stdout, "utf-8")
    for name in layoutc.built_in_formats():
        (tmp_path / f"{name.replace('-', '_')}.py").write_text(layoutc.load(name).stub(), "utf-8")
    (tmp_path / "program.py").write_text(PROGRAM)
    assert python("program.py", cwd=tmp_path).stdout == "SUN 3 8\n"

    report = python("-m", "mypy", "--strict", ".", cwd=tmp_path).stdout
    wrong = {f"program.py:{number}" for number, line in enumerate(PROGRAM.splitlines(), 1) if "# wrong" in line}
    assert set(re.findall(r"^(\S+): error", report, re.MULTILINE)) == wrong, report


def test_the_package_needs_no_other(tmp_path):
    program = """
import sys
sys.modules.update(numpy=None, typing_extensions=None)
import layoutc
print(layoutc.load("tpf").name)
layoutc.flver
"""
    result = python("-c", program, cwd=tmp_path)
    assert result.stdout == "tpf\n"
    assert "needs NumPy" in result.stderr


def test_every_feature_of_the_language_has_a_stub_and_defaults():
    folders = [manifest.parent for manifest in SHAPES.parents[3].glob("tests/cases/features/*/format.yaml")]
    assert folders
    for folder in folders:
        format = layoutc.load(folder)
        compile(format.stub(), folder.name, "exec")
        for cls in format.records.values():
            assert set(layoutc.to_dict(cls())) <= set(layoutc.fields(cls))
