import unittest
from datetime import date

from datespan import add_business_days, business_days_between

MONDAY = date(2027, 3, 1)
FRIDAY = date(2027, 3, 5)
SATURDAY = date(2027, 3, 6)
NEXT_MONDAY = date(2027, 3, 8)


class AddingTest(unittest.TestCase):
    def test_inside_a_week(self):
        self.assertEqual(add_business_days(MONDAY, 4), FRIDAY)

    def test_forward_over_a_weekend(self):
        self.assertEqual(add_business_days(FRIDAY, 1), NEXT_MONDAY)

    def test_back_over_a_weekend(self):
        self.assertEqual(add_business_days(NEXT_MONDAY, -1), FRIDAY)

    def test_a_saturday_moves_to_monday(self):
        self.assertEqual(add_business_days(SATURDAY, 0), NEXT_MONDAY)


class CountingTest(unittest.TestCase):
    def test_a_week(self):
        self.assertEqual(business_days_between(MONDAY, NEXT_MONDAY), 5)

    def test_a_week_backwards(self):
        self.assertEqual(business_days_between(NEXT_MONDAY, MONDAY), -5)
