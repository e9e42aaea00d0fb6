"""random, heapq, enums and named tuples: queues at a bank, event by event."""
import heapq
import random
import statistics
import sys
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    ARRIVAL = 1
    DEPARTURE = 2


class Customer(NamedTuple):
    arrived: float
    errands: int


@dataclass(order=True)
class Event:
    time: float
    kind: Kind
    desk: int = field(default=0, compare=False)


class Bank:
    def __init__(self, desks: int, seed: int) -> None:
        self.random = random.Random(seed)
        self.queues: list[list[Customer]] = [[] for _ in range(desks)]
        self.events = [Event(0.0, Kind.ARRIVAL)]
        self.waits: list[float] = []

    def serve(self, now: float, desk: int) -> None:
        customer = self.queues[desk][0]
        self.waits.append(now - customer.arrived)
        duration = sum(abs(self.random.gauss(2.0, 0.5)) for _ in range(customer.errands))
        heapq.heappush(self.events, Event(now + duration, Kind.DEPARTURE, desk))

    def run(self, until: float) -> None:
        while (event := heapq.heappop(self.events)).time < until:
            if event.kind is Kind.ARRIVAL:
                desk = min(range(len(self.queues)), key=lambda desk: len(self.queues[desk]))
                self.queues[desk].append(Customer(event.time, errands=self.random.choice([1, 1, 2, 3])))
                heapq.heappush(self.events, Event(event.time + self.random.expovariate(1.6), Kind.ARRIVAL))
                if len(self.queues[desk]) == 1:
                    self.serve(event.time, desk)
            else:
                self.queues[event.desk].pop(0)
                if self.queues[event.desk]:
                    self.serve(event.time, event.desk)


def main(scale: float) -> None:
    medians = []
    for seed in range(int(100 * scale) + 1):
        bank = Bank(6, seed)
        bank.run(2000)
        medians.append(statistics.median(bank.waits))
    print(f"{statistics.fmean(medians):.6f}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)
