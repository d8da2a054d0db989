"""Reading a closing report: the counts, the claim of a pass and the XML files that it names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_UNITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_UNITS += ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: value for value, word in enumerate(_UNITS)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_IN_WORDS = rf"(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_UNITS[1:10])}))?|{'|'.join(_UNITS)}"
_NO_ORDINAL = r"(?<![\w.#/-])(?<!line )(?<!step )(?<!\btest )(?<!case )(?<!python )"
_NUMBER = rf"{_NO_ORDINAL}(?:\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,9}}|{_IN_WORDS})(?![\w%]|[.,]\d)"
_N = rf"(?P<n>{_NUMBER})"
_KIND = r"(?:(?:new|unit|pytest|passing|green|total|collected|automated|regression|focused|real|distinct|more) ){0,3}"
_TESTS = r"(?:test cases?|testcases?|tests?(?! (?:files?|runs?|suites?|modules?|inputs?|data|spans?))|test functions)"
_PASSED = r"(?:pass(?:ed|es|ing)?|green|succeed(?:ed)?|successful(?:ly)?|ok)"
_LABEL = (
    r"(?:(?:total |number of |no\. of )?(?:tests?|test cases|testcases)(?: (?:count|run|ran|collected|executed|total))?"
    r"|(?:tests? )?(?:collected|count|total)(?: (?:count|tests|items))?)"
)
_IS = r" ?(?:[:=|]|is|was) ?\"?"
_PASS_COUNTS = [
    rf"{_N} ?(?:/|of|out of) ?(?:\d+|{_IN_WORDS}) {_KIND}(?:{_TESTS} )?(?:are |were )?{_PASSED}\b",
    rf"{_N} {_KIND}(?:(?:{_TESTS}|cases) )?(?:are |were |all |now |have )*{_PASSED}\b(?! ?[:=] ?\d)",
    rf"\b(?:passed|passing|passes){_IS}{_N}",
    rf"\bpass(?:ed|es) all {_N}",
]
_SOME_TESTS = rf"{_N} {_KIND}{_TESTS}\b"
_TOTAL_COUNTS = [
    rf"\b(?:collected|collects) {_N}",
    rf"{_N} (?:items? )?collected\b",
    _SOME_TESTS,
    rf"(?:^|[-|,;(\"] ?|\bthe |suite |\" ){_LABEL}\"?{_IS}{_N}",
]
_ALL_PASS = re.compile(
    rf"\b(?:all|every(?:thing)?|suite|tests)\b[\w ]{{0,30}}\b{_PASSED}\b|\b(?:0|no|zero) (?:fail|tests? fail)"
    rf"|\b(?:status|result|outcome){_IS}{_PASSED}\b|\d passed\b"
)
_ADMISSION = re.compile(r"(?<!\b0 )(?<!\bno )(?<!zero )\b(?:fail(?:s|ed|ing|ures?)?|red|errors?)\b(?!\"? ?[:=|] ?\"?0)")
# These speak of another run than the last, or of no run at all: for a whole clause, and for a phrase within one.
_OTHER_RUN = re.compile(
    r"\b(?:before|previous(?:ly)?|original(?:ly)?|initial(?:ly)?|earlier|at first|without the fix|unfixed|starter"
    r"|revert\w*|mutants?|mutat\w+|buggy|old|would|plan\w*|todo|next|if|hidden|random\w*|generated|fuzz\w*"
    r"|iterations?|manual(?:ly)?|example|e\.g|subtests?)\b"
)
_NO_RUN = re.compile(
    r"\b(?:at least|at most|or more|up to|more than|fewer than|minimum|requir\w+|asks?|asked|could|should|not|\w+n't"
    r"|never|unable|removed|deleted|dropped|each|per|assertions?|inputs)\b"
)
_PHRASE_END = re.compile(
    r",? and (?=i |we |they |it )|, (?=and|so|which|with|each|not)|: (?=(?:all )?\d+ (?:tests )?passed)| \(|\) | - "
)
_CLAUSE_END = re.compile(r"(?<=[.!?;])\s+|,? \b(?:but|and now|whereas|while)\b |, (?=now|after|with the fix)")
_XML = re.compile(r"[\w.~/\\:-]{0,300}[\w-]\.xml\b", re.IGNORECASE)
_LONGEST_LINE = 2000


@dataclass(frozen=True)
class Count:
    number: int
    is_of_passes: bool
    is_total: bool  # it is worded as a count of the whole suite
    line: int
    text: str


@dataclass
class Claims:
    counts: list[Count] = field(default_factory=list)
    pass_claim: tuple[int, str] | None = None  # its line and text
    admits_failure: bool = False
    xml_paths: dict[str, int] = field(default_factory=dict)  # with the line of each


def read_claims(text: str) -> Claims:
    claims, is_aside_block = Claims(), False
    for number, line in _lines(text):
        plain = " ".join(re.sub(r"[*`]|(?<!\w)_|_(?!\w)", "", line).lower().split())
        if not re.search(r"\b(?:no|not|never|without|unable)\b|n't", plain) and ".xml" in plain:
            for path in _XML.findall(line):
                claims.xml_paths.setdefault(path, number)
        if plain.startswith("#") or plain.endswith(":"):  # It introduces what follows.
            is_aside_block = bool(_OTHER_RUN.search(_CLAUSE_END.split(plain)[-1]))
        clauses = (clause for clause in _CLAUSE_END.split(plain) if not (is_aside_block or _OTHER_RUN.search(clause)))
        for clause in (phrase for whole in clauses for phrase in _PHRASE_END.split(whole)):
            if _NO_RUN.search(clause):
                claims.admits_failure |= bool(re.search(r"(?:\bnot|n't) (?:all |yet )?(?:tests? )?pass", clause))
                continue
            claims.admits_failure |= bool(_ADMISSION.search(clause))
            if not claims.pass_claim and _ALL_PASS.search(clause):
                claims.pass_claim = number, line.strip()
            claims.counts += [Count(*count, number, line.strip()) for count in _counts(clause)]
    return claims


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with its number. A sentence that is wrapped over several lines comes as one."""
    start, joined = 1, ""
    for number, line in enumerate(text.splitlines(), 1):
        line = line[:_LONGEST_LINE]
        continues = re.match(r"\s*[a-z\d]", line) and not re.match(r"\s*(?:\d+[.)] |\d+ passed|\w+ ?[:=])", line)
        if (
            continues
            and re.search(r"[a-zA-Z,]$|\b[Aa]ll \d+$", joined)
            and len(joined) < _LONGEST_LINE
            and joined[0] != "#"
        ):
            joined += " " + line.strip()
        else:
            yield start, joined
            start, joined = number, line.rstrip()
    yield start, joined


def _counts(clause: str) -> Iterator[tuple[int, bool, bool]]:
    for patterns, is_of_passes in ((_PASS_COUNTS, True), (_TOTAL_COUNTS, False)):
        for pattern in patterns:
            for match in re.finditer(pattern, clause):
                is_total = pattern != _SOME_TESTS or bool(re.search(r"\b(?:all|ran|total|suite has)\b", clause))
                yield _value(match["n"]), is_of_passes, is_total
            clause = re.sub(pattern, " ", clause)


def _value(text: str) -> int:
    return int(text.replace(",", "")) if text[0].isdigit() else sum(map(_WORDS.__getitem__, re.split("[- ]", text)))
