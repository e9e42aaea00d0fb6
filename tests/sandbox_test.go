package tests

import (
	"os"
	"path/filepath"
	"testing"
)

const statusStopped = 124

var sandboxCases = map[string]commandCase{
	"library and streams": {args: args("--sandbox", "main.py"), stdin: "[1]", stdout: "[1] 3\n",
		files: files{"main.py": "import asyncio, json\nprint(json.loads(input()), asyncio.run(asyncio.sleep(0, 3)))"}},
	"neighbouring file": {args: args("--sandbox", "main.py"), files: files{"main.py": "open('note')", "note": ""},
		stderr: "    open('note')\n    ~~~~^^^^^^^^\nPermissionError: [Errno 1] access to files is not granted", status: 1},
	"read": {args: args("--allow-read", "data", "-c", "print(open('data/note').read()); open('data/note', 'w')"),
		files: files{"data/note": "hello"}, stdout: "hello\n", stderr: "Read-only file system", status: 1},
	"write": {args: args("--allow-write=.", "-c", "open('new', 'w').write('x'); print(open('new').read())"), stdout: "x\n"},
	"variables": {args: args("--allow-env", "SHOWN", "-c", "import os; print(*os.environ)"),
		env: args("SHOWN=1", "HIDDEN=2"), stdout: "SHOWN\n"},
	"processes refused": {args: args("--sandbox", "-c", "import os; os.system('true')"), stderr: "is not granted", status: 1},
	"processes":         {args: args("--allow", "processes,environment", "-c", "import os; print(os.system('true'))"), stdout: "0\n"},
	"ctypes refused":    {args: args("--allow", "files,environment,network,processes,signals", "-c", "import _ctypes"), stderr: "access to native code is not granted", status: 1},
	"sqlite refused":    {args: args("--sandbox", "-c", "import sqlite3; sqlite3.connect('db')"), stderr: "is not granted", status: 1},
	"exit":              {args: args("--sandbox", "-c", "exit(3)"), status: 3},

	"time":         {args: args("--timeout", "50ms", "-c", "try:\n while True: pass\nfinally: print('escaped')"), stderr: "krait: the limit of 50ms on time", status: statusStopped},
	"time at exit": {args: args("--timeout", "50ms", "-c", "import atexit; atexit.register(sum, iter(int, 1))"), stderr: "on time", status: statusStopped},
	"time in a thread": {args: args("--timeout", "200ms", "-c", "import threading; threading.Thread(target=sum, args=[iter(int, 1)]).start()"),
		stderr: "on time", status: statusStopped},
	"memory": {args: args("--max-memory", "8M", "-c", "print('before')\nx = ()\nwhile True: x = (x,)"), stdout: "before\n",
		stderr: "line 3, in <module>\nkrait: the limit on memory", status: statusStopped},
	"steps":     {args: args("--max-steps", "1K", "-c", "for _ in range(2000): pass"), stderr: "on steps", status: statusStopped},
	"threads":   {args: args("--max-threads", "0", "-c", "import _thread; _thread.start_new(int, ())"), stderr: "can't start new thread", status: 1},
	"recursion": {args: args("--max-recursion", "70", "-c", "import sys; sys.setrecursionlimit(99); print(sys.getrecursionlimit())"), stdout: "70\n"},

	"bad size":       {args: args("--max-memory", "lots"), stderr: `--max-memory takes a positive number such as 500 or 64M, not "lots"`, status: 2},
	"bad grant":      {args: args("--allow", "everything"), stderr: "--allow takes files,", status: 2},
	"missing folder": {args: args("--allow-read", "absent", "-c", ""), stderr: "no such file", status: 2},
}

func TestSandbox(t *testing.T) {
	for name, c := range sandboxCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.check(t, krait(t, c.args...))
		})
	}
}

func TestSandboxFollowsNoLinkOutOfAFolder(t *testing.T) {
	cmd := krait(t, "--allow-read", "data", "-c", "open('data/link')")
	writeFiles(t, cmd.Dir, files{"data/note": "", "secret": ""})
	if err := os.Symlink("../secret", filepath.Join(cmd.Dir, "data", "link")); err != nil {
		t.Fatal(err)
	}
	commandCase{stderr: "PermissionError", status: 1}.check(t, cmd)
}
