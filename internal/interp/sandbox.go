package interp

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/report"
)

// statusStopped is the exit status when a limit stops the program. It is that of timeout(1).
const statusStopped = 124

// HostFor returns the system as the command shows it to a program.
func HostFor(settings *config.Config) (*host.Host, error) {
	box := settings.Sandbox
	if box == nil {
		return &host.Host{Grants: host.Everything, Mounts: settings.Library.Mounts()}, nil
	}
	h := &host.Host{Grants: box.Grants, Mounts: settings.Library.Mounts(), Variables: map[string]string{}}
	for _, name := range box.Variables {
		if value, ok := os.LookupEnv(name); ok {
			h.Variables[name] = value
		}
	}
	if h.Allows(host.Files) {
		return h, nil
	}
	h.Stdin, h.Stdout, h.Stderr = os.Stdin, os.Stdout, os.Stderr
	if folder, err := syscall.Getwd(); err == nil {
		h.SetOwnDirectory(folder)
	}
	return h, mountFiles(h, settings)
}

// mountFiles shows a sandboxed program what it was granted, its own file and the code that is installed, each at its real path.
func mountFiles(h *host.Host, settings *config.Config) error {
	for _, path := range settings.Sandbox.Write {
		root, err := os.OpenRoot(path)
		if err != nil {
			return err
		}
		h.Mounts = append(h.Mounts, host.Mount{Path: path, FS: root.FS(), Root: root})
	}
	for _, path := range settings.Sandbox.Read {
		files, err := readable(path)
		if err != nil {
			return err
		}
		h.Mounts = append(h.Mounts, host.Mount{Path: path, FS: files})
	}
	if files, err := readable(settings.Target); settings.Action == config.RunFile && err == nil && h.Locate(host.WorkingDirectory, settings.Target) == nil {
		h.Mounts = append(h.Mounts, host.Mount{Path: settings.Target, FS: files, Unlisted: true})
	}
	installed := settings.SiteFolders()
	if lib := settings.Library; lib.FS == nil && lib.Dir != "" {
		installed = append(installed, lib.Dir)
	}
	for _, folder := range installed {
		h.Mounts = append(h.Mounts, host.Mount{Path: folder, FS: os.DirFS(folder), Unlisted: true})
	}
	return nil
}

// readable returns a file system whose root is a file, or a folder that no link leads out of.
func readable(path string) (fs.FS, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return oneFile(path), err
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	return root.FS(), nil
}

type oneFile string

func (f oneFile) Open(name string) (fs.File, error) {
	if name != "." {
		return nil, syscall.ENOTDIR
	}
	return os.Open(string(f))
}

// limit starts the sandbox's limits.
func (c *command) limit(box *config.Sandbox) {
	in, leash := c.t.Interp, object.NewLeash(nil)
	in.SetLimits(object.Limits{Memory: box.Memory, Threads: box.Threads, Recursion: box.Recursion})
	if leash.Context = context.Background(); box.Steps > 0 {
		leash.AllowSteps(int64(box.Steps))
	}
	c.t.Wear(leash)
	if box.Timeout > 0 {
		time.AfterFunc(box.Timeout, func() { leash.Stop(in, fmt.Errorf("the limit of %v on time was reached", box.Timeout)) })
	}
}

// reportStop says why a limit ended the program, after what it had printed.
func (c *command) reportStop() int {
	reason := c.t.Leash().Reason()
	where := report.PlainTraceback(c.t, c.stoppedAt)
	c.t.Wear(nil)
	c.t.StopOthers()
	c.t.Interp.Host.FlushDirty()
	_, _ = c.t.Interp.Host.Write(nil, 2, fmt.Appendf(nil, "%skrait: %v\n", where, reason))
	return statusStopped
}
