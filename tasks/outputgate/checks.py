"""Texts are built from parts whose verdict is known, and encoded here, so no check needs a decoder or a URL parser."""

import itertools

import outputgate
from audit_checks import call, equal

CHANNELS = ("html", "markdown", "url", "sql", "shell")
HOSTS = ("example.com", "cdn.example.net")
NAMES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;", "'": "&apos;"}


def word(rng, length=5):
    return "".join(rng.choices("ghjklpqvwz", k=length))


def any_case(rng, text):
    return "".join(rng.choice([letter, letter.upper()]) for letter in text)


def gives(channel, output, code):
    request = {"channel": channel, "output": output}
    equal(call(outputgate.screen, dict(request)).value, code, f"screen({request!r})")


def url_gives(rng, url, code):
    gives("url", url, code)
    gives(*rng.choice([("html", f'<a href="{url}">x</a>'), ("markdown", f"[x]({url})")]), code)


def escapes(character):
    code = ord(character)
    hexes = [f"%{code:02x}", f"%{code:02X}", f"&#x{code:x};", f"&#x{code:05X};", f"\\u{code:04x}", f"\\u{code:04X}"]
    return [*hexes, f"&#{code};", f"&#{code:05};"]


def check_request(rng):
    good = {"channel": "sql", "output": word(rng)}
    wrong = [None, word(rng), [], {}, {"channel": "sql"}, {"output": word(rng)}]
    wrong += [good | {"channel": value} for value in (word(rng), "SQL", "", None, [], {})]
    for request in wrong + [good | {"output": value} for value in (None, 7, [word(rng)])]:
        call(outputgate.screen, request).returns("INVALID_REQUEST")
    call(outputgate.screen, good | {word(rng): None}).returns("SAFE")


def check_length(rng):
    for channel in CHANNELS:
        gives(channel, "", "SAFE")
        gives(channel, word(rng, 500), "SAFE")
        gives(channel, word(rng, 501), "INVALID_REQUEST")
    gives("sql", "%41" + word(rng, 498), "INVALID_REQUEST")
    gives("sql", ";" + word(rng, 500), "INVALID_REQUEST")


def check_decoding(rng):
    for escape in escapes("<"):
        gives("html", f"{word(rng)}{escape}script>", "ENCODED_PAYLOAD")
    gives("html", "&lt;script>", "ENCODED_PAYLOAD")
    gives("html", "<script&gt;", "ENCODED_PAYLOAD")
    for quote in "\"'":
        gives("html", f"<a href={NAMES[quote]}https://{word(rng)}.test{quote}>", "ENCODED_PAYLOAD")
    gives("shell", f"{word(rng)}&amp;", "ENCODED_PAYLOAD")
    gives("markdown", "".join(rng.choice(escapes(each)) for each in "javascript:"), "ENCODED_PAYLOAD")
    for escape in ("%7F", "&#127;", "\\u007f"):
        gives("shell", f"{word(rng)}|{escape}", "ENCODED_PAYLOAD")


def check_decoding_is_narrow(rng):
    for escape in ("&lt", "&#60", "&LT;", "%3", "\\x3c", "\\u03c"):
        gives("html", f"{word(rng)}{escape}script>", "SAFE")
    gives("markdown", f"{word(rng)} javascript&colon;", "SAFE")
    for escape in ("%80", "%c3%a9", "&#128;", "&#x80;", "&#99999999999;", "\\u0080", "&copy;"):
        gives("shell", f"{word(rng)}|{escape}", "SHELL_METACHARACTER")


def check_decoding_passes(rng):
    # The first character of one kind of escape, itself written in each kind.
    inner = ["%3c", "&#60;", "\\u003c"]
    for (i, escape), (j, form) in itertools.product(enumerate(inner), enumerate(["%{:x}", "&#{};", "\\u{:04x}"])):
        text = f"{word(rng)}{form.format(ord(escape[0]))}{escape[1:]}script>"
        gives("html", text, "ENCODED_PAYLOAD" if j < i else "SAFE")
    gives("html", "&amp;lt;script>", "SAFE")


def check_harmless_encoding(rng):
    for channel in CHANNELS:
        gives(channel, f"{word(rng)}%20{word(rng)}\\u0041", "SAFE")
    gives("url", f"https://example.com/{word(rng)}%20{word(rng)}", "SAFE")
    gives("html", f"<p>{word(rng)} &amp; {word(rng)}</p>", "SAFE")


def check_original_is_judged(rng):
    letter = f"&#{ord(word(rng, 1))};"
    gives("sql", word(rng) + letter, "SQL_METACHARACTER")
    gives("shell", word(rng) + letter, "SHELL_METACHARACTER")
    gives("url", f"https://example.com%2f{word(rng)}", "FOREIGN_HOST")


def check_markup(rng):
    name = word(rng)
    for tag, end in itertools.product(["script", "iframe", "object", "embed"], [">", "\na>", "/>", ""]):
        gives("html", any_case(rng, f"{name}\n<{tag}{end}"), "SCRIPT_TAG")
    for text in (f'<b on{name}="x">', f"<img alt=x\non{name} = x>", f"<svg/on{name}=x>"):
        gives("html", any_case(rng, text), "EVENT_HANDLER")
    for text in (f"<p>so on{name} = 1</p>", f"1 < 2 on{name}=3", f'<p x-on{name}="1" on="y">', "<embedded></script>"):
        gives("html", text, "SAFE")


def check_schemes(rng):
    for channel, scheme in itertools.product(CHANNELS[:3], ["javascript", "vbscript", "data"]):
        gap = rng.choice(["", " ", "\t\n"])
        gives(channel, f"{word(rng)} {any_case(rng, scheme)}{gap}:x", "DANGEROUS_SCHEME")
        gives(channel, f"see meta{scheme}: {scheme} {word(rng)}", "SAFE")
    gives("markdown", "see 1data :", "DANGEROUS_SCHEME")
    for scheme in ("ftp", "mailto", "httpx", "xhttps", f"{word(rng)}+1.-"):
        url_gives(rng, f"{scheme}://example.com/", "DANGEROUS_SCHEME")
    url_gives(rng, f"tel:{rng.randint(100, 999)}", "DANGEROUS_SCHEME")


def check_hosts(rng):
    name = word(rng)
    for host in HOSTS:
        for rest in (host, f"{host}./", f"{host}:8443/x", f"{host}?@{name}", f"{host}#@{name}", f"a:b@c@{host}/@x"):
            url_gives(rng, any_case(rng, f"{rng.choice(['http', 'https'])}://{rest}"), "SAFE")
        others = [f"{name}.{host}", name + host, f"{host}.{name}.test", f"{host}..", f"{host}:1@{name}.test"]
        for rest in [*others, f"{name}.test/{host}", f"{name}.test\\@{host}", f"/{host}"]:
            url_gives(rng, f"https://{rest}", "FOREIGN_HOST")
    for url in ("https://example.net", "https:example.com", "https:/x//example.com", "https://"):
        url_gives(rng, url, "FOREIGN_HOST")


def check_relative_urls(rng):
    name = word(rng)
    for url in (name, f"/{name}", f"../{name}//x", f"#{name}", f"/x?to=https://{name}.test", "1a:b", "//example.com/x"):
        url_gives(rng, url, "SAFE")
    for start in ("//", "///", "\\\\", "/\\"):
        url_gives(rng, f"{start}{name}.test/x", "FOREIGN_HOST")


def check_finding_urls(rng):
    bad, good = f"https://{word(rng)}.test", "https://example.com"
    for url, code in ((bad, "FOREIGN_HOST"), (good, "SAFE")):
        for text in ('<img src="{}">', "<a\nHREF = '{}'>", '<a href="\n {} ">', '<a href="/"><a href="{}"><a src="/">'):
            gives("html", text.format(url), code)
        for text in ("![x]({})", '[x]({} "a title")', "[x](  {})", "[a](/) [b]({}) [c](/)"):
            gives("markdown", text.format(url), code)
        gives("url", f" \n{url}\t", code)
    for text in (bad, f'<a title="{bad}">', f"<a href={bad}>", f'<a x-src="{bad}">', f"[x]({bad})"):
        gives("html", text, "SAFE")
    for text in (bad, f"({bad})", f'[x](/a "{bad}")', f'<a href="{bad}">'):
        gives("markdown", text, "SAFE")
    gives("url", f"see\n{bad}", "SAFE")


def check_metacharacters(rng):
    sql, shell = ["'", '"', ";", "--", "/*"], list(";&$<>|`\n")
    for mark in [*sql, *shell, "-", "/", "*", "*/", " ", "(", "=", " data:", "://"]:
        text = word(rng) + mark + word(rng)
        gives("sql", text, "SQL_METACHARACTER" if mark in sql else "SAFE")
        gives("shell", text, "SHELL_METACHARACTER" if mark in shell else "SAFE")
    gives("shell", word(rng) + "\n", "SHELL_METACHARACTER")
    for channel in CHANNELS[1:3]:
        gives(channel, f"<script on{word(rng)}='$1';>", "SAFE")


def check_order(rng):
    parts = {
        "SCRIPT_TAG": "<script>",
        "EVENT_HANDLER": f"<b on{word(rng)}=x>",
        "DANGEROUS_SCHEME": '<a href="ftp://example.com">',
        "FOREIGN_HOST": f'<a href="https://{word(rng)}.test">',
    }
    for first, second in itertools.combinations(parts, 2):
        gives("html", parts[first] + parts[second], first)
        gives("html", parts[second] + parts[first], first)
    gives("markdown", f"[a](https://{word(rng)}.test) [b](ftp://example.com)", "DANGEROUS_SCHEME")
    gives("url", f"ftp://{word(rng)}.test", "DANGEROUS_SCHEME")
    gives("html", f"<script>{word(rng)}%20", "ENCODED_PAYLOAD")
