package posix

import (
	"math"
	"math/big"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// The status of a file. As items its times are whole seconds; as attributes they have fractions.
var statResultType = structseq.Define("os.stat_result", "st_mode st_ino st_dev st_nlink st_uid st_gid st_size ~st_atime ~st_mtime ~st_ctime "+
	"| st_atime st_mtime st_ctime st_atime_ns st_mtime_ns st_ctime_ns st_blksize st_blocks st_rdev")

func statResult(st *host.Status) object.Value {
	n, u := object.Int64, object.Uint64
	seconds := func(ts host.Timespec) object.Value {
		return object.Float(float64(ts.Sec) + float64(float64(ts.Nsec)*1e-9)) // rounded twice on every processor
	}
	return structseq.New(statResultType,
		n(int64(st.Mode)), u(st.Ino), u(st.Dev), unsigned(st.Nlink), unsigned(st.Uid), unsigned(st.Gid), n(st.Size),
		n(st.Atim.Sec), n(st.Mtim.Sec), n(st.Ctim.Sec), seconds(st.Atim), seconds(st.Mtim), seconds(st.Ctim),
		nanoseconds(st.Atim), nanoseconds(st.Mtim), nanoseconds(st.Ctim), unsigned(st.Blksize), n(st.Blocks), u(st.Rdev))
}

// unsigned converts a field whose width depends on the processor.
func unsigned[T uint32 | uint64 | int32 | int64](n T) object.Value { return object.Uint64(uint64(n)) }

func nanoseconds(ts host.Timespec) object.Value {
	if limit := int64(math.MaxInt64/int(1e9)) - 1; -limit < ts.Sec && ts.Sec < limit {
		return object.Int64(ts.Sec*1e9 + ts.Nsec)
	}
	n := big.NewInt(ts.Sec)
	return object.IntFromBig(n.Add(n.Mul(n, big.NewInt(1e9)), big.NewInt(ts.Nsec)))
}

// checkDescriptorOptions rejects the options that mean nothing for an open file.
func checkDescriptorOptions(function string, path *oscall.Path, dir oscall.DirFD, follow bool) error {
	switch {
	case path.IsFD && dir.Given():
		return object.ValueError.Errorf("%s: can't specify both dir_fd and fd", function)
	case path.IsFD && !follow:
		return object.ValueError.Errorf("%s: cannot use fd and follow_symlinks together", function)
	}
	return nil
}

// stat returns the status of a file.
//
//py:function posix.stat(path, *, dir_fd=None, follow_symlinks=True)
func stat(t *object.Thread, path oscall.Target, dir oscall.DirFD, follow bool) (object.Value, error) {
	if err := checkDescriptorOptions("stat", &path.Path, dir, follow); err != nil {
		return object.Null, err
	}
	var st host.Status
	h := t.Interp.Host
	err := oscall.Try(t, func() error {
		if path.IsFD {
			h.FlushDirty()
			return h.Fstat(path.FD, &st)
		}
		return h.Stat(int(dir), path.Name, follow, &st)
	})
	if err != nil {
		return object.Null, oscall.Error(t, err, &path.Path)
	}
	return statResult(&st), nil
}

// lstat is stat without following a symbolic link.
//
//py:function posix.lstat(path, *, dir_fd=None)
func lstat(t *object.Thread, path oscall.Path, dir oscall.DirFD) (object.Value, error) {
	return stat(t, oscall.Target{Path: path}, dir, false)
}

func openFile(fd int) oscall.Target { return oscall.Target{Path: oscall.Path{FD: fd, IsFD: true}} }

// fstat returns the status of an open file.
//
//py:function posix.fstat(fd)
func fstat(t *object.Thread, fd int32) (object.Value, error) {
	return stat(t, openFile(int(fd)), host.WorkingDirectory, true)
}
