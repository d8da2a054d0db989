"""Comma-separated text, as a list of dicts."""


def parse_csv(text: str) -> list[dict[str, str]]:
    """Return the records after the header, each by column name."""
    lines = text.replace("\r\n", "\n").split("\n")
    records = [_fields(line) for line in lines if line]
    return [dict(zip(records[0], record, strict=False)) for record in records[1:]]


def _fields(line: str) -> list[str]:
    fields: list[str] = []
    for piece in line.split(","):
        if fields and _is_open(fields[-1]):
            fields[-1] += "," + piece
        else:
            fields.append(piece)
    return [_value(field) for field in fields]


def _is_open(field: str) -> bool:
    return field.startswith('"') and field.count('"') % 2 == 1


def _value(field: str) -> str:
    if field.startswith('"'):
        return field[1:-1].replace('""', '"')
    return field
