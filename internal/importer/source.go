package importer

import (
	"errors"
	"path"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/marshal"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pyc"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/types/codetype"
	"github.com/krait/krait/internal/types/transcode"
)

// A sourceFile is a module's file as it was when it was found.
type sourceFile struct {
	path      string // absolute, in the system's bytes
	timestamp uint64
	mode      uint32
}

func isFolder(t *object.Thread, path string) bool {
	var st host.Status
	return t.Interp.Host.Stat(host.WorkingDirectory, path, true, &st) == nil && st.Mode&host.ModeKind == host.ModeDirectory
}

// statSource returns nil unless path is a regular file.
func statSource(t *object.Thread, path string) *sourceFile {
	var st host.Status
	if t.Interp.Host.Stat(host.WorkingDirectory, path, true, &st) != nil || st.Mode&host.ModeKind != host.ModeRegular {
		return nil
	}
	return &sourceFile{path, pyc.Timestamp(st.Mtim.Sec, st.Size), st.Mode}
}

func (f *sourceFile) cachePath(t *object.Thread) string {
	prefix := ""
	if setting, ok := t.Interp.Sys.GetText("pycache_prefix").OrNone().AsStr(); ok {
		prefix, _ = transcode.EncodeFS(t, setting)
	}
	return pyc.CachePath(f.path, prefix, t.Interp.Config.Optimize)
}

// load returns the file's code, under the given file name, from its cache if that is sound.
func (f *sourceFile) load(t *object.Thread, filename *object.Str) (*object.Code, error) {
	files, cachePath, disabled := t.Interp.Host, f.cachePath(t), t.Interp.Config.DisabledPasses
	var header pyc.Header
	if cached, err := files.ReadFile(cachePath); err == nil {
		var valid bool
		if header, valid = pyc.ParseHeader(cached); valid && !pyc.FromOtherBuild(cached, disabled) && f.matches(t, header) {
			if loaded, err := marshal.LoadOwn(t, cached[pyc.HeaderSize:]); err == nil && loaded.Is(object.CodeType) {
				code := object.Cast[object.Code](loaded)
				codetype.SetFilename(code, filename)
				return code, nil
			}
		}
	}

	source, err := files.ReadFile(f.path)
	if err != nil {
		return nil, t.OSError(err, transcode.DecodeFS(f.path).Value(), object.Null)
	}
	code, err := pycompile.Bytes(t, source, filename, syntax.Exec, 0)
	if err != nil || !f.mayWriteCache(t) {
		return code, err
	}
	header.Source = f.timestamp
	if header.HashBased { // such a file stays so
		header.Source = pyc.SourceHash(pyc.Magic, source)
	}
	if marshalled, err := marshal.Dump(t, code.Value()); err == nil {
		_ = writeCache(files, cachePath, pyc.Encode(header, marshalled, disabled), f.mode&0o666|0o200) // the folder may be read-only
	}
	return code, nil
}

// matches reports whether a cache file was compiled from the source as it is now.
func (f *sourceFile) matches(t *object.Thread, header pyc.Header) bool {
	if !header.HashBased {
		return header.Source == f.timestamp
	}
	policy := t.Interp.Config.CheckHashPycs
	if setting := textAttr(t, t.Interp.Modules.GetText("_imp").OrNone(), object.Intern("check_hash_based_pycs")); setting != nil {
		policy = setting.Text()
	}
	if policy == "never" || policy != "always" && !header.CheckSource {
		return true
	}
	source, err := t.Interp.Host.ReadFile(f.path)
	return err == nil && header.Source == pyc.SourceHash(pyc.Magic, source)
}

// mayWriteCache obeys -B, except for the library in Krait's own cache: an installed Python comes with that compiled.
func (f *sourceFile) mayWriteCache(t *object.Thread) bool {
	if lib := t.Interp.Config.Library; lib.Cached && strings.HasPrefix(f.path, lib.Dir+"/") {
		return true
	}
	forbidden, _ := t.Truth(t.Interp.Sys.GetText("dont_write_bytecode").OrNone())
	return !forbidden
}

func writeCache(files *host.Host, file string, data []byte, mode uint32) error {
	err := files.ReplaceFile(file, data, mode)
	if errors.Is(err, syscall.ENOENT) {
		makeFolders(files, path.Dir(file))
		err = files.ReplaceFile(file, data, mode)
	}
	return err
}

func makeFolders(files *host.Host, folder string) {
	if parent := path.Dir(folder); errors.Is(files.Mkdir(host.WorkingDirectory, folder, 0o777), syscall.ENOENT) && parent != folder {
		makeFolders(files, parent)
		_ = files.Mkdir(host.WorkingDirectory, folder, 0o777) // writing the file will fail too
	}
}
