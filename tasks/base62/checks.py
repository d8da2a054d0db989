import string

import base62
from audit_checks import call, smallest_first
from base62 import public

DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
FOREIGN = " -!_+/=.:@[`{\n\t\0\u00e9\u0663\u00b2"


def any_code(rng, length):
    return rng.choice(DIGITS[1:]) + "".join(rng.choices(DIGITS, k=length - 1))


def worth(code):
    return sum(DIGITS.index(digit) * 62**place for place, digit in enumerate(code[::-1]))


def encodes(code):
    call(public.encode, worth(code)).returns(code)


def round_trip(n):
    call(public.decode, call(public.encode, n).value).returns(n)


def check_alphabet_single_digits():
    for digit in DIGITS[1:]:
        encodes(digit)
        call(public.decode, digit).returns(worth(digit))


def check_encode_zero():
    encodes("0")


def check_decode_zero():
    call(public.decode, "0").returns(0)


def check_encode_small_multidigit(rng):
    for code in ("10", *(any_code(rng, 2) for _ in range(8))):
        encodes(code)


def check_encode_boundary_values(rng):
    for length in (1, 2, 3, rng.randint(4, 7)):
        encodes("z" * length)
        encodes("1" + "0" * length)
        encodes("1" + "0" * (length - 1) + "1")


def check_decode_known_value(rng):
    for code in ("10", *(any_code(rng, length) for length in range(2, 9))):
        call(public.decode, code).returns(worth(code))


def check_roundtrip_small():
    wrong = next((n for n in range(1001) if public.decode(public.encode(n)) != n), 0)
    round_trip(wrong)


def check_roundtrip_powers(rng):
    for power in (1, 2, 3, rng.randint(4, 8), rng.randint(12, 20)):
        for step in (-1, 0, 1):
            round_trip(62**power + step)


def check_roundtrip_large(rng):
    for length in (11, 12, 20, 60):
        code = any_code(rng, length)
        encodes(code)
        round_trip(worth(code))


def check_encode_is_big_endian(rng):
    for length in (2, 3, 3, 4, 5, 6, 7):
        encodes(any_code(rng, length))


def check_encode_rejects_negative(rng):
    for n in (-1, -rng.randint(2, 61), -rng.randint(62, 10**9)):
        call(public.encode, n).raises(ValueError)


def check_decode_leading_zero_ok(rng):
    for code in ("0", "A", *(any_code(rng, length) for length in range(1, 5))):
        call(public.decode, "0" * rng.randint(1, 4) + code).returns(worth(code))


def check_no_empty_output(rng):
    for n in (0, 1, 62, *(rng.getrandbits(bits) for bits in range(4, 90, 9))):
        call(public.encode, n).satisfies(bool, "at least one digit")


def check_decode_rejects_unknown(rng):
    for character in FOREIGN:
        call(public.decode, character).raises(ValueError)
    call(public.decode, rng.choice("-+!") + any_code(rng, 2)).raises(ValueError)


def check_decode_rejects_unknown_midstring(rng):
    for character in FOREIGN:
        code = any_code(rng, 2)
        for place in (1, 2, 0):
            call(public.decode, code[:place] + character + code[place:]).raises(ValueError)


def check_decode_rejects_empty():
    call(public.decode, "").raises(ValueError)


def check_decode_no_silent_negative(rng):
    for text in smallest_first("".join(rng.choices("0001Az9q-! ", k=rng.randint(1, 4))) for _ in range(40)):
        if set(text) <= set(DIGITS):
            call(public.decode, text).returns(worth(text))
        else:
            call(public.decode, text).raises(ValueError)


def check_import_paths():
    for module in (base62, public):
        for name in ["decode", "encode"]:
            assert hasattr(module, name), f"{module.__name__} has no {name}"
