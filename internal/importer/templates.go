package importer

import (
	"io/fs"
	"path"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
)

// libraryTemplates holds the code of a mounted library's files, for every interpreter that has the same library.
type libraryTemplates struct {
	library fs.FS
	files   sync.Map // of templateKey to *object.CodeTemplate
}

type templateKey struct {
	sourceFile
	filename string
}

// latestTemplates is for the library that was used last. Keeping only that bounds the memory.
var latestTemplates atomic.Pointer[libraryTemplates]

// code returns the file's code, under the given file name.
func (f *sourceFile) code(t *object.Thread, filename *object.Str) (*object.Code, error) {
	settings := t.Interp.Config
	lib := settings.Library
	// One guest must not choose what another runs, by a path that leaves the library or by a cache of its own.
	inLibrary := strings.HasPrefix(f.path, lib.Dir+"/") && path.Clean(f.path) == f.path && t.Interp.Sys.GetText("pycache_prefix").IsAbsent()
	if !settings.SharesCode || !inLibrary || !reflect.ValueOf(lib.FS).Comparable() {
		return f.load(t, filename)
	}
	templates, key := latestTemplates.Load(), templateKey{*f, filename.Text()}
	if templates == nil || templates.library != lib.FS {
		templates = &libraryTemplates{library: lib.FS}
		latestTemplates.Store(templates)
	}
	template, ok := templates.files.Load(key)
	if !ok {
		code, err := f.load(t, filename)
		if err != nil {
			return nil, err
		}
		template, _ = templates.files.LoadOrStore(key, object.NewCodeTemplate(code))
	}
	return template.(*object.CodeTemplate).Copy(t)
}
