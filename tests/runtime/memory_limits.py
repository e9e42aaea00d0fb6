import resource
import subprocess
import sys

# The limit leaves the child this much more than it has after starting.
PROGRAM = """
import resource, time
pages = open('/proc/self/statm').read().split()
resource.setrlimit({limit}, (int(pages[{field}]) * resource.getpagesize() + (200 << 20), resource.RLIM_INFINITY))
if resource.getrlimit({limit})[0] == resource.RLIM_INFINITY:
    raise SystemExit({ignored})

def grow():
    items = []
    while True:
        {step}

try:
    grow()
except MemoryError:
    print('refused')
print(len([0] * 1000))
"""
IGNORED = 77  # qemu only pretends to set these limits
WIDE_TUPLE = "(" + "items, " * 28 + ")"

for limit, field, step in [
    (resource.RLIMIT_AS, 0, "items.append(1)"),
    (resource.RLIMIT_DATA, 5, "items.append([items, items])"),
    # Only a collection notices these, so the child gives the collector time to report.
    (resource.RLIMIT_DATA, 5, f"time.sleep(0.002); [items := {WIDE_TUPLE} for _ in range(2000)]"),
]:
    program = PROGRAM.format(limit=limit, field=field, step=step, ignored=IGNORED)
    done = subprocess.run([sys.executable, "-X", "jit=" + sys._xoptions.get("jit", "on"), "-c", program],
                          capture_output=True, text=True)
    assert (done.returncode, done.stdout) in [(0, "refused\n1000\n"), (IGNORED, "")], (step, done.stdout, done.stderr[:500])

# Go starts a system thread for each Python thread that is in a system call.
SLEEPERS = """
import os, resource, threading
used = int(open('/proc/self/statm').read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (used + (200 << 20), resource.RLIM_INFINITY))
pipes = [os.pipe() for _ in range(40)]
threads = [threading.Thread(target=os.read, args=(readable, 1)) for readable, _ in pipes]
threading.stack_size(1 << 18)
for thread in threads:
    thread.start()
for _, writable in pipes:
    os.close(writable)
"""
subprocess.run([sys.executable, "-c", SLEEPERS], check=True)
