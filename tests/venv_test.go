package tests

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An index is a folder of projects that pip reaches on loopback. The file server's listings are its pages.
type index struct{ folder, url string }

func newIndex(t *testing.T) index {
	folder := t.TempDir()
	server := httptest.NewServer(http.FileServerFS(os.DirFS(folder)))
	t.Cleanup(server.Close)
	return index{folder, server.URL}
}

func (x index) create(t *testing.T, project, name string) *os.File {
	writeFiles(t, x.folder, files{project + "/" + name: ""})
	file, err := os.Create(filepath.Join(x.folder, project, name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func (x index) addWheel(t *testing.T, project, version string, contents fs.FS) {
	file := x.create(t, project, project+"-"+version+"-py3-none-any.whl")
	archive := zip.NewWriter(file)
	if err := errors.Join(archive.AddFS(contents), archive.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
}

// addModule adds a wheel of version 1 of a project that consists of one module.
func (x index) addModule(t *testing.T, name, source, metadata, entryPoints string) {
	contents, info := t.TempDir(), name+"-1.dist-info/"
	writeFiles(t, contents, files{
		name + ".py":              source,
		info + "METADATA":         "Metadata-Version: 2.1\nName: " + name + "\nVersion: 1\n" + metadata,
		info + "WHEEL":            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "entry_points.txt": entryPoints,
		info + "RECORD":           "",
	})
	x.addWheel(t, name, "1", os.DirFS(contents))
}

// addSource adds a source distribution of version 1 of a project.
func (x index) addSource(t *testing.T, project string, sources files) {
	contents := t.TempDir()
	writeFiles(t, filepath.Join(contents, project+"-1"), sources)
	file := x.create(t, project, project+"-1.tar.gz")
	compressed := gzip.NewWriter(file)
	archive := tar.NewWriter(compressed)
	if err := errors.Join(archive.AddFS(os.DirFS(contents)), archive.Close(), compressed.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
}

// installInNewEnvironment has pip install a project, and returns what one of the environment's programs then prints.
func (x index) installInNewEnvironment(t *testing.T, project, program string, args ...string) string {
	env := filepath.Join(t.TempDir(), "env")
	run := func(program string, args ...string) string {
		cmd := krait(t, args...)
		if program != "" {
			cmd.Path = filepath.Join(env, "bin", program)
			cmd.Args[0] = cmd.Path
		}
		// The pip that fills a build environment inherits these, but not --isolated.
		cmd.Env = append(cmd.Env, "PIP_CONFIG_FILE="+os.DevNull, "PIP_EXTRA_INDEX_URL=", "no_proxy=*")
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	run("", "-m", "venv", env)
	run("pip", "--isolated", "--disable-pip-version-check", "install", "--no-cache-dir", "--index-url", x.url, project)
	return run(program, args...)
}

func TestPipInstallsWheels(t *testing.T) {
	t.Parallel()
	x := newIndex(t)
	x.addModule(t, "words", "greeting = 'hello'", "", "")
	x.addModule(t, "greeter", "import sys, words\ndef main(): print(words.greeting, sys.implementation.name)",
		"Requires-Dist: words\n", "[console_scripts]\ngreet = greeter:main\n")
	if got := x.installInNewEnvironment(t, "greeter", "greet"); got != "hello krait" {
		t.Errorf("the script printed %q", got)
	}
}

func TestPipBuildsWithoutOptionalAccelerator(t *testing.T) {
	t.Parallel()
	setuptools := peer(t, "KRAIT_TEST_SETUPTOOLS")
	metadata, _ := filepath.Glob(filepath.Join(setuptools, "setuptools-*.dist-info"))
	if len(metadata) != 1 {
		t.Fatalf("%s does not hold one setuptools", setuptools)
	}
	x := newIndex(t)
	version := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(metadata[0]), "setuptools-"), ".dist-info")
	x.addWheel(t, "setuptools", version, os.DirFS(setuptools))
	x.addSource(t, "quick", files{
		"pyproject.toml": "[build-system]\nrequires = ['setuptools']\nbuild-backend = 'setuptools.build_meta'\n" +
			"[project]\nname = 'quick'\nversion = '1'\n",
		"setup.py": "from setuptools import Extension, setup\n" +
			"setup(packages=['quick'], ext_modules=[Extension('quick.native', ['quick/native.c'], optional=True)])\n",
		"quick/native.c":    "#include <Python.h>\n",
		"quick/__init__.py": "try:\n    from .native import engine\nexcept ImportError:\n    engine = 'Python'\n",
	})
	// setuptools must have stayed in the build's own environment.
	const check = "import importlib.util, quick; print(quick.engine, importlib.util.find_spec('setuptools'))"
	if got := x.installInNewEnvironment(t, "quick", "python", "-c", check); got != "Python None" {
		t.Errorf("the check printed %q", got)
	}
}
