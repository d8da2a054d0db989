from datespan.public import add_business_days, business_days_between

__all__ = ["add_business_days", "business_days_between"]
