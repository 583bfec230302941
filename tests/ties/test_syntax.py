"""Symbols in each language, on the files in `samples`."""

from pathlib import Path

import pytest

from mdmem.code.code_file import CodeFile

SAMPLES = Path(__file__).with_name("samples")
# For each sample: what a user types, and the lines that it stands for.
EXPECTED = {
    "tokens.py.txt": {
        "TokenService.issue": "25-38",
        "sign": "35-36",
        "SCOPES": "9-12",
        "algorithm": "23-23",
        "key_folder": "15-16 18-19",
        "key": "41-43 47-49",
        "Config.close": "52-53",
        "parse": "56-57 58-59 60-61",
    },
    "cart.jsx": {
        "MAX_ITEMS": "3-3",
        "high": "5-5",
        "total": "7-8",
        "Cart": "10-16",
        "onRemove": "12-14",
        "Basket.#secret": "19-19",
        "onChange": "20-22",
        "size": "23-25 26-28",
        "pages()": "29-31",
        "api.save": "38-40",
        "Legacy.render": "43-45",
        "checkout": "47-49",
    },
    "Counter.vue": {"STEP": "6-6", "bump": "8-10"},
    "Clock.svelte": {"zone": "2-2", "tick": "4-6"},
    "main.tf": {"region": "1-3", "aws_s3_bucket.logs": "5-7"},
    "users.ts": {
        "User": "1-4",
        "Result": "6-8",
        "Role": "10-13",
        "find": "15-15 16-16 17-19",
        "UsersController": "21-35",
        "show": "27-34",
        "count": "38-38",
        "Users.convert": "42-42",
        "default": "45-47",
    },
    "Billing.cs": {"Invoice": "3-19", "Grace": "5-5", "Name": "6-6", "Invoice.Sum": "8-15", "State.Paid": "18-18"},
    "Basket.kt": {"LIMIT": "3-3", "Basket.size": "6-6", "add": "8-13", "Basket.empty": "16-16", "slug": "20-20"},
    "Mailer.php": {"RETRIES": "4-4", "Mailer::PORT": "8-8", "host": "9-9", "send": "11-16", "helper": "19-19"},
    "Player.swift": {"Player": "3-14 16-18", "Player.init": "6-6", "play": "8-13", "stop": "17-17", "busy": "20-20"},
    "Badge.tsx": {"Props": "1-1", "Badge": "3-5"},
    "server.go": {
        "maxBody": "5-5",
        "ErrClosed": "8-8",
        "Server": "11-13",
        "Handler.Serve": "16-16",
        "(*Server).Close": "20-23",
        "Cache.Close": "25-25",
        "New": "27-31",
    },
    "pool.rs": {
        "MAX_SIZE": "1-1",
        "Pool": "4-8",
        "Pool::get": "11-18",
        "Pool.fmt": "22-24",
        "connect": "28-28",
        "retry": "31-33",
        "tests::starts_empty": "37-40",
    },
    "Orders.java": {
        "Orders": "3-32",
        "LIMIT": "5-5",
        "Orders.Orders": "7-9",
        "Orders#place": "12-17 21-23",
        "State.isFinal": "28-28",
        "Line": "31-31",
    },
    "buffer.c": {
        "GROW": "4-5",
        "buffer_t": "7-9",
        "chunk": "11-13",
        "buffer_log": "16-16",
        "names": "18-20",
        "reserve": "22-31",
        "buffer_lines": "34-34 36-36",
    },
    "cache.cpp": {
        "shop::store::Cache": "3-15",
        "~Cache": "7-7",
        "Cache::get": "17-21",
        "operator<": "10-10",
        "Cache::operator()": "11-11",
        "Prices": "23-23",
        "Loader::load": "29-32",
        "CacheTest.EvictsOldest": "34-36",
    },
    "invoice.rb": {
        "Billing::Invoice": "2-35",
        "TAX_RATE": "3-3",
        "Invoice.overdue": "5-7",
        "Invoice#paid?": "9-14",
        "total=": "16-18",
        "net": "20-20",
        "build": "23-27",
        "notify": "30-34",
    },
    "deploy": {"REGION": "4-4", "log": "6-6", "build-image": "8-13", "db::migrate": "15-19"},
    "guide.md": {
        "The guide": "5-22",
        "Getting started (v1.2)": "7-16",
        "getting-started-v12": "7-16",
        "Deploying C#": "17-22",
        "Deploying C# > Usage": "20-22",
    },
}


def read(sample):
    return CodeFile(sample.removesuffix(".txt"), (SAMPLES / sample).read_bytes())


@pytest.mark.parametrize("sample", EXPECTED)
def test_symbols_span_their_lines(sample):
    outline = read(sample).outline
    found = {
        name: " ".join(f"{first + 1}-{stop}" for symbol in outline.matching(name) for first, stop in symbol.blocks)
        for name in EXPECTED[sample]
    }
    assert found == EXPECTED[sample]


@pytest.mark.parametrize(
    ("sample", "name"),
    [
        ("tokens.py.txt", "not_code"),
        ("tokens.py.txt", "claims"),
        ("cart.jsx", "label"),
        ("server.go", "once"),
        ("buffer.c", "result"),
        ("deploy", "tag"),
        ("guide.md", "not a heading"),
        ("guide.md", "A YAML comment"),
    ],
)
def test_locals_strings_and_comments_are_no_symbols(sample, name):
    assert read(sample).outline.matching(name) == []


@pytest.mark.parametrize("sample", EXPECTED)
def test_ties_survive_a_move_and_notice_an_edit(folder, sample):
    source = read(sample)
    folder.write(source.path, source.content)
    ties = {name: folder.tie(f"{source.path}#{name}") for name in EXPECTED[sample]}

    folder.write(source.path, "".join(f"{line}\r\n" for line in [*source.lines, ""]))
    assert {folder.state(tie) for tie in ties.values()} == {"unchanged"}

    folder.move(source.path, f"lib/{source.path}")
    assert {folder.state(tie) for tie in ties.values()} == {f"moved lib/{source.path}"}

    folder.move(f"lib/{source.path}", source.path)
    remark = {"python": "#", "ruby": "#", "bash": "#", "markdown": ""}.get(source.language, "//")
    for name, tie in ties.items():
        last = int(EXPECTED[sample][name].rpartition("-")[2]) - 1
        edited = [f"{line} {remark} edited" if number == last else line for number, line in enumerate(source.lines)]
        folder.write(source.path, "\n".join(edited))
        assert folder.state(tie) == "changed", name


def test_a_c_header_may_use_cpp_keywords():
    source = CodeFile("list.h", b"static inline void add(struct node *new, int class)\n{\n\tnew->class = class;\n}\n")
    assert source.outline.matching("add")[0].blocks == ((0, 4),)


def test_macros_do_not_hide_a_cpp_class():
    text = b"QT_BEGIN_NAMESPACE\nclass UI_EXPORT Dial : public QWidget {\n  Q_OBJECT\n public:\n  void turn() {}\n};\n"
    symbols = [symbol[:2] for symbol in CodeFile("dial.h", text).outline.symbols]
    assert symbols == [(("Dial",), ((1, 6),)), (("Dial", "turn"), ((4, 5),))]


def test_deep_nesting_is_no_error():
    source = CodeFile("deep.js", ("const deep = " + "[" * 5000 + "]" * 5000).encode())
    assert [symbol.names for symbol in source.outline.symbols] == [("deep",)]
