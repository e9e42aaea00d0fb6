"""Linked objects: a balanced tree, a trie, union-find and a cache with a linked list."""
from __future__ import annotations

import sys
from collections import OrderedDict
from collections.abc import Iterator


class Node:
    __slots__ = ("height", "key", "left", "right")

    def __init__(self, key: str) -> None:
        self.key, self.height = key, 1
        self.left: Node | None = None
        self.right: Node | None = None

    def __iter__(self) -> Iterator[str]:
        yield from self.left or ()
        yield self.key
        yield from self.right or ()


def height(node: Node | None) -> int:
    return node.height if node else 0


def measured(node: Node) -> Node:
    node.height = 1 + max(height(node.left), height(node.right))
    return node


def insert(node: Node | None, key: str) -> Node:
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = child = insert(node.left, key)
        if child.height > height(node.right) + 1:
            node.left, child.right = child.right, node
            measured(node)
            return measured(child)
    elif key > node.key:
        node.right = child = insert(node.right, key)
        if child.height > height(node.left) + 1:
            node.right, child.left = child.left, node
            measured(node)
            return measured(child)
    return measured(node)


class Trie:
    def __init__(self) -> None:
        self.children: dict[str, Trie] = {}
        self.words = 0

    def add(self, word: str) -> None:
        node = self
        for letter in word:
            if letter not in node.children:
                node.children[letter] = Trie()
            node = node.children[letter]
        node.words += 1

    def size(self) -> int:
        return self.words + sum(child.size() for child in self.children.values())


def groups(words: list[str]) -> int:
    parent: dict[str, str] = {}

    def find(x: str) -> str:
        while parent.setdefault(x, x) != x:
            parent[x] = x = parent[parent[x]]
        return x

    for word in words:
        parent[find(word[:3])] = find(word[-3:])
    return len({find(x) for x in list(parent)})


def hits(words: list[str]) -> int:
    recent: OrderedDict[str, int] = OrderedDict()
    count = 0
    for word in words:
        if (key := word[:2]) in recent:
            recent.move_to_end(key)
            count += 1
        else:
            recent[key] = len(word)
            if len(recent) > 64:
                recent.popitem(last=False)
    return count


def main(scale: float) -> None:
    checksum = 0
    for seed in range(1, int(90 * scale) + 2):
        words = [format(pow(48271, seed * 5000 + i, 2147483647), "x") for i in range(5000)]
        root, trie = Node("8"), Trie()
        for word in words:
            root = insert(root, word)
            trie.add(word)
        checksum += sum(map(len, root)) + trie.size() + groups(words) + hits(words)
    print(checksum)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)
