package library

import (
	"embed"
	"strings"
)

//go:embed python/*.py
var python embed.FS

// Own returns the source of a module that Krait supplies in place of the library's.
func (l Library) Own(module string) (source []byte, ok bool) {
	switch {
	case strings.HasPrefix(module, "_sysconfigdata_"):
		return embedded("sysconfig_data")
	case module == "ensurepip" && (l.Cached || l.FS != nil): // an installed CPython has its own, with its own pip
		return embedded(module)
	}
	return nil, false
}

// Adapter returns the source that adapts one of the library's modules to Krait. It
// defines a function adapt(module), which is called once the module's body has run.
func Adapter(module string) (source []byte, ok bool) {
	switch module {
	case "platform", "multiprocessing.context", "concurrent.futures", "traceback":
		return embedded("adapt_" + strings.ReplaceAll(module, ".", "_"))
	}
	return nil, false
}

func embedded(name string) ([]byte, bool) {
	source, err := python.ReadFile("python/" + name + ".py")
	return source, err == nil
}
