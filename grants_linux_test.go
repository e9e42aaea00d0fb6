package krait_test

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/krait/krait"
)

// A world is what a test makes for a guest to reach for. Every attempt on it would be harmless if it were allowed.
type world struct {
	Folder, Secret string
	Descriptor     uintptr
	Port           int
	URL            string
}

func newWorld(t *testing.T) world {
	t.Setenv("KRAIT_TEST_SECRET", "hidden")
	w := world{Folder: t.TempDir()}
	w.Secret = filepath.Join(w.Folder, "secret.py")
	if err := os.WriteFile(w.Secret, []byte("'hidden'"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(w.Secret)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hidden") }))
	t.Cleanup(server.Close)
	w.Descriptor, w.URL = file.Fd(), server.URL
	_, _ = fmt.Sscanf(server.URL, "http://127.0.0.1:%d", &w.Port)
	return w
}

const attemptSetUp = `
globals().update(world)
import _io, _posixsubprocess, _signal, _socket, asyncio, codecs, fcntl, importlib.machinery, marshal, mmap, os, pathlib, pickle, posix, pwd
import resource, runpy, select, shutil, signal, socket, subprocess, sys, tempfile, termios, urllib.request, zipfile
def refusal(attempt):
    try:
        eval(attempt)
    except OSError as error:
        return str(error)
def in_thread(function, *args):
    import concurrent.futures
    with concurrent.futures.ThreadPoolExecutor() as pool:
        return pool.submit(function, *args).result()
async def connect():
    (await asyncio.open_connection("127.0.0.1", port))[1].close()
`

var attempts = map[krait.Grant][]string{
	krait.AllFiles: {
		"open(secret)", "_io.FileIO(secret)", "pathlib.Path(secret).read_text()", "os.open(secret, 0)", "os.stat(secret)",
		"os.listdir(folder)", "os.scandir(folder)", "open(folder + '/new', 'w')", "os.makedirs(folder + '/a/b')",
		"os.utime(secret)", "os.chmod(secret, 0o600)", "os.link(secret, folder + '/hard')", "os.symlink(secret, folder + '/soft')",
		"shutil.copy(secret, folder + '/copy')", "os.statvfs(folder)", "os.listxattr(secret)", "os.mkfifo(folder + '/pipe')",
		"open(os.path.dirname(folder) + '/../../../../../../..' + secret)", "urllib.request.urlopen('file://' + secret)",
		"importlib.machinery.SourceFileLoader('m', secret).get_data(secret)", "in_thread(open, secret)",
		"pickle.loads(b'cbuiltins\\nopen\\n(V' + secret.encode() + b'\\ntR.')",
		"eval(marshal.loads(marshal.dumps(compile('open(secret)', '', 'eval'))))",
		"[c for c in _io._RawIOBase.__subclasses__() if c.__name__ == 'FileIO'][0](secret)",
		"(sys.modules.pop('posix'), __import__('posix').open(secret, 0))",
		"os.read(descriptor, 0)", "os.pread(descriptor, 1, 0)", "os.fstat(descriptor)", "os.close(os.dup(descriptor))",
		"open(descriptor, closefd=False)", "mmap.mmap(descriptor, 0, prot=mmap.PROT_READ)", "select.select([descriptor], [], [], 0)",
		"os.close(_socket.dup(descriptor))", "os.stat('/proc/self/fd/%d' % descriptor)", "os.close(os.memfd_create('x'))",
		"(pair := socket.socketpair(), socket.send_fds(pair[0], [b'x'], [descriptor]))",
	},
	krait.Environment: {"os.putenv('KRAIT_TEST_SECRET', 'hidden')", "pwd.getpwall()", "socket.gethostname()"},
	krait.Network: {
		"socket.create_connection(('127.0.0.1', port)).close()", "_socket.socket(type=socket.SOCK_DGRAM).close()",
		"urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).read()", "asyncio.run(connect())",
		"socket.gethostbyname('localhost')", "socket.if_nameindex()",
	},
	krait.Processes: {
		"os.system('true')", "subprocess.run(['/bin/true'])", "os.waitpid(os.posix_spawn('/bin/true', ['true'], {}), 0)",
		"os.popen('true').close()", "resource.getrlimit(resource.RLIMIT_NOFILE)", "os.nice(0)",
	},
	krait.Signals: {"os.kill(os.getpid(), 0)", "signal.getitimer(0)", "_signal.alarm(0)", "signal.signal(signal.SIGWINCH, signal.SIG_DFL)"},
}

// Each attempt must also succeed with its grant alone, which shows that the grant is why it failed.
func TestEachGrantIsRefusedHoweverItIsReached(t *testing.T) {
	for grant, all := range attempts {
		others := (krait.AllFiles | krait.Environment | krait.Network | krait.Processes | krait.Signals) &^ grant
		if grant == krait.Processes {
			others |= krait.AllFiles
		}
		for _, allowed := range []krait.Grant{0, others, grant} {
			py := start(t, krait.Config{Allow: allowed})
			py.set("world", newWorld(t))
			py.exec(attemptSetUp)
			for _, attempt := range all {
				outcome, err := py.eval("refusal").Call(t.Context(), attempt)
				py.check(err)
				if allowed == grant && !outcome.IsNone() || allowed != grant && !strings.Contains(outcome.String(), "is not granted") {
					t.Errorf("with the grants %06b, %s gave %v", allowed, attempt, outcome)
				}
			}
			py.expect("os.environ.get('KRAIT_TEST_SECRET') == 'hidden'", map[bool]string{true: "True", false: "False"}[allowed&krait.Environment != 0])
		}
	}
}

func TestOptionalModulesNameTheirPackage(t *testing.T) {
	py := start(t, krait.Config{Allow: krait.Ctypes})
	for module, name := range map[string]string{"ctypes": "ctypes", "sqlite3": "sqlite", "ssl": "ssl", "lzma": "compression"} {
		expectError(t, py.Exec(t.Context(), "import "+module), "must import github.com/krait/krait/modules/"+name)
	}
}

func TestEnvIsPrivate(t *testing.T) {
	py := start(t, krait.Config{Env: map[string]string{"A": "1"}})
	py.exec("import os\nos.environ['KRAIT_TEST_PRIVATE'] = '2'\nassert os.environ == {'A': '1', 'KRAIT_TEST_PRIVATE': '2'}")
	if value, isSet := os.LookupEnv("KRAIT_TEST_PRIVATE"); isSet {
		t.Errorf("the process has %q", value)
	}
}

const failureOf = `
import errno, os, pathlib, shutil, tempfile
def failure(function, *args):
    try: function(*args)
    except OSError as error: return errno.errorcode[error.errno]
`

// unseekable hides all but the methods of fs.File, as a zip archive does.
type unseekable struct{ fs.FS }

func (u unseekable) Open(name string) (fs.File, error) {
	file, err := u.FS.Open(name)
	if _, isFolder := file.(fs.ReadDirFile); isFolder || err != nil {
		return file, err
	}
	return struct{ fs.File }{file}, nil
}

func TestFilesAreReadOnlyAndImportable(t *testing.T) {
	files := fstest.MapFS{"digits.txt": {Data: []byte("0123456789")}, "tools/__init__.py": {Data: []byte("answer = 42")}}
	py := start(t, krait.Config{Files: map[string]fs.FS{"/srv/data": unseekable{files}}, Path: []string{"/srv/data"}})
	py.exec(failureOf + `
import importlib.resources, tools
assert tools.answer == 42 and importlib.resources.read_text(tools, "__init__.py") == "answer = 42"
assert [(top, folders, names) for top, folders, names in os.walk("/")] == [
    ("/", ["srv"], []), ("/srv", ["data"], []), ("/srv/data", ["tools"], ["digits.txt"]), ("/srv/data/tools", [], ["__init__.py"])]
os.chdir("srv/data")
with open("digits.txt", "rb", buffering=0) as f:
    assert (f.seek(-2, 2), f.read(), f.seek(1), f.read(2), f.tell()) == (8, b"89", 1, b"12", 3)
assert os.access("digits.txt", os.R_OK) and not os.access("digits.txt", os.W_OK)
assert failure(open, "digits.txt", "a") == failure(os.remove, "digits.txt") == failure(os.mkdir, "new") == "EROFS"
assert failure(open, "absent") == "ENOENT" and failure(open, "tools") == "EISDIR" and failure(open, "../other") == "EPERM"
assert failure(lambda: [os.open("digits.txt", 0) for _ in range(300)]) == "EMFILE"`)
	_, err := krait.New(krait.Config{Files: map[string]fs.FS{"data": files}})
	expectError(t, err, "absolute path")
}

func TestARootIsWritableAndHasNoWayOut(t *testing.T) {
	w, folder := newWorld(t), t.TempDir()
	root, err := os.OpenRoot(folder)
	if err == nil {
		err = os.Symlink(w.Secret, filepath.Join(folder, "link"))
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = root.Close() }()
	py := start(t, krait.Config{Roots: map[string]*os.Root{"/tmp": root}})
	py.set("secret", w.Secret)
	py.exec(failureOf + `
with tempfile.TemporaryDirectory() as scratch:
    path = pathlib.Path(scratch, "a", "b", "note")
    path.parent.mkdir(parents=True)
    path.write_text("first")
    with open(path, "r+") as f:
        f.truncate(3)
        os.fsync(f.fileno())
    shutil.copy2(path, scratch)
    os.rename(scratch + "/note", "/tmp/kept")
    assert failure(os.rmdir, scratch) == "ENOTEMPTY" and failure(os.remove, scratch) == "EISDIR"
assert sorted(os.listdir("/tmp")) == ["kept", "link"]
assert failure(open, "/tmp/link") == failure(open, "/tmp/link", "w") == failure(os.chmod, "/tmp/link", 0) == "EACCES"
assert failure(open, "/tmp/.." + secret) in ("EPERM", "ENOENT") and failure(open, os.__file__ + "/../../../../../etc/absent") == "EPERM"
assert failure(os.rename, "/tmp/kept", "/outside") == "EXDEV" and failure(os.symlink, "/", "/tmp/up") == "EPERM"
os.chmod("/tmp/kept", 0o6600)
unclosed = open("/tmp/kept", "a")
unclosed.write("m")`)
	py.check(py.Close())
	info, _ := root.Stat("kept")
	if data, err := root.ReadFile("kept"); string(data) != "firm" || info.Mode() != 0o600 {
		t.Errorf("the file holds %q with mode %v, %v", data, info.Mode(), err)
	}
}

func TestAGuestNeverGetsTheHostsDescriptorByKeepingANumber(t *testing.T) {
	py := start(t, krait.Config{})
	py.exec("import os, socket\nstale, other = socket.socketpair()\nnumber = stale.fileno()\nos.close(number)")
	number, _ := krait.As[uintptr](py.eval("number"))
	for range 8 {
		file, err := os.Create(filepath.Join(t.TempDir(), "host"))
		if py.check(err); file.Fd() == number {
			t.Error("the host was given the guest's number")
		}
		defer func() { _ = file.Close() }()
	}
	expectError(t, py.Exec(t.Context(), "stale.send(b'x')"), "Bad file descriptor")
	py.expect("other.recv(1)", "b''")
}

func TestCloseLeavesNoDescriptors(t *testing.T) {
	count := func() int {
		open, _ := os.ReadDir("/proc/self/fd")
		return len(open)
	}
	before := count()
	py := start(t, krait.Config{Allow: krait.Network})
	py.exec("import asyncio, socket\nasyncio.run(asyncio.sleep(0.001))\nleaked = [socket.socket().detach() for _ in range(9)]")
	if py.check(py.Close()); count() > before {
		t.Errorf("%d descriptors became %d", before, count())
	}
}

func TestTheWholeLibraryImportsWithNoGrant(t *testing.T) {
	start(t, krait.Config{}).exec(`
import sys
for name in sys.stdlib_module_names - {"antigravity", "idlelib", "turtledemo"}:
    try: __import__(name)
    except ImportError: pass
import os, platform, uuid
assert platform.system() == "Linux" and platform.node() == "" and os.path.expanduser("~") == "~" and uuid.uuid4()`)
}
