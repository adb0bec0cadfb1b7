import re
from pathlib import Path

GUIDE = Path(__file__).parents[3] / "docs-site/guide/python.md"


def test_the_examples_run(tmp_path, monkeypatch, package, model, archive):
    monkeypatch.chdir(tmp_path)
    Path("trees.tpf").write_bytes(package.to_bytes())
    Path("post.flver").write_bytes(model)
    Path("trees.partsbnd.dcx").write_bytes(archive)
    examples = re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)
    assert examples
    exec("".join(examples), {})  # noqa: S102
