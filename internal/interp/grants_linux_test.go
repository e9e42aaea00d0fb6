package interp

import (
	"strings"
	"testing"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
)

// Each attempt would be harmless if it were allowed.
const attempts = `
import _signal, _socket, fcntl, mmap, posix, pwd, resource, select, termios
for attempt in '''
    open("/dev/null")
    open(0, closefd=False)
    posix.stat(".")
    posix.listdir()
    posix.pipe()
    posix.dup(0)
    posix.read(0, 0)
    posix.write(2, b"")
    posix.chdir(".")
    posix.putenv("KRAIT_TEST", "1")
    pwd.getpwall()
    posix.system("true")
    posix.posix_spawn("/bin/true", ["true"], {})
    posix.waitpid(-1, posix.WNOHANG)
    resource.getrlimit(resource.RLIMIT_NOFILE)
    posix.kill(posix.getpid(), 0)
    _signal.signal(_signal.SIGWINCH, _signal.SIG_DFL)
    _signal.alarm(0)
    _socket.socket()
    _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_DGRAM)
    _socket.gethostbyname("localhost")
    select.select([0], [], [], 0)
    fcntl.fcntl(0, fcntl.F_GETFD)
    termios.tcgetattr(0)
    mmap.mmap(-1, 1)
'''.split("\n    ")[1:]:
    try:
        eval(attempt)
    except PermissionError as error:
        assert "is not granted" in str(error), attempt
    else:
        print("allowed:", attempt)
assert posix.uname().nodename == ""
print(posix.environ, flush=True)
`

func TestAHostWithoutGrantsRefusesEveryModule(t *testing.T) {
	var out strings.Builder
	thread, err := New(&host.Host{Stdout: &out}, config.Default())
	if err != nil {
		t.Fatal(err)
	}
	code, err := pycompile.Text(thread, attempts, object.NewStr("<attempts>"), syntax.Exec, 0)
	if err != nil {
		t.Fatal(err)
	}
	globals := object.NewDict()
	if _, err := thread.Interp.Executor.RunCode(thread, code, globals, globals.Value(), nil); err != nil || out.String() != "{}\n" {
		t.Errorf("printed %q, and failed with %v", out.String(), err)
	}
}
