package tests

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

type files = map[string]string

// A commandCase is one run of the command in a folder that holds its files.
type commandCase struct {
	args   []string
	env    []string
	files  files
	stdin  string
	stdout string // all of it
	stderr string // a part of it; if empty, there must be none
	status int
}

func args(words ...string) []string { return words }

var commandCases = map[string]commandCase{
	"command":              {args: args("-c", "import sys; print(sys.argv, __name__, repr(sys.path[0]))", "a", "-b"), stdout: "['-c', 'a', '-b'] __main__ ''\n"},
	"indented":             {args: args("-c", "\n  if True:\n    print(1)\n"), stdout: "1\n"},
	"file":                 {args: args("app/run.py", "x"), files: files{"app/run.py": "import sys, near; print(sys.argv, near.n)", "app/near.py": "n = 4"}, stdout: "['app/run.py', 'x'] 4\n"},
	"module":               {args: args("-m", "pkg"), files: files{"pkg/__init__.py": "", "pkg/__main__.py": "print(__spec__.name)"}, stdout: "pkg.__main__\n"},
	"folder":               {args: args("app"), files: files{"app/__main__.py": "print(__name__)"}, stdout: "__main__\n"},
	"stdin":                {stdin: "import sys\nprint(sys.argv)\n", stdout: "['']\n"},
	"dash":                 {args: args("-", "a"), stdin: "import sys\nprint(sys.argv)\n", stdout: "['-', 'a']\n"},
	"input":                {args: args("-c", "print(input('? ').upper())"), stdin: "é\n", stdout: "? É\n"},
	"skip line":            {args: args("-x", "f.py"), files: files{"f.py": "not Python!\nprint(2)"}, stdout: "2\n"},
	"optimize":             {args: args("-O", "-c", "assert 0; print(__debug__)"), stdout: "False\n"},
	"version":              {args: args("-V"), stdout: "Python 3.14.6\n"},
	"search path":          {args: args("-c", "import far"), env: args("PYTHONPATH=lib"), files: files{"lib/far.py": "print('far')"}, stdout: "far\n"},
	"safe path":            {args: args("-P", "-c", "import near"), files: files{"near.py": ""}, stderr: "No module named 'near'", status: 1},
	"stream codec":         {args: args("-c", "print('é€')"), env: args("PYTHONIOENCODING=latin-1:replace"), stdout: "\xe9?\n"},
	"raw argument":         {args: args("-c", "import sys; print(ascii(sys.argv[1]))", "\xff"), stdout: "'\\udcff'\n"},
	"warning option":       {args: args("-W", "error", "-c", "import warnings; warnings.warn('w')"), stderr: "UserWarning: w\n", status: 1},
	"no library":           {args: args("-c", "import math; print(math.isqrt(81))"), env: args("PYTHONHOME=missing"), stdout: "9\n"},
	"modules as they load": {args: args("-c", "import sys; print(all(repr(m) for m in sys.modules.values()))"), stdout: "True\n"},
	"modules alone":        {args: args("-c", "import sys; print('sys' in sys.modules, hasattr(sys, 'x'))"), env: args("PYTHONHOME=missing"), stdout: "True False\n"},
	"null byte":            {args: args("f.py"), files: files{"f.py": "\nx = '\x00'"}, stderr: "line 2\n    x = '\nSyntaxError: source code cannot contain null bytes\n", status: 1},
	"UTF-16":               {args: args("f.py"), files: files{"f.py": "\xff\xfex\x00"}, stderr: "SyntaxError: Non-UTF-8 code starting with '\\xff' in file", status: 1},
	"saved on Windows":     {args: args("f.py"), files: files{"f.py": "\ufeffprint(ascii('''é\r\n'''), \\\r\n1)"}, stdout: "'\\xe9\\n' 1\n"},
	"declared encoding":    {args: args("f.py"), files: files{"f.py": "# coding: cp1252\r\nprint('\x80')"}, stdout: "€\n"},
	"codecs off the path":  {args: args("-c", "import sys; sys.path.clear(); print('é'.encode('cp1252'))"), stdout: "b'\\xe9'\n"},
	"bad library":          {args: args("-c", "import json"), env: args("PYTHONHOME=missing"), stderr: "check PYTHONHOME", status: 1},
	"plain report":         {args: args("-c", "1/0"), env: args("PYTHONHOME=missing"), stderr: "line 1, in <module>\nZeroDivisionError: division by zero\n", status: 1},

	"exit number":       {args: args("-c", "raise SystemExit(3)"), status: 3},
	"exit restored":     {args: args("-c", "from unittest import mock\nwith mock.patch('builtins.exit'): exit(1)\nexit(3)"), status: 3},
	"exit wrapped":      {args: args("-c", "import builtins; old = exit; builtins.exit = lambda n: old(n + 1); import site; exit(3)"), status: 4},
	"exit deleted":      {args: args("-c", "import builtins; del builtins.exit; import site; exit"), stderr: "NameError", status: 1},
	"spec replaced":     {args: args("-c", "import sys; old, sys.__spec__ = sys.__spec__, None; import json; print(sys.__spec__, old.name)"), stdout: "None sys\n"},
	"exit by importlib": {args: args("-X", "frozen_modules=off", "-c", "import sys; sys.addaudithook(lambda *_: 0); exit(3)"), status: 3},
	"exit none":         {args: args("-c", "exit()")},
	"exit message":      {args: args("-c", "import sys; sys.exit('why')"), stderr: "why\n", status: 1},
	"missing file":      {args: args("none.py"), stderr: "can't open file", status: 2},
	"no module":         {args: args("-m", "none"), stderr: "No module named none", status: 1},
	"bad option":        {args: args("-z"), stderr: "Unknown option: -z\nusage:", status: 2},
	"syntax error":      {args: args("-c", "x = (1,"), stderr: "    x = (1,\n        ^\nSyntaxError: '(' was never closed\n", status: 1},
	"traceback": {
		args: args("f.py"), files: files{"f.py": "def f(n):\n    return 1 + 1 / n\nf(0)\n"},
		stderr: "line 2, in f\n    return 1 + 1 / n\n               ~~^~~\nZeroDivisionError: division by zero\n", status: 1,
	},
	"exception hook": {args: args("-c", "import sys; sys.excepthook = lambda *a: print(a[1]); raise OSError('x')"), stdout: "x\n", status: 1},
	"shutdown order": {
		args: args("-c", `import atexit, threading
atexit.register(print, "atexit")
threading.Thread(target=lambda: (threading.main_thread().join(), print("thread"))).start()
print("main")`),
		stdout: "main\nthread\natexit\n",
	},

	"prompt": {
		args: args("-iq"), stdin: "1 + 1\ndef f():\n    return _ * 2\n\nf()\nNone\n'''a\nb'''\n",
		stdout: "2\n4\n'a\\nb'\n", stderr: ">>> >>> ... ... >>> >>> >>> ... >>> \n",
	},
	"prompt survives errors": {args: args("-iq"), stdin: "1 +\nnope\nprint('on')\nexit(5)\n", stdout: "on\n", stderr: "NameError", status: 5},
	"inspect after":          {args: args("-i", "-c", "x = 7; raise SystemExit"), stdin: "x\n", stdout: "7\n", stderr: "SystemExit"},
	"startup file":           {args: args("-iq"), env: args("PYTHONSTARTUP=s.py"), files: files{"s.py": "y = 8"}, stdin: "y\n", stdout: "8\n", stderr: ">>> "},
}

func writeFiles(t *testing.T, folder string, contents files) {
	for name, text := range contents {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func (c commandCase) check(t *testing.T, cmd *exec.Cmd) {
	writeFiles(t, cmd.Dir, c.files)
	var stdout, stderr strings.Builder
	cmd.Env = append(cmd.Env, c.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != c.status {
		t.Errorf("ended with %v, want status %d", err, c.status)
	}
	if stdout.String() != c.stdout {
		t.Errorf("stdout is %q, want %q", &stdout, c.stdout)
	}
	if !strings.Contains(stderr.String(), c.stderr) || c.stderr == "" && stderr.Len() > 0 {
		t.Errorf("stderr is %q, want %q", &stderr, c.stderr)
	}
}

func TestCommand(t *testing.T) {
	for name, c := range commandCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.check(t, krait(t, c.args...))
		})
	}
}

func TestVirtualEnvironment(t *testing.T) {
	const site = "env/lib/python3.14/site-packages/"
	program := "import sys, a; print(sys.prefix != sys.base_prefix)"
	for name, c := range map[string]commandCase{
		"packages":      {files: files{site + "a.py": ""}, stdout: "True\n"},
		"path file":     {files: files{site + "x.pth": "more\nimport sys; sys.note = 'ran'\n", site + "more/a.py": "import sys; print(sys.note)"}, stdout: "ran\nTrue\n"},
		"customisation": {files: files{site + "a.py": "import site", site + "sitecustomize.py": "print('once')"}, stdout: "once\nTrue\n"},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := krait(t, "-c", program)
			writeFiles(t, cmd.Dir, files{"env/pyvenv.cfg": "include-system-site-packages = false\n", "env/bin/activate": ""})
			python := filepath.Join(cmd.Dir, "env/bin/python")
			if err := os.Symlink(cmd.Path, python); err != nil {
				t.Fatal(err)
			}
			cmd.Path, cmd.Args[0] = python, python
			c.check(t, cmd)
		})
	}
}

func TestInterrupt(t *testing.T) {
	for name, wait := range map[string]string{
		"loop":      "def spin(n):\n    while n: n = (n * 3) % 7\nspin(1)",
		"recursion": "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(200)",
		"sleep":     "import time; time.sleep(1000)",
	} {
		for _, mode := range jitModes {
			t.Run(name+"/jit="+mode, func(t *testing.T) {
				cmd := krait(t, "-X", "jit="+mode, "-c", "print('ready', flush=True)\n"+wait)
				var stderr strings.Builder
				cmd.Stderr = &stderr
				stdout, err := cmd.StdoutPipe()
				if err == nil {
					err = cmd.Start()
				}
				if err == nil {
					_, err = bufio.NewReader(stdout).ReadString('\n')
				}
				if err == nil {
					err = cmd.Process.Signal(os.Interrupt)
				}
				if err != nil {
					t.Fatal(err, &stderr)
				}
				// A shell stops its own loops only if the child died of the signal.
				err = cmd.Wait()
				if status := cmd.ProcessState.Sys().(syscall.WaitStatus); !status.Signaled() || status.Signal() != syscall.SIGINT {
					t.Errorf("ended with %v, want death by SIGINT", err)
				}
				if !strings.HasSuffix(stderr.String(), "\nKeyboardInterrupt\n") {
					t.Errorf("stderr is %q", &stderr)
				}
			})
		}
	}
}
