package tests

import (
	"bytes"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/interp"
	"github.com/krait/krait/internal/jit/native"
)

// Each function leaves some objects for a while in nothing but a register or a slot of machine code.
const collectedProgram = `
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)

def halves(count):
    total = 0.0
    for i in range(count):
        total += i * 0.5
    return total

class Node:
    def __init__(self, left, right):
        self.left, self.right = left, right

def tree(depth):
    return Node(tree(depth - 1), tree(depth - 1)) if depth else (1e100, [str(depth + 10)], 2**70 + depth)

def mirror(node):
    if isinstance(node, Node):
        left, right, node.left, node.right = node.left, node.right, None, None
        node.left, node.right = mirror(right), mirror(left)
    return node

def leaves(node):
    if isinstance(node, Node):
        yield from leaves(node.left)
        yield from leaves(node.right)
    else:
        yield node

def churn():
    kept = [tree(8) for _ in range(4)]
    for _ in range(120):
        kept.append(mirror(kept.pop(0)))
        kept[1] = tree(8)
        if list(leaves(kept[0])) != [(1e100, ["10"], 2**70)] * 256:
            return "corrupt"
    return "intact"

print(fib(35), halves(2_000_000), churn())
`

// lockedBuffer is written by an interpreter and by its compiler at once.
type lockedBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func TestMachineCodeUnderConstantCollection(t *testing.T) {
	if _, err := native.Available(); err != nil {
		t.Skip("no machine code here:", err)
	}
	var stop atomic.Bool
	var collector, interpreters sync.WaitGroup
	collector.Go(func() {
		for !stop.Load() {
			runtime.GC()
		}
	})
	for i := range min(runtime.GOMAXPROCS(0), 8) + 1 {
		interpreters.Go(func() {
			mode := jitModes[1+i%2]
			settings, err := config.Parse([]string{"krait", "-I", "-S", "-X", "jit=" + mode, "-X", "jit_log", "-c", collectedProgram},
				func(string) string { return "" })
			if err != nil {
				t.Error(err)
				return
			}
			var output, log lockedBuffer
			status := interp.Run(&host.Host{Stdout: &output, Stderr: &log}, settings)
			log.Lock()
			defer log.Unlock()
			if got := output.text.String(); status != 0 || got != "9227465 999999500000.0 intact\n" ||
				mode == "eager" && !strings.Contains(log.text.String(), "compiled mirror") {
				t.Errorf("with jit=%s: status %d, output %q\n%s", mode, status, got, &log.text)
			}
		})
	}
	interpreters.Wait()
	stop.Store(true)
	collector.Wait()
}
