"""Forbidden patterns in an open file."""

import pytest
from lsprotocol.types import DiagnosticSeverity

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_match_is_marked_as_it_is_typed_and_an_old_one_is_a_hint(editor, shop):
    shop.write("src/jobs.py", "def poll():\n    time.sleep(1)\n    return 1\n")
    rule = shop.store.add("Never sleep", why="It pins a worker.", files=["src"], forbid="time.sleep($$$)").memory
    shop.commit()
    code = editor.open(shop.root / "src/jobs.py")
    assert [each.severity for each in await code.diagnostics()] == [DiagnosticSeverity.Hint]
    code.replace("return 1", 'return "🙂", time.sleep(2)')
    _, new = await code.diagnostics()
    assert (new.code, new.severity, code.text_in(new.range)) == (
        "broken-rule",
        DiagnosticSeverity.Warning,
        "time.sleep(2)",
    )
    assert "Never sleep" in new.message and "It pins a worker." in new.message
    assert new.code_description.href == new.related_information[0].location.uri == (shop.root / rule.path).as_uri()
    code.replace("time.sleep(2)", "time.sleep(2)  # mdmem-ignore")
    assert len(await code.diagnostics()) == 1
