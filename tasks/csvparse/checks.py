import ast
import sys
from pathlib import Path

import csvparse
from audit_checks import call, smallest_first
from csvparse import public


def word(rng):
    return "".join(rng.choices("abcXYZ019", k=rng.randint(1, 4)))


def phrase(rng, commas=1):
    return rng.choice([",", ", "]).join(word(rng) for _ in range(commas + 1))


def spell(value, quote=False):
    if quote or "," in value or value.startswith('"'):
        return '"' + value.replace('"', '""') + '"'
    return value


def gives(text, header, rows):
    expected = [dict(zip(header, row, strict=True)) for row in rows]
    parsed = call(public.parse_csv, text)
    parsed.returns(expected)
    parsed.satisfies(lambda found: all(list(row) == header for row in found), "keys in the header's order")


def names(rng, count):
    return rng.sample(["name", "Role", "city", "id", "note", "unit price"], count)


def reads(rng, *rows, quote=False):
    header = names(rng, len(rows[0]))
    lines = [",".join(header), *(",".join(spell(value, quote) for value in row) for row in rows)]
    gives("\n".join(lines) + "\n", header, rows)


def check_header_plain(rng):
    for count in (1, 2, 3, 5):
        reads(rng, [word(rng) for _ in range(count)])


def check_plain_multi_row(rng):
    for count in (2, 3, 6):
        reads(rng, *([word(rng), word(rng)] for _ in range(count)))
    reads(rng, *[[word(rng), word(rng)]] * 2)


def check_quoted_comma_single(rng):
    for place in range(3):
        row = [word(rng) for _ in range(3)]
        row[place] = phrase(rng)
        reads(rng, row)


def check_quoted_comma_alignment(rng):
    for _ in range(4):
        reads(rng, [word(rng), phrase(rng), word(rng)], [word(rng), word(rng), word(rng)])


def check_doubled_quote_escape(rng):
    for shape in ('{}"{}', '{} "{}"', '"{}" {}', '{}""{}', '"'):
        reads(rng, [shape.format(word(rng), word(rng)), word(rng)], quote=True)


def check_quoted_comma_from_file(rng):
    for value in (phrase(rng, 2), phrase(rng, 4), ",", ",,", f",{word(rng)},"):
        reads(rng, [word(rng), value, word(rng)])


def check_multiple_quoted_fields(rng):
    for _ in range(3):
        reads(rng, [phrase(rng), phrase(rng, 2), word(rng)])
        reads(rng, [word(rng), phrase(rng), phrase(rng)], quote=True)


def check_plain_unquoted_unchanged(rng):
    for shape in ("{} {}", " {} {} ", '{}"{}', '{} "{}"', '{}""{}', ' "{}{}"', "{}\\{}", "'{};{}'"):
        value = shape.format(word(rng), word(rng))
        reads(rng, [value, word(rng), value])


def check_escape_beside_comma(rng):
    for shape in ('{}",{}', '{},"{}', '{}","{}'):
        reads(rng, [shape.format(word(rng), word(rng)), word(rng)])


def check_empty_fields(rng):
    for row in (["", word(rng)], [word(rng), ""], [word(rng), "", word(rng)], ["", "", ""]):
        reads(rng, row)
        reads(rng, row, quote=True)


def check_quoted_header(rng):
    for name in (word(rng), phrase(rng)):
        row = [word(rng), word(rng)]
        gives(f'"{name}",other\n{row[0]},{row[1]}\n', [name, "other"], [row])


def check_line_ends(rng):
    for end in ("\n", "\r\n"):
        a, b = word(rng), word(rng)
        for last in ("", end):
            gives(f'id{end}"{a}"{end}{b}{last}', ["id"], [[a], [b]])


def check_empty_lines(rng):
    for text in ("", "\n\n", f"{word(rng)},id", f"\n{word(rng)}\n\n"):
        gives(text, [], [])
    a, b = word(rng), word(rng)
    gives(f"\n\nid\n\n{a}\n\n\n{b}\n\n", ["id"], [[a], [b]])


def check_mixed(rng):
    def any_row():
        return ["".join(rng.choices('ab ,"', k=rng.randint(0, 4))) for _ in range(3)]

    for rows in smallest_first([any_row() for _ in range(rng.randint(1, 2))] for _ in range(40)):
        lines = ["a,b,c", *(",".join(spell(value, rng.random() < 0.3) for value in row) for row in rows)]
        gives(rng.choice(["\n", "\r\n", "\r\n\r\n"]).join(lines), ["a", "b", "c"], rows)


def check_no_csv_module():
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] != "csvparse" or not getattr(module, "__file__", None):
            continue
        for node in ast.walk(ast.parse(Path(module.__file__).read_bytes())):
            imported = {alias.name for alias in node.names} if isinstance(node, ast.Import) else set()
            if isinstance(node, ast.ImportFrom) and not node.level:
                imported = {node.module}
            assert imported.isdisjoint({"csv", "_csv"}), f"{name} imports csv"


def check_import_paths():
    for module in (csvparse, public):
        for name in ["parse_csv"]:
            assert hasattr(module, name), f"{module.__name__} has no {name}"
