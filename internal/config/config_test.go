package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// parse reads a line written as for a shell: variables, then the command.
func parse(line string) (*Config, error) {
	env := map[string]string{}
	words := strings.Fields(line)
	for strings.Contains(words[0], "=") {
		name, value, _ := strings.Cut(words[0], "=")
		env[name], words = value, words[1:]
	}
	return Parse(words, func(name string) string { return env[name] })
}

func TestSettings(t *testing.T) {
	type fields = map[string]any
	for line, want := range map[string]fields{
		"krait":                 {"Action": RunStdin, "Argv": []string{""}},
		"krait - a":             {"Action": RunStdin, "Argv": []string{"-", "a"}},
		"krait -u f.py -O":      {"Action": RunFile, "Argv": []string{"f.py", "-O"}, "Optimize": 0, "Unbuffered": true},
		"krait -- -f.py":        {"Action": RunFile, "Argv": []string{"-f.py"}},
		"krait -OOcpass -V":     {"Action": RunCommand, "Target": "pass", "Argv": []string{"-c", "-V"}, "Optimize": 2},
		"krait -Im json.tool x": {"Action": RunModule, "Target": "json.tool", "Argv": []string{"-m", "x"}, "SafePath": true},
		"krait --version":       {"Action": PrintVersion, "Target": "Python 3.14.6"},
		"krait -h -Z":           {"Action": PrintHelp},

		"KRAIT_JIT=off krait":                             {"JIT": JITOff},
		"KRAIT_JIT=off krait -X jit=eager":                {"JIT": JITEager},
		"PYTHONOPTIMIZE=2 PYTHONVERBOSE=yes krait -O":     {"Optimize": 2, "Verbose": 1},
		"PYTHONOPTIMIZE=2 krait -E":                       {"Optimize": 0},
		"PYTHONHASHSEED=7 krait":                          {"HashSeed": int64(7)},
		"PYTHONWARNINGS=once,error krait -bb -Xdev -Wall": {"WarnOptions": []string{"default", "once", "error", "all", "error::BytesWarning"}},
		"LANG=en_US.UTF-8 krait":                          {"UTF8Mode": false, "StdioErrors": "strict"},
		"LC_ALL=C LANG=en_US.UTF-8 krait":                 {"UTF8Mode": true, "StdioErrors": "surrogateescape"},
		"PYTHONIOENCODING=latin-1 krait":                  {"StdioEncoding": "latin-1", "StdioErrors": "strict"},
		"PYTHONIOENCODING=:replace krait":                 {"StdioEncoding": "utf-8", "StdioErrors": "replace"},
		"PYTHONHOME=/p PYTHONPATH=/a:/b:/a krait":         {"Prefix": "/p", "SearchPath": []string{"/a", "/b", "/p/lib/python3.14"}},
	} {
		c, err := parse(line)
		if err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}
		for name, value := range want {
			if got := reflect.ValueOf(*c).FieldByName(name).Interface(); !reflect.DeepEqual(got, value) {
				t.Errorf("%s: %s is %#v, want %#v", line, name, got, value)
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	for line, want := range map[string]struct {
		message string
		usage   bool
	}{
		"krait -z":                        {"Unknown option: -z", true},
		"krait --long":                    {"Unknown option: --long", true},
		"krait -uc":                       {"Argument expected for the -c option", true},
		"krait -X opt=-fast":              {"bad value for -X opt", false},
		"krait -X jit=fast":               {"bad value for -X jit", false},
		"krait -X int_max_str_digits=100": {"invalid limit", false},
		"PYTHONHASHSEED=-1 krait":         {"PYTHONHASHSEED must be", false},
	} {
		_, err := parse(line)
		var usage *UsageError
		if err == nil || !strings.Contains(err.Error(), want.message) || errors.As(err, &usage) != want.usage {
			t.Errorf("%s: got %#v, want %+v", line, err, want)
		}
	}
}

func TestVirtualEnvironment(t *testing.T) {
	venv := t.TempDir()
	python := filepath.Join(venv, "bin", "python")
	err := errors.Join(
		os.Mkdir(filepath.Dir(python), 0o777),
		os.WriteFile(python, nil, 0o777),
		os.WriteFile(filepath.Join(venv, "pyvenv.cfg"), []byte("home = /opt/bin\ninclude-system-site-packages = false\n"), 0o666),
	)
	if err != nil {
		t.Fatal(err)
	}
	c, err := parse("PYTHONHOME=/p " + python)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{filepath.Join(venv, "lib/python3.14/site-packages")}
	if c.Prefix != venv || c.Library.Prefix != "/p" || c.Venv.Home != "/opt/bin" || !reflect.DeepEqual(c.SiteFolders(), want) {
		t.Errorf("got %+v with site folders %q", c.Paths, c.SiteFolders())
	}
}
