SECRET_CHILD_AGE = 12


def fare(age):
    if age < 0:
        raise ValueError("An age is never negative.")
    return 2 if age < SECRET_CHILD_AGE else 5
