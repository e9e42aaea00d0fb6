import time
import uuid

made = [uuid.uuid1() for _ in range(1000)]
assert all(one.version == 1 and one.variant == uuid.RFC_4122 for one in made)
assert len(set(made)) == len(made)
assert made[0].time < made[-1].time
assert abs((made[0].time - 0x01B21DD213814000) / 1e7 - time.time()) < 86400
