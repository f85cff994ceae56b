"""Two functions that call each other, and two that share a name, for cProfile."""


class Left:
    def __init__(self) -> None:
        self.even = is_even(10)


class Right:
    def __init__(self) -> None:
        self.odd = is_odd(7)


def is_even(number: int) -> bool:
    return number == 0 or is_odd(number - 1)


def is_odd(number: int) -> bool:
    return number != 0 and is_even(number - 1)


PAIRS = [(Left(), Right()) for _ in range(50)]
