import tally
from audit_checks import call, recorded


def check_adds(rng):
    subject, total = recorded(tally.Tally), 0
    for amount in rng.sample(range(1, 99), 3):
        total += amount
        call(subject.add, amount).returns(total)


def check_undoes(rng):
    subject = recorded(tally.Tally)
    first, second = rng.sample(range(1, 99), 2)
    subject.add(first)
    subject.add(second)
    call(subject.undo).returns(first)


def check_refuses():
    call(recorded(tally.Tally).undo).raises(tally.NothingToUndo)
