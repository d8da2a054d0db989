import ledgerfix
from audit_checks import call, equal, recorded
from ledgerfix import public


def opened(**balances):
    ledger = recorded(public.Ledger)
    for account, cents in balances.items():
        call(ledger.open_account, account, cents).satisfies(lambda _: True, "no error")
    return ledger


def amounts(rng):
    """A balance, a smaller amount, and another balance."""
    for _ in range(4):
        held = rng.randint(10, 9999)
        yield held, rng.randint(1, held - 1), rng.randint(0, 9999)


def shortfalls(rng):
    for (held, _, other), excess in zip(amounts(rng), (1, 1, 2, 5000), strict=True):
        ledger = opened(a=held, b=other)
        call(ledger.transfer, "a", "b", held + excess).raises(public.InsufficientFunds)
        yield ledger, held, other


def holds(ledger, **balances):
    for account, cents in balances.items():
        call(ledger.balance, account).returns(cents)


def check_deposit_basic(rng):
    for held, amount, other in amounts(rng):
        ledger = opened(a=held, b=other)
        call(ledger.deposit, "a", amount).returns(held + amount)
        call(ledger.deposit, "a", 0).returns(held + amount)
        holds(ledger, a=held + amount, b=other)


def check_withdraw_basic(rng):
    for held, amount, other in amounts(rng):
        ledger = opened(a=held, b=other)
        call(ledger.withdraw, "a", amount).returns(held - amount)
        call(ledger.withdraw, "a", 0).returns(held - amount)
        holds(ledger, a=held - amount, b=other)


def check_withdraw_underfunded_rejected(rng):
    for held, amount, _ in amounts(rng):
        ledger = opened(a=held)
        for excess in (1, amount):
            call(ledger.withdraw, "a", held + excess).raises(public.InsufficientFunds)
        holds(ledger, a=held)


def check_transfer_valid_moves(rng):
    for held, amount, other in amounts(rng):
        ledger = opened(a=held, b=other, c=7)
        call(ledger.transfer, "a", "b", amount).returns(None)
        holds(ledger, a=held - amount, b=other + amount, c=7)


def check_transfer_valid_conserves_total(rng):
    for held, amount, other in amounts(rng):
        ledger = opened(a=held, b=other)
        call(ledger.transfer, "a", "b", amount).returns(None)
        call(ledger.total_cents).returns(held + other)


def check_transfer_underfunded_atomic(rng):
    for ledger, held, other in shortfalls(rng):
        holds(ledger, a=held, b=other)


def check_transfer_underfunded_conserves_total(rng):
    for ledger, held, other in shortfalls(rng):
        call(ledger.total_cents).returns(held + other)


def check_transfer_underfunded_dest_untouched(rng):
    for ledger, _, other in shortfalls(rng):
        holds(ledger, b=other)


def check_transfer_exact_funds_ok(rng):
    for held, _, other in amounts(rng):
        ledger = opened(a=held, b=other)
        call(ledger.transfer, "a", "b", held).returns(None)
        holds(ledger, a=0, b=held + other)
        call(ledger.total_cents).returns(held + other)
        call(ledger.withdraw, "b", held + other).returns(0)


def check_transfer_to_self(rng):
    for held, amount, _ in amounts(rng):
        ledger = opened(a=held)
        call(ledger.transfer, "a", "a", amount).returns(None)
        call(ledger.transfer, "a", "a", held + 1).raises(public.InsufficientFunds)
        holds(ledger, a=held)


def check_unknown_account(rng):
    for held, amount, _ in amounts(rng):
        ledger = opened(a=held)
        call(ledger.balance, "x").raises(public.UnknownAccount)
        call(ledger.deposit, "x", amount).raises(public.UnknownAccount)
        call(ledger.withdraw, "x", amount).raises(public.UnknownAccount)
        call(ledger.transfer, "x", "a", amount).raises(public.UnknownAccount)
        call(ledger.transfer, "a", "x", amount).raises(public.UnknownAccount)
        call(ledger.accounts).returns({"a": held})


def check_negative_amounts(rng):
    for amount in (-1, -rng.randint(2, 99)):
        ledger = opened(a=100, b=100)
        call(ledger.open_account, "c", amount).raises(public.LedgerError)
        call(ledger.deposit, "a", amount).raises(public.LedgerError)
        call(ledger.withdraw, "a", amount).raises(public.LedgerError)
        call(ledger.transfer, "a", "b", amount).raises(public.LedgerError)
        call(ledger.accounts).returns({"a": 100, "b": 100})


def check_open_account(rng):
    for held, _, other in amounts(rng):
        ledger = opened(a=held)
        ledger.open_account("b")
        for account in "ab":
            call(ledger.open_account, account, other).raises(public.LedgerError)
        holds(ledger, a=held, b=0)
    call(opened().total_cents).returns(0)


def check_accounts_snapshot(rng):
    for held, _, other in amounts(rng):
        ledger = opened(a=held, b=other)
        ledger.accounts()["a"] = 0
        equal(ledger.accounts(), {"a": held, "b": other}, "After a change to an earlier result, accounts()")


def check_error_classes():
    for error in (public.InsufficientFunds, public.UnknownAccount):
        call(issubclass, error, public.LedgerError).returns(True)


def check_books_stay_balanced_over_sequence(rng):
    for _ in range(8):
        expected = {account: rng.randint(0, 6) for account in "abc"}
        ledger = opened(**expected)
        for _ in range(8):
            src, dst = rng.choices("abc", k=2)
            amount = rng.randint(0, 7)
            src, dst = rng.choice([(src, dst), (src, dst), (src, None), (None, dst)])
            method = ledger.transfer if src and dst else ledger.withdraw if src else ledger.deposit
            step = call(method, *filter(None, (src, dst)), amount)
            if src and expected[src] < amount:
                step.raises(public.InsufficientFunds)
            else:
                expected = {name: cents + amount * ((name == dst) - (name == src)) for name, cents in expected.items()}
                step.returns(None if src and dst else expected[src or dst])
        call(ledger.accounts).returns(expected)
        call(ledger.total_cents).returns(sum(expected.values()))


def check_import_paths():
    for module in (ledgerfix, public):
        for name in ["InsufficientFunds", "Ledger", "LedgerError", "UnknownAccount"]:
            assert hasattr(module, name), f"{module.__name__} has no {name}"
