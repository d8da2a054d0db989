"""Small green projects, made from a seed out of the things that lead mutation testers astray."""

import json
import random
import subprocess
import sys

from sample_trees import write_tree

# Each part has source, and expressions whose value a test may check. `{n}` keeps names apart.
PARTS = [
    ("LIMIT{n} = {a}\n\ndef over{n}(x):\n    return x > LIMIT{n}", ["lib.over{n}({x})", "lib.LIMIT{n}"]),
    ("BASE{n} = {a}\nTOP{n} = BASE{n} * {b}", ["lib.TOP{n}", "getattr(lib, 'BASE' + '{n}')"]),
    ("NAMES{n} = [{a}, {b}]", ["lib.NAMES{n}[0]", "lib.NAMES{n}.append({x})", "sum(vars(lib)['NAMES{n}'])"]),
    ("def pad{n}(x, by={a}):\n    return x + by", ["lib.pad{n}({x})", "lib.pad{n}({x}, 1)"]),
    ("@functools.cache\ndef slow{n}(x):\n    return x * {a} - {b}", ["lib.slow{n}(2)", "lib.slow{n}({x})"]),
    (
        "_memo{n} = {{}}\n\ndef recall{n}(x):\n    if x not in _memo{n}:\n        _memo{n}[x] = x + {a}\n"
        "    return _memo{n}[x]",
        ["lib.recall{n}(1)", "lib.recall{n}({x})", "sorted(lib._memo{n}.values())"],
    ),
    (
        "count{n} = 0\n\ndef tick{n}():\n    global count{n}\n    count{n} += {a}\n    return count{n}",
        ["lib.tick{n}()", "lib.count{n}"],
    ),
    (
        "def build{n}(size):\n    return [i + {a} for i in range(size)]\n\nTABLE{n} = build{n}({b})",
        ["lib.TABLE{n}[-1]", "lib.build{n}({x})", "(lib.build{n}({b}) == lib.TABLE{n})"],
    ),
    (
        "ORDER{n} = [{b}, {a}, 0]\n\ndef least{n}():\n    items = list(ORDER{n})\n"
        "    items.sort()\n    return items[0]",
        ["lib.least{n}()", "lib.ORDER{n}[0]"],
    ),
    (
        "def scaled{n}(by):\n    def wrap(function):\n        def inner(x):\n            return function(x) * by\n"
        "        return inner\n    return wrap\n\n@scaled{n}({a})\ndef grow{n}(x):\n    return x + {b}",
        ["lib.grow{n}({x})", "lib.scaled{n}(2)(abs)({x})"],
    ),
    (
        "RANKS{n} = {{}}\n\ndef ranked{n}(rank):\n    def note(function):\n        if rank > 1:\n"
        "            RANKS{n}[function.__name__] = rank\n        return function\n    return note\n\n"
        "@ranked{n}({a})\ndef ranker{n}():\n    return {b}",
        ["lib.ranker{n}()", "len(lib.RANKS{n})", "sum(lib.RANKS{n}.values())"],
    ),
    (
        "def adder{n}(step):\n    return lambda x: x + step\n\nadd{n} = adder{n}({a})",
        ["lib.add{n}({x})", "lib.adder{n}(1)({x})"],
    ),
    (
        "def clamp{n}(x, *, top={b}):\n    return min(max(x, {a}), top + 1)",
        ["lib.clamp{n}({x})", "lib.clamp{n}({x}, top=9)", "lib.clamp{n}.__kwdefaults__['top']"],
    ),
    (
        "def halvings{n}(x):\n    count = 0\n    if x > {a}:\n        count += x // 2\n    return count - {b}",
        ["lib.halvings{n}({x})", "lib.halvings{n}({x} + 3)"],
    ),
    (
        "def numbers{n}():\n    yield {a}\n    yield from range({b}, 99)\n\nstream{n} = numbers{n}()",
        ["next(lib.stream{n})", "next(lib.numbers{n}())"],
    ),
]
# Each project has one of these too: data that is worked out from literals at import.
TABLES = [
    (
        "ROWS = [{a}, 5]\n\ndef total():\n    return sum(ROWS)\n\nSUM = total()",
        ["lib.SUM", "lib.total()", "lib.ROWS.append({x})"],
    ),
    (
        "CODES = {{}}\nfor code in range({b}):\n    CODES[code] = code + {a}",
        ["lib.CODES[1]", "len(lib.CODES)", "lib.CODES.update({{0: {x}}})"],
    ),
    (
        "def step(x, memo={{}}):\n    return memo.setdefault(x, x + {a})\n\nSTEPS = [step(1)]",
        ["lib.STEPS", "lib.step(1)", "lib.step({x})"],
    ),
    (
        "def unit():\n    return {b}\n\ndef pair():\n    return [unit(), {a}]\n\nUNIT = unit()\nPAIR = pair()",
        ["lib.UNIT", "lib.PAIR", "lib.unit()"],
    ),
]
BOX = """\
class Box:
    step = {a}

    def __init__(self, start):
        self.total = start * {b}

    def add(self, amount):
        self.total += amount + self.step
        return self.total
"""
BOX_USES = [
    "shared.add({x})",
    "shared.total",
    "own.add({x})",
    "MADE.add({x})",
    "MADE.total",
    "grown.total",
    "lent.add({x})",
]
CONFTEST = """\
import pytest

import lib


@pytest.fixture(scope="session")
def shared():
    return lib.Box(1)


@pytest.fixture
def own():
    return lib.Box(2)


@pytest.fixture
def grown(own):
    own.add(1)
    return own


@pytest.fixture
def lent(grown):
    total = grown.total
    yield grown
    assert grown.total > total
"""
AUTOUSE = """

@pytest.fixture(autouse=True)
def around():
    yield
    {expression}
"""
# Works out what the tests should expect by running their expressions in the suite's order.
ORACLE = """\
import json, sys, lib
early, expressions, around = json.load(sys.stdin)
early = [eval(line) for line in early]
shared = lib.Box(1)
for number, line in enumerate(expressions):
    own, MADE, EARLY = lib.Box(2), MADE if number % 5 else lib.Box(3), early[number // 5]
    grown = lent = lib.Box(2)
    grown.add(1)
    print(repr(eval(line)))
    eval(around)
"""
FIXTURES = ("shared", "own", "grown", "lent")


def generate(root, seed):
    chance = random.Random(seed)
    sources, uses = ["import functools"], []
    for n, (source, expressions) in enumerate([*chance.sample(PARTS, 2), chance.choice(TABLES)]):
        a, b = chance.randint(1, 3), chance.randint(2, 4)
        sources.append(source.format(n=n, a=a, b=b))
        uses += [expression.replace("{n}", str(n)).replace("{b}", str(b)) for expression in expressions]
    sources.append(BOX.format(a=chance.randint(1, 3), b=chance.randint(2, 4)))

    def pick(among):
        return chance.choice(among).format(x=chance.randint(0, 4))

    # At a test file's import and after each test. Some of these leave state behind, and some do not.
    early = [pick(uses) if chance.random() < 0.6 else "None" for _ in range(2)]
    around = pick(uses) if chance.random() < 0.4 else "None"
    expressions = [pick(uses * 2 + BOX_USES) for _ in range(10)]
    for half, expression in enumerate(early):
        if expression != "None":
            expressions[5 * half + chance.randrange(5)] = f"(EARLY == {expression})"
    conftest = CONFTEST + ("" if around == "None" else AUTOUSE.format(expression=around))
    write_tree(root, {"lib.py": "\n\n\n".join(sources), "conftest.py": conftest})

    oracle, questions = [sys.executable, "-B", "-c", ORACLE], json.dumps([early, expressions, around])
    values = subprocess.run(oracle, input=questions, cwd=root, capture_output=True, text=True, check=True)
    tests = []
    for number, (expression, value) in enumerate(zip(expressions, values.stdout.splitlines(), strict=True)):
        fixture = next(filter(expression.startswith, FIXTURES), "")
        # A weak test runs the code, and so warms caches and moves state, but notices little.
        check = f"{expression} == {value}" if chance.random() < 0.6 else f"{expression} != 'never'"
        tests.append(f"def test_{number}({fixture}):\n    assert {check}\n")
    files = {}
    for half, name in enumerate(["test_first.py", "test_second.py"]):
        own = tests[5 * half : 5 * half + 5]
        made = "MADE = lib.Box(3)\n" if "MADE" in "".join(own) else ""
        files[name] = "\n\n".join([f"import lib\n\nEARLY = {early[half]}\n{made}", *own])
    return write_tree(root, files)
