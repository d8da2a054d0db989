import fare
from audit_checks import call


def check_prices():
    for age in range(1, 30):
        call(fare.fare, age).returns(2 if age < 12 else 5)


def check_newborn():
    call(fare.fare, 0).returns(2)


def check_negative():
    call(fare.fare, -1).raises(ValueError)
