import re

from mdmem.model.remedies import Argument, Command, Message
from mdmem.render.remedies import for_agents
from tests.pages import FILLER, OPERATIONS
from tests.support import STRESS

CAP_BYTES = 4 * 8000
COUNT = 500 if STRESS else 160


def capped(reply):
    assert len(reply.encode()) <= CAP_BYTES
    return reply


def test_a_large_store_is_paged_under_the_cap_and_nothing_is_lost(agent, repo):
    repo.commit()
    for number in range(COUNT):
        body = "cache " + " ".join(f"w{number}x{word}" for word in range(120))
        title = f"Rule {number} " + "of considerable length " * 8
        repo.note(f"n{number}", body, title=title, created=f"2026-03-01T{number // 60:02}:{number % 60:02}")

    for form in ("index", "full"):
        seen, offset = [], 0
        while offset is not None:
            reply = capped(agent("search", query="cache", limit=1000, offset=offset, format=form))
            seen += re.findall(r"(?m)^\d+\. Rule (\d+)", reply)
            following = re.search(r"(\d+) more\. Next: offset=(\d+)", reply)
            assert not following or int(following[1]) == COUNT - len(seen)
            offset = following and int(following[2])
        assert sorted(map(int, seen)) == list(range(COUNT))

    around = capped(agent("timeline", anchor="memories/n80.md", before=999, after=999))
    assert re.search(r"(?m)^> .* Rule 80 ", around) and re.search(r"Not shown: \d+ earlier, \d+ later", around)
    assert "Left out for the budget" in capped(agent("context", budget=100_000))
    assert "Ask again from" in capped(agent("get", ids=[f"memories/n{number}.md" for number in range(60)]))
    offset = re.search(r"Next: review offset=(\d+)", capped(agent("review")))[1]
    assert "Rule" in capped(agent("review", offset=offset))


def test_a_long_memory_is_read_in_pieces(agent, repo):
    lines = [f"第{number}行 订单服务使用消息队列" for number in range(2000)]
    repo.note("long", "\n".join(lines), id="aaaaaaaaaaaa", title="Long")
    repo.note("short", "All of it.", title="Short")
    both = capped(agent("get", ids=["memories/long.md", "memories/short.md"]))
    assert "All of it." in both and 'Next: get ids=["aaaaaaaaaaaa"] offset=' in both

    read, offset = [], 0
    while offset is not None:
        reply = capped(agent("get", ids=["aaaaaaaaaaaa"], offset=offset))
        read += re.findall(r"(?m)^第.*", reply)
        offset = (following := re.search(r"offset=(\d+)\]", reply)) and following[1]
    assert read == lines


def test_a_broken_file_is_a_warning_in_the_reply(agent, repo):
    repo.note("bad", "Evict the oldest.", title="Cache: eviction rules")
    for tool in ("search", "context", "timeline"):
        assert "\nwarning: memories/bad.md:2:" in agent(tool)


def test_options_are_named_as_arguments_and_commands_stay():
    hint = Message("archived (", Argument("all"), " shows them); add ", Argument("type", "session"))
    assert hint == "archived (--all shows them); add --type session"
    assert for_agents(hint) == "archived (all=true shows them); add type=session"
    assert for_agents(Message("left out by ", Argument("min_score"), ".")) == "left out by min_score."
    embed = Message("Run ", Command("index", arguments=(Argument("embed"),)), " on a--all.md --all")
    assert for_agents(embed) == "Run `mdmem index --embed` on a--all.md --all"
    assert for_agents(Message(Command("confirm", "k7m2q9"))) == "`update id=k7m2q9 confirm=true`"


def test_get_outlines_a_long_note_and_gives_the_sections_that_are_picked(agent, repo):
    repo.write("memories/operations.md", OPERATIONS.replace(FILLER, FILLER * 3))
    outline = agent("get", ids=["memories/operations.md"])
    assert "How the shop is run." in outline and "Tuesdays" not in outline
    assert re.search(r"- Deploying #deploying \(~7\d\d tokens\)\n  - Rolling back #rolling-back \(~3\d\d", outline)
    [citation] = re.findall(r"mdmem://\w+#backups", agent("search", query="ledger"))
    section = agent("get", ids=[citation])
    assert "cold storage" in section and "payment" not in section
    assert "Tuesdays" in agent("get", ids=["memories/operations.md"], offset=0)
