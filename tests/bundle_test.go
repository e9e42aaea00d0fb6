package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// alone prepares a program to run in an empty folder, with nothing to find Go, Python or a cache by.
func alone(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = t.TempDir(), []string{"PATH=", "HOME=", "KRAIT_CACHE=" + os.DevNull}
	return cmd
}

// bundle runs --bundle among the sources, removes them, and returns the executable.
func bundle(t *testing.T, sources files, env string, args ...string) string {
	output := filepath.Join(t.TempDir(), "app")
	cmd := krait(t, append([]string{"--bundle", "-o", output}, args...)...)
	commandCase{files: sources, env: []string{env}}.check(t, cmd)
	if err := os.RemoveAll(cmd.Dir); err != nil {
		t.Fatal(err)
	}
	return output
}

func TestABundleHoldsItsPackages(t *testing.T) {
	t.Parallel()
	app := bundle(t, files{
		"app.py": `import importlib.metadata, importlib.resources, importlib.util, multiprocessing, sys, helper
if __name__ == "__main__":
    with multiprocessing.Pool(1) as pool:
        print(sys.argv[1:], pool.map(helper.double, [21]), importlib.resources.read_text("words", "data/greeting.txt"))
    print(importlib.metadata.version("words"), importlib.import_module("plugin").name, importlib.util.find_spec("unused"))
    sys.exit(3)`,
		"helper.py":                       "def double(n):\n    import words.sub\n    return 2 * n",
		"plugin.py":                       "name = 'plugin'",
		"unused.py":                       "",
		"site/words/__init__.py":          "",
		"site/words/sub.py":               "",
		"site/words/data/greeting.txt":    "hello",
		"site/words-1.dist-info/METADATA": "Name: words\nVersion: 1.5\n",
		"site/words-1.dist-info/RECORD":   "words/__init__.py,,\n",
	}, "PYTHONPATH=site", "app.py", "--include", "plugin")
	commandCase{stdout: "['--bundle', '-c'] [42] hello\n1.5 plugin None\n", status: 3}.check(t, alone(t, app, "--bundle", "-c"))
}

func TestPackagesBundleWithClick(t *testing.T) {
	t.Parallel()
	app := bundle(t, files{"app.py": `import click
@click.command()
@click.option("--count", default=1, help="How often.")
@click.argument("name")
def greet(count, name):
    click.echo(f"Hello, {name}! " * count)
greet()`}, "PYTHONPATH="+peer(t, "KRAIT_TEST_PACKAGES"), "app.py")
	commandCase{stdout: "Hello, Ada! Hello, Ada! \n"}.check(t, alone(t, app, "--count", "2", "Ada"))
	commandCase{stderr: "Usage: app [OPTIONS] NAME", status: 2}.check(t, alone(t, app))
}

func TestAPackedCommandMakesEnvironmentsWithPip(t *testing.T) {
	t.Parallel()
	packed, env := bundle(t, nil, "A=1"), filepath.Join(t.TempDir(), "env")
	commandCase{}.check(t, alone(t, packed, "-m", "venv", env))
	if got := outputOf(t, alone(t, filepath.Join(env, "bin", "pip"), "--version")); !strings.Contains(got, env) {
		t.Errorf("pip printed %q", got)
	}
	commandCase{stdout: "[1]\n"}.check(t, alone(t, packed, "--sandbox", "-c", "import json; print(json.dumps([1]))"))
}

func TestBundlingRefusesToLoseWork(t *testing.T) {
	for _, c := range []commandCase{
		{args: args("app.py", "-o", "app.py"), files: files{"app.py": ""}, stderr: "cannot be the output", status: 1},
		{args: args("-o", "main.go"), files: files{"main.go": "package main"}, stderr: "was not written by this tool", status: 1},
		{args: args("app.py", "-o", "app"), files: files{"app.py": "def"}, stderr: "SyntaxError", status: 1},
		{args: args("absent.py", "-o", "app"), stderr: "krait: [Errno 2]", status: 1},
		{args: args("app.py"), stderr: "usage: krait --bundle", status: 2},
	} {
		c.check(t, krait(t, append(args("--bundle"), c.args...)...))
	}
}
