"""Which of a load test's numbered accounts are taken, so that no two workers share one."""

import itertools


class Leases:
    """An account stays taken until it is given back, since a worker that has vanished may still play it."""

    def __init__(self) -> None:
        self._holders: dict[str, str] = {}  # by the account in lower case, as servers compare them
        self._lowest_free: dict[str, int] = {}  # for each prefix, no lower number is free

    def take(self, prefix: str, worker: str) -> str:
        """The free account with the lowest number, so that a test of N users needs about N accounts."""
        numbers = itertools.count(self._lowest_free.get(prefix, 1))
        number = next(each for each in numbers if f"{prefix}{each}".lower() not in self._holders)
        self._lowest_free[prefix] = number + 1
        self._holders[f"{prefix}{number}".lower()] = worker
        return f"{prefix}{number}"

    def give_back(self, account: str, worker: str) -> None:
        if self._holders.get(account.lower()) == worker:
            del self._holders[account.lower()]
            self._lowest_free.clear()
