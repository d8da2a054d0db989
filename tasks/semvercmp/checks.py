import semvercmp
from audit_checks import call
from semvercmp import public

WORDS = ["alpha", "beta", "dev", "pre", "rc", "rca", "x"]


def core(rng):
    return ".".join(str(rng.randint(0, 12)) for _ in range(3))


def cores(rng):
    return ["1.0.0", core(rng), core(rng), core(rng)]


def lower(a, b):
    call(public.compare, a, b).returns(-1)


def higher(a, b):
    call(public.compare, a, b).returns(1)


def ascending(*versions):
    for place, a in enumerate(versions):
        for b in versions[place + 1 :]:
            lower(a, b)
            higher(b, a)


def level(a, b):
    call(public.compare, a, b).returns(0)
    call(public.compare, b, a).returns(0)


def numbers_and_words(rng):
    for v, word in zip(cores(rng), (rng.choice(WORDS), "Z", "0a", "-1"), strict=True):
        yield f"{v}-{rng.randint(1, 999)}", f"{v}-{word}"
        yield f"{v}-rc.{rng.randint(1, 999)}", f"{v}-rc.{word}"


def prefixes(rng):
    for v, extra in zip(cores(rng), ("1", "0", "beta", "0.0"), strict=True):
        shorter = f"{v}-{rng.choice(['alpha', 'rc.2', '7'])}"
        yield shorter, f"{shorter}.{extra}"


def check_core_numeric_order(rng):
    for _ in range(3):
        a, b, c = (rng.randint(1, 7) for _ in range(3))
        ascending(f"{a}.{b}.{c}", f"{a}.{b}.{c + 2}", f"{a}.{b + 1}.0", f"{a + 1}.0.0-rc", f"{a + 1}.0.1-alpha")


def check_core_multidigit(rng):
    for shape in ("{}.0.0", "1.{}.0", "1.0.{}"):
        ascending(*map(shape.format, (rng.randint(2, 9), rng.randint(10, 19), rng.randint(1000, 1099))))
    ascending(f"1.0.{rng.randint(10**6, 10**7)}", "1.1.0")


def check_core_equal(rng):
    for v in cores(rng):
        level(v, v)
        level(f"{v}-rc.1", f"{v}-rc.1")


def check_antisymmetry(rng):
    for _ in range(8):
        a, b = core(rng), core(rng)
        call(public.compare, b, a).returns(-call(public.compare, a, b).value)


def check_pre_word_order(rng):
    for v in cores(rng):
        a, b = sorted(rng.sample(WORDS, 2))
        ascending(f"{v}-{b.upper()}", f"{v}-{a}.z", f"{v}-{b}.a")
        ascending(f"{v}-rc10", f"{v}-rc9")


def check_pre_below_release(rng):
    for v in cores(rng):
        lower(f"{v}-{rng.choice(WORDS)}", v)
        lower(f"{v}-0", v)


def check_release_above_pre(rng):
    for v in cores(rng):
        higher(v, f"{v}-{rng.choice(WORDS)}")


def check_pre_below_release_rc(rng):
    for v in cores(rng):
        ascending(f"{v}-rc.{rng.randint(0, 99)}", v)


def check_numeric_ident_value(rng):
    for v in cores(rng):
        ascending(f"{v}-0", f"{v}-{rng.randint(2, 9)}", f"{v}-{rng.randint(10, 19)}")


def check_numeric_ident_value_big(rng):
    for v in cores(rng):
        ascending(*(f"{v}-rc.{number}" for number in (9, rng.randint(100, 899), 10**20, 10**20 + 1)))


def check_numeric_below_alpha(rng):
    for number, word in numbers_and_words(rng):
        lower(number, word)


def check_alpha_above_numeric(rng):
    for number, word in numbers_and_words(rng):
        higher(word, number)


def check_more_identifiers_wins(rng):
    for shorter, longer in prefixes(rng):
        lower(shorter, longer)


def check_more_identifiers_mirror(rng):
    for shorter, longer in prefixes(rng):
        higher(longer, shorter)


def check_hyphen_in_identifier(rng):
    for v in cores(rng):
        word = rng.choice(WORDS)
        ascending(f"{v}-{word}.z", f"{v}-{word}-10", f"{v}-{word}-9")


def check_build_ignored_equal(rng):
    for v in cores(rng):
        level(f"{v}+build.{rng.randint(1, 9)}", f"{v}+build.{rng.randint(10, 99)}")


def check_build_ignored_vs_plain(rng):
    for v in cores(rng):
        for build in (rng.choice(WORDS), "007", "linux-x64"):
            level(f"{v}+{build}", v)


def check_build_ignored_with_pre(rng):
    for v in cores(rng):
        word = rng.choice(WORDS)
        level(f"{v}-{word}+x", f"{v}-{word}")
        level(f"{v}-{word}.1+a-b.2", f"{v}-{word}.1+c")


def check_spec_ordering_chain(rng):
    chain = ["-alpha", "-alpha.1", "-alpha.beta", "-beta", "-beta.2", "-beta.11", "-rc.1", ""]
    ascending(*(f"1.0.0{pre}" for pre in chain))
    ladder = ["0", "2", "11", "-", "1a", "A", "a", "a-b", "b"]
    for _ in range(30):
        v = core(rng)
        ranks = [rng.choices(range(len(ladder)), k=rng.randint(1, 3)) for _ in range(2)]
        a, b = (f"{v}-{'.'.join(ladder[r] for r in each)}{rng.choice(['', '+1', '+z-z'])}" for each in sorted(ranks))
        (level if ranks[0] == ranks[1] else ascending)(a, b)


def check_import_paths():
    for module in (semvercmp, public):
        for name in ["compare"]:
            assert hasattr(module, name), f"{module.__name__} has no {name}"
