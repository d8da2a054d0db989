def fare(age):
    raise NotImplementedError
