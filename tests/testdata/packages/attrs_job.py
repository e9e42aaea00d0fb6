import copy
import pickle

import attrs


@attrs.frozen(order=True)
class Point:
    x: int = attrs.field(converter=int)
    y: int = attrs.field(default=0, validator=attrs.validators.ge(0))


@attrs.define
class Route:
    name: str = attrs.field(validator=attrs.validators.instance_of(str))
    stops: list[Point] = attrs.Factory(list)


route = Route("coast", sorted([Point("3", 4), Point(1), Point(1, 2)]))
print(route, attrs.asdict(route), attrs.evolve(route.stops[0], y=9), sep="\n")
print(pickle.loads(pickle.dumps(route)) == copy.deepcopy(route), len({Point(1), Point(1, 0)}), Route.__slots__)
print([(field.name, field.type) for field in attrs.fields(Route)])
for mistake in lambda: Point(1, -1), lambda: setattr(route.stops[0], "x", 2), lambda: setattr(route, "length", 1), Point:
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__, error)
