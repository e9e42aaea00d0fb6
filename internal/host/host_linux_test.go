package host

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestZeroHostRefusesEverything(t *testing.T) {
	var h Host
	var st unix.Stat_t
	second := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"open":    second(h.Open(WorkingDirectory, ".", 0, 0)),
		"stat":    h.Stat(WorkingDirectory, ".", true, &st),
		"list":    second(h.ReadDir(".")),
		"read":    second(h.Read(nil, 0, nil)),
		"write":   second(h.Write(nil, 1, nil)),
		"close":   h.Close(0),
		"setenv":  h.Setenv("A", "b"),
		"spawn":   second(h.Spawn(&Command{})),
		"kill":    h.Kill(os.Getpid(), 0),
		"signals": second(h.Signals()),
	} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if h.Environ() != nil || h.Getenv("PATH") != "" {
		t.Error("the environment is visible")
	}
}

func TestStreamsStandInWithoutAGrant(t *testing.T) {
	var out bytes.Buffer
	h := Host{Stdin: strings.NewReader("in"), Stdout: &out}
	p := make([]byte, 8)
	n, _ := h.Read(nil, 0, p)
	if _, err := h.Write(nil, 1, p[:n]); err != nil || out.String() != "in" {
		t.Errorf("echoed %q, %v", out.String(), err)
	}
	if n, err := h.Read(nil, 0, p); n != 0 || err != nil {
		t.Errorf("at the end: %d, %v", n, err)
	}
}

func TestReplaceFileLeavesOneFile(t *testing.T) {
	h, dir := Unrestricted(), t.TempDir()
	path := filepath.Join(dir, "note")
	for _, text := range []string{"first", "second"} {
		if err := h.ReplaceFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := h.ReadFile(path)
	entries, _ := h.ReadDir(dir)
	if string(data) != "second" || len(entries) != 1 || entries[0].Name != "note" {
		t.Errorf("got %q in %v", data, entries)
	}
}

func TestWokenWriteCountsWhatItWrote(t *testing.T) {
	out, fd := pipe(t)
	var w Waker
	defer w.Close()
	time.AfterFunc(time.Millisecond, w.Wake)
	n, err := Unrestricted().Write(&w, fd, make([]byte, 4<<20))
	if waiting, _ := unix.IoctlGetInt(out, unix.TIOCINQ); err != ErrWoken || n != waiting {
		t.Errorf("wrote %d, %v, and the pipe holds %d", n, err, waiting)
	}
}

func TestSpawnSetsUmaskAndDescriptors(t *testing.T) {
	h := Unrestricted()
	r, out := pipe(t)
	leaked, _ := unix.FcntlInt(uintptr(r), unix.F_DUPFD, 9)
	defer closeQuietly(leaked)
	pid, err := h.Spawn(&Command{
		Paths: []string{"/missing/sh", "/bin/sh"}, Args: []string{"sh", "-c", "umask; test -e /proc/$$/fd/9; exit $((2+$?))"},
		Descriptors: map[int]int{1: out}, SetUmask: true, Umask: 0o27,
	})
	if err != nil {
		t.Fatal(err)
	}
	var w Waker
	defer w.Close()
	_, status, err := h.Wait(&w, pid, 0, nil)
	p := make([]byte, 16)
	n, _ := h.Read(&w, r, p)
	if err != nil || status.ExitStatus() != 3 || string(p[:n]) != "0027\n" {
		t.Errorf("status %d, output %q, %v", status.ExitStatus(), p[:n], err)
	}
	var dirErr *DirError
	if _, err := h.Spawn(&Command{Paths: []string{"/bin/sh"}, Dir: "/missing"}); !errors.As(err, &dirErr) {
		t.Errorf("with a missing directory: %v", err)
	}
}

func TestSignalsAreCaughtHeldAndCaughtAgain(t *testing.T) {
	const sig = int(unix.SIGUSR1)
	r, _ := Unrestricted().Signals()
	caught := make(chan struct{}, 1)
	r.OnCaught(func() { caught <- struct{}{} })
	for _, d := range []Disposition{Catch, Default, Ignore, Catch} {
		if err := r.SetDisposition(sig, d); err != nil {
			t.Fatal(err)
		}
	}
	_ = unix.Kill(os.Getpid(), unix.SIGUSR1)
	<-caught
	if got := r.TakeCaught(); got != sig {
		t.Errorf("caught %d", got)
	}
	r.SetMask(SignalSetOf(sig))
	r.Raise(sig)
	if _, held := r.Mask(); !held.Has(sig) || r.TakeCaught() != 0 {
		t.Error("a blocked signal was not held")
	}
	r.SetMask(0)
	if r.TakeCaught() != sig {
		t.Error("unblocking did not deliver the signal")
	}
}
