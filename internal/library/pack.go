package library

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/krait/krait/internal/host"
)

// A pack is a zip file of the library with its bytecode. Two more folders in it may hold pip, and a
// program with its packages. It is read in place, through mounts.
const (
	// MountedPrefix is sys.base_prefix when the library is an fs.FS. No real folder is likely to have this name.
	MountedPrefix = "/$krait"
	// ProgramDir is where the program in a pack appears.
	ProgramDir = MountedPrefix + "/app"

	programInPack = ".app"
	pipInPack     = ".pip"
)

// Mounted returns the library that is the root of a file system.
func Mounted(files fs.FS) Library {
	return Library{Prefix: MountedPrefix, Dir: MountedPrefix + "/lib/" + Folder, FS: files}
}

// Mounts returns what the host needs in order to show the library.
func (l Library) Mounts() []host.Mount {
	if l.FS == nil {
		return nil
	}
	program, _ := fs.Sub(l.FS, programInPack) // only a bad name fails
	return []host.Mount{
		{Path: l.Dir, FS: l.FS, Unlisted: true},
		{Path: ProgramDir, FS: program, Unlisted: true},
		{Path: MountedPrefix + "/share/pip", FS: PipIn(l.FS), Unlisted: true},
	}
}

// PipIn returns the part of a pack that holds pip.
func PipIn(pack fs.FS) fs.FS {
	pip, _ := fs.Sub(pack, pipInPack) // only a bad name fails
	return pip
}

// Pack returns the files of a pack, whose index is read when one is first wanted.
func Pack(data io.ReaderAt, size int64) fs.FS {
	return &pack{sync.OnceValues(func() (*zip.Reader, error) { return zip.NewReader(data, size) })}
}

type pack struct{ index func() (*zip.Reader, error) }

func (p *pack) Open(name string) (fs.File, error) {
	files, err := p.index()
	if err != nil {
		return nil, err
	}
	return files.Open(name)
}

// An executable with a pack ends with it and then a trailer: its size in eight bytes, and one of these marks.
const (
	libraryMark = "kraitlib"
	programMark = "kraitapp"
	trailerSize = int64(8 + len(libraryMark))
)

// An Executable is a file of the krait command.
type Executable struct {
	Path       string
	BareSize   int64 // without the pack
	Pack       fs.FS // nil if there is none
	HasProgram bool
}

// Inspect looks for a pack at the end of an executable.
func Inspect(path string) (Executable, error) {
	file, err := os.Open(path)
	if err != nil {
		return Executable{}, err
	}
	var trailer [trailerSize]byte
	end, err := file.Seek(-trailerSize, io.SeekEnd)
	if err == nil {
		_, err = io.ReadFull(file, trailer[:])
	}
	size, mark := int64(binary.LittleEndian.Uint64(trailer[:])), string(trailer[8:])
	if mark != libraryMark && mark != programMark || size < 0 || size > end {
		return Executable{Path: path, BareSize: end + trailerSize}, errors.Join(err, file.Close())
	}
	contents, err := host.KeepContents(file, end)
	if err != nil {
		return Executable{}, err
	}
	return Executable{path, end - size, Pack(io.NewSectionReader(contents, end-size, size), size), mark == programMark}, nil
}

// AppendTrailer completes a pack that is to follow an executable.
func AppendTrailer(pack []byte, hasProgram bool) []byte {
	pack = binary.LittleEndian.AppendUint64(pack, uint64(len(pack)))
	if hasProgram {
		return append(pack, programMark...)
	}
	return append(pack, libraryMark...)
}
