def price(grams):
    if grams > 100:
        return 5
    return 2
