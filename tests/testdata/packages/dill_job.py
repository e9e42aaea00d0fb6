import io

import dill


def counter(start):
    class Counter:
        def next(self):
            return start + 1

    return lambda: Counter().next()


print(dill.loads(dill.dumps(counter(3)))())
upper, items, file = dill.loads(dill.dumps([str.upper, iter([1, 2]), io.BytesIO(b"kept")]))
print(upper("a"), list(items), file.getvalue())
