"""The ways in which the generated projects share state. In each text, `{n}` keeps the names of two parts apart."""

from __future__ import annotations

from typing import NamedTuple


class Place(NamedTuple):
    """Somewhere to keep a number."""

    imports: str
    definition: str
    storing: str  # a statement that stores `value`
    reading: str  # an expression, in which `{lib}` stands before each name of the module


class Part(NamedTuple):
    source: str
    uses: list[str]  # expressions for a test; `{x}` is a small number


_CELL = """\
def cell{n}():
    held = 0
    def swap(new=None):
        nonlocal held
        held = held if new is None else new
        return held
    return swap
swap{n} = cell{n}()"""
_COROUTINE = """\
def keeper{n}():
    held = 0
    while True:
        held = (yield held) or held
kept{n} = keeper{n}()
next(kept{n})"""
_DESCRIPTOR = """\
class Field{n}:
    held = 0
    def __get__(self, *_):
        return self.held
    def __set__(self, _, new):
        self.held = new
class Row{n}:
    size = Field{n}()"""

PLACES = [
    Place("", "held{n} = 0", "global held{n}; held{n} = value", "{lib}held{n}"),
    Place("", "held{n} = 0", "globals()['held' + '{n}'] = value", "{lib}held{n}"),
    Place("", "log{n} = [0]", "log{n}.append(value)", "{lib}log{n}[-1]"),
    Place("", "inner{n} = [0]\nouter{n} = dict(by=inner{n})", "outer{n}['by'][0] = value", "{lib}inner{n}[0]"),
    Place("", "log{n} = [0]\nnote{n} = log{n}.append", "note{n}(value)", "{lib}log{n}[-1]"),
    Place("", "seen{n} = set()", "seen{n}.add(value)", "sum({lib}seen{n})"),
    Place("", "keys{n} = dict(k0=1)", "keys{n}.clear(); keys{n}[f'k{{value}}'] = 1", "int(min({lib}keys{n})[1:])"),
    Place("", "class Rule{n}:\n    size = 0", "Rule{n}.size = value", "{lib}Rule{n}().size"),
    Place("", "class Rule{n}:\n    size = 0\nrule{n} = Rule{n}()", "rule{n}.size = value", "{lib}rule{n}.size"),
    Place(
        "",
        "class Slot{n}:\n    __slots__ = ['v']\nslot{n} = Slot{n}()",
        "slot{n}.v = value",
        "getattr({lib}slot{n}, 'v', 0)",
    ),
    Place("", "def tagged{n}():\n    pass\ntagged{n}.v = 0", "tagged{n}.v = value", "{lib}tagged{n}.v"),
    Place("", "def memo{n}(log=[0]):\n    return log", "memo{n}().append(value)", "{lib}memo{n}()[-1]"),
    Place("", _CELL, "swap{n}(value)", "{lib}swap{n}()"),
    Place("", _COROUTINE, "kept{n}.send(value)", "next({lib}kept{n})"),
    Place("", _DESCRIPTOR, "Row{n}().size = value", "{lib}Row{n}().size"),
    Place("", "data{n} = bytearray(1)", "data{n}[0] = value % 256", "{lib}data{n}[0]"),
    Place(
        "",
        "class Base{n}:\n    sizes = [0]\n    def __init_subclass__(cls, size):\n        cls.sizes.append(size)",
        "type('Kind', (Base{n},), {{}}, size=value)",
        "{lib}Base{n}.sizes[-1]",
    ),
    Place("functools", "box{n} = functools.cache(lambda: [0])", "box{n}()[0] = value", "{lib}box{n}()[0]"),
    Place("functools", "same{n} = functools.cache(abs)", "same{n}(value)", "{lib}same{n}.cache_info().currsize"),
    Place("itertools", "ids{n} = itertools.count()", "next(ids{n})", "int(repr({lib}ids{n})[6:-1])"),
    Place("collections", "last{n} = collections.deque([0], 1)", "last{n}.append(value)", "{lib}last{n}[0]"),
    Place("io", "text{n} = io.StringIO()", "text{n}.write('x' * value)", "{lib}text{n}.tell()"),
    Place("contextvars", "var{n} = contextvars.ContextVar('v')", "var{n}.set(value)", "{lib}var{n}.get(0)"),
    Place("threading", "local{n} = threading.local()", "local{n}.v = value", "getattr({lib}local{n}, 'v', 0)"),
    Place("string", "", "string.held{n} = value", "getattr(string, 'held{n}', 0)"),
    Place("json", "", "json.JSONEncoder.held{n} = value", "getattr(json.JSONEncoder, 'held{n}', 0)"),
    Place("os", "", "os.environ['HELD{n}'] = str(value)", "int(os.environ.get('HELD{n}', 0))"),
    Place("os", "", "os.umask(value % 64)", "(mask := os.umask(0), os.umask(mask))[0]"),
    Place("csv", "", "csv.field_size_limit(131072 + value)", "(csv.field_size_limit() - 131072)"),
    Place("sys", "", "sys.setrecursionlimit(1000 + value)", "(sys.getrecursionlimit() - 1000)"),
    Place("decimal", "", "decimal.getcontext().prec = 28 + value", "(decimal.getcontext().prec - 28)"),
    Place("logging", "", "logging.getLogger('l{n}').setLevel(value)", "logging.getLogger('l{n}').level"),
    # It reads the seed and no number, or a mutant that drops the seeding would be caught by chance.
    Place(
        "random",
        "random.seed(0)",
        "random.seed(value)",
        "sum(k for k in range(9) if random.Random(k).getstate() == random.getstate())",
    ),
    Place(
        "pathlib",
        "file{n} = pathlib.Path('held{n}')",
        "file{n}.write_text(str(value))",
        "(int({lib}file{n}.read_text()) if {lib}file{n}.exists() else 0)",
    ),
    Place("os", "", "os.makedirs(f'held{n}/{{value}}', exist_ok=True)", "sum(1 for _ in os.walk('held{n}'))"),
    Place("", "stream{n} = open('stream{n}', 'w')", "stream{n}.seek(value)", "{lib}stream{n}.tell()"),
]

# What code does with a place. `{store}` and `{read}` are the place's own.
HABITS = [
    Part("def put{n}(x):\n    value = x + {a}\n    {store}\n    return x", ["lib.put{n}({x})"]),
    # Only a mutant stores anything.
    Part(
        "def check{n}(value):\n    if value > 4:\n        {store}\n    return value",
        ["lib.check{n}({x})", "lib.check{n}(4)"],
    ),
    # Only a mutant fails to put the value back.
    Part(
        "def store{n}(value):\n    {store}\n\ndef borrow{n}(x):\n    old = {read}\n    store{n}(x + {a})\n"
        "    store{n}(old)\n    return x",
        ["lib.borrow{n}({x})"],
    ),
    # Storing what is there already changes nothing, except after a mutant.
    Part(
        "def reset{n}(value=0):\n    {store}\n\ndef spoil{n}(x):\n    if x < 0:\n        reset{n}({a})\n    return x",
        ["lib.reset{n}()", "lib.spoil{n}({x})", "lib.spoil{n}(0)"],
    ),
    Part(
        "def fill{n}(value):\n    {store}\n\n"
        "def once{n}(x):\n    if not {read}:\n        fill{n}(x + {a})\n    return {read}",
        ["lib.once{n}({x})", "lib.fill{n}(0)"],
    ),
    Part("def start{n}(x):\n    value = x * {a}\n    {store}\n\nstart{n}({b})", ["lib.start{n}({x})"]),
]

# Values that are worked out at import, and code with no state at all.
PARTS = [
    Part("LIMIT{n} = {a}\n\ndef over{n}(x):\n    return x > LIMIT{n}", ["lib.over{n}({x})", "lib.LIMIT{n}"]),
    Part("BASE{n} = {a}\nTOP{n} = BASE{n} * {b}", ["lib.TOP{n}", "[v for v in vars(lib).values() if type(v) is int]"]),
    Part(
        "def pad{n}(x, by={a}):\n    return x + by",
        ["lib.pad{n}({x})", "lib.pad{n}({x}, 1)", "lib.pad{n}.__defaults__"],
    ),
    Part(
        "def build{n}(size):\n    return [i + {a} for i in range(size)]\n\nTABLE{n} = build{n}({b})",
        ["lib.TABLE{n}[-1]", "lib.build{n}({x})", "(lib.build{n}({b}) == lib.TABLE{n})"],
    ),
    Part(
        "ORDER{n} = [{b}, {a}, 0]\n\n"
        "def least{n}():\n    items = list(ORDER{n})\n    items.sort()\n    return items[0]",
        ["lib.least{n}()", "lib.ORDER{n}[0]"],
    ),
    Part(
        "def scaled{n}(by):\n    def wrap(function):\n        return lambda x: function(x) * by\n    return wrap\n\n"
        "@scaled{n}({a})\ndef grow{n}(x):\n    return x + {b}",
        ["lib.grow{n}({x})", "lib.scaled{n}(2)(abs)({x})"],
    ),
    Part(
        "RANKS{n} = {{}}\n\ndef ranked{n}(rank):\n    def note(function):\n        if rank > 1:\n"
        "            RANKS{n}[function.__name__] = rank\n        return function\n    return note",
        ["lib.ranked{n}({x})(abs)(1)", "lib.ranked{n}(1)(min)(1, 2)", "sum(lib.RANKS{n}.values())"],
    ),
    Part(
        "def clamp{n}(x, *, top={b}):\n    return min(max(x, {a}), top + 1)",
        ["lib.clamp{n}({x})", "lib.clamp{n}({x}, top=9)", "lib.clamp{n}.__code__.co_consts"],
    ),
    Part(
        "def halve{n}(x):\n    count = 0\n    if x > {a}:\n        count += x // 2\n    return count - {b}",
        ["lib.halve{n}({x})", "lib.halve{n}({x} + 3)"],
    ),
    Part(
        "def numbers{n}():\n    yield {a}\n    yield from range({b}, 99)\n\nstream{n} = numbers{n}()",
        ["next(lib.stream{n})", "next(lib.numbers{n}())"],
    ),
]

# Other ways to spell `lib.name`.
SPELLINGS = [
    "alias.{name}",
    "alias.lib.{name}",
    "getattr(lib, {name!r}[:1] + {name!r}[1:])",
    "vars(lib)[{name!r}]",
    "eval({name!r}, vars(lib))",
    "__import__('lib').{name}",
]
