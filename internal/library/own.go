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

// Adapter returns the source that adapts a module to Krait, given whether that came from the library.
// It defines a function adapt(module), which is called once the module's body has run.
func Adapter(module string, fromLibrary func() bool) (source []byte, ok bool) {
	switch module {
	case "ctypes", "platform", "multiprocessing.context", "concurrent.futures", "traceback":
		ok = fromLibrary()
	case "pyspark.java_gateway":
		ok = true
	}
	if !ok {
		return nil, false
	}
	return embedded("adapt_" + strings.ReplaceAll(module, ".", "_"))
}

func embedded(name string) ([]byte, bool) {
	source, err := python.ReadFile("python/" + name + ".py")
	return source, err == nil
}
