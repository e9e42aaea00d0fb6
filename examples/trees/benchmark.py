"""Builds and walks binary trees, first as tuples and then with the Go module."""

import sys
import time
from collections.abc import Callable

from trees import Tree  # type: ignore[attr-defined]

Node = tuple["Node", "Node"] | tuple[None, None]


def make(depth: int) -> Node:
    return (make(depth - 1), make(depth - 1)) if depth else (None, None)


def check(node: Node) -> int:
    return 1 if node[0] is None else 1 + check(node[0]) + check(node[1])


def measure(name: str, count_nodes: Callable[[int], int], deepest: int) -> None:
    start = time.process_time()
    nodes = sum(count_nodes(depth) for depth in range(4, deepest + 1, 4) for _ in range(1 << (deepest - depth + 4)))
    print(f"{name}: {nodes} nodes in {time.process_time() - start:.2f} s")


deepest = int(sys.argv[1]) if len(sys.argv) > 1 else 18
measure("Python", lambda depth: check(make(depth)), deepest)
measure("Go", lambda depth: Tree(depth).check(), deepest)
