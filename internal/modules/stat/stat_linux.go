package stat

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// Constants and functions for the results of os.stat.
//
//py:module _stat
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	return nil
}

type mode int

// FromPython converts an argument.
func (m *mode) FromPython(t *object.Thread, v object.Value) error {
	n, err := t.ClampedInt(v)
	if *m = mode(n); n < 0 || n > math.MaxUint32 {
		return object.OverflowError.Errorf("mode out of range")
	}
	return err
}

// kind returns the part of a mode that says what kind of file it is.
//
//py:function _stat.S_IFMT(mode, /)
func kind(m mode) int { return int(m) & unix.S_IFMT }

// permissions returns the part of a mode that os.chmod sets.
//
//py:function _stat.S_IMODE(mode, /)
func permissions(m mode) int { return int(m) & 0o7777 }

//py:function _stat.S_ISDIR(mode, /)
func isDirectory(m mode) bool { return kind(m) == unix.S_IFDIR }

//py:function _stat.S_ISCHR(mode, /)
func isCharacterDevice(m mode) bool { return kind(m) == unix.S_IFCHR }

//py:function _stat.S_ISBLK(mode, /)
func isBlockDevice(m mode) bool { return kind(m) == unix.S_IFBLK }

//py:function _stat.S_ISREG(mode, /)
func isRegular(m mode) bool { return kind(m) == unix.S_IFREG }

//py:function _stat.S_ISFIFO(mode, /)
func isPipe(m mode) bool { return kind(m) == unix.S_IFIFO }

//py:function _stat.S_ISLNK(mode, /)
func isLink(m mode) bool { return kind(m) == unix.S_IFLNK }

//py:function _stat.S_ISSOCK(mode, /)
func isSocket(m mode) bool { return kind(m) == unix.S_IFSOCK }

// isForeignKind returns False, since Linux has no such files.
//
//py:function _stat.S_ISDOOR(mode, /)
//py:function _stat.S_ISPORT(mode, /)
//py:function _stat.S_ISWHT(mode, /)
func isForeignKind(_ mode) bool { return false }

// filemode returns a mode as ls shows it, such as '-rwxr-xr-x'.
//
//py:function _stat.filemode(mode, /)
func filemode(m mode) string {
	shown := []byte{"?pc?d?b?-?l?s???"[kind(m)>>12]}
	for who, special := range [...]string{"Ss", "Ss", "Tt"} {
		bits := m >> (6 - 3*who)
		execute := "-x"
		if m&(unix.S_ISUID>>who) != 0 {
			execute = special
		}
		shown = append(shown, "-r"[bits>>2&1], "-w"[bits>>1&1], execute[bits&1])
	}
	return string(shown)
}
