package config

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/library"
)

// findPaths locates the executable, its virtual environment and the library.
func (c *Config) findPaths(program string, env environment, own library.Executable) {
	c.Executable = findExecutable(program)
	c.BaseExecutable = c.Executable
	c.PlatLibDir = cmp.Or(env.python("PYTHONPLATLIBDIR"), c.PlatLibDir)
	c.UserBase = cmp.Or(env.get("PYTHONUSERBASE"), filepath.Join(env.get("HOME"), ".local"))

	if home := env.python("PYTHONHOME"); home != "" {
		c.Library = library.At(absolute(filepath.SplitList(home)[0]), c.PlatLibDir)
	} else if own.Pack != nil {
		c.Library = library.Mounted(own.Pack)
	} else if root := env.get("KRAIT_CACHE"); root != "" {
		c.Library = library.InCache(absolute(root))
	} else {
		c.Library = library.InCache("")
	}
	c.Prefix = c.Library.Prefix
	if !own.HasProgram {
		c.findVenv()
	}
	c.findProgramFolder()

	for _, entry := range filepath.SplitList(env.python("PYTHONPATH")) {
		if entry = absolute(entry); !slices.Contains(c.SearchPath, entry) {
			c.SearchPath = append(c.SearchPath, entry)
		}
	}
	if c.Library.Dir != "" {
		c.SearchPath = append(c.SearchPath, c.Library.Dir)
	}
	c.readPathFile()
}

// programOptions returns the command line that an executable with a program stands for. All the arguments are the
// program's, unless multiprocessing is starting a helper, for which it runs sys.executable with options and -c.
func programOptions(args []string) []string {
	at := slices.Index(args, "-c")
	if at >= 0 && at+1 < len(args) && strings.HasPrefix(args[at+1], "from multiprocessing.") {
		return append([]string{"-I"}, args...)
	}
	return append([]string{"-I", library.ProgramDir + "/__main__.py"}, args...)
}

func (c *Config) enterPackedProgram(name string) {
	c.SearchPath = []string{library.ProgramDir, c.Library.Dir}
	if c.Action == RunFile {
		c.Argv[0] = name
	}
}

// readPathFile obeys a file EXECUTABLE._pth, which lists all of sys.path and isolates the interpreter.
func (c *Config) readPathFile() {
	text, err := os.ReadFile(c.Executable + "._pth")
	if err != nil {
		return
	}
	c.SearchPath = nil
	c.Isolated, c.IgnoreEnvironment, c.SafePath, c.NoSite = true, true, true, true
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		switch line = strings.TrimSpace(line); {
		case line == "import site":
			c.NoSite = false
		case filepath.IsAbs(line):
			c.SearchPath = append(c.SearchPath, filepath.Clean(line))
		case line != "":
			c.SearchPath = append(c.SearchPath, filepath.Join(filepath.Dir(c.Executable), line))
		}
	}
}

func (c *Config) findProgramFolder() {
	switch c.Action {
	case RunModule:
		c.ProgramFolder, _ = syscall.Getwd()
	case RunFile:
		c.Target = absolute(c.Target)
		script, err := filepath.EvalSymlinks(c.Target)
		if err != nil {
			script = c.Target
		}
		c.ProgramFolder = filepath.Dir(script)
	}
}

// findExecutable keeps symbolic links, because a virtual environment is known by the link's folder.
func findExecutable(program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		path, _ = os.Executable() // sys.executable is empty when it cannot be known
		return path
	}
	return absolute(path)
}

// absolute returns path itself when there is no working folder to resolve it in.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	// Unlike filepath.Abs, this ignores $PWD, as os.getcwd does.
	if folder, err := syscall.Getwd(); err == nil {
		return filepath.Join(folder, path)
	}
	return path
}

// findVenv looks for pyvenv.cfg beside the executable and one folder up (PEP 405).
func (c *Config) findVenv() {
	bin := filepath.Dir(c.Executable)
	for _, folder := range [...]string{filepath.Dir(bin), bin} {
		text, err := os.ReadFile(filepath.Join(folder, "pyvenv.cfg"))
		if err != nil {
			continue
		}
		c.Prefix = folder
		c.Venv = &Venv{SystemSitePackages: true}
		for line := range strings.Lines(string(text)) {
			key, value, _ := strings.Cut(line, "=")
			value = strings.TrimSpace(value)
			switch strings.ToLower(strings.TrimSpace(key)) {
			case "home":
				c.Venv.Home = value
			case "executable":
				c.BaseExecutable = value
			case "include-system-site-packages":
				c.Venv.SystemSitePackages = strings.EqualFold(value, "true")
			}
		}
		return
	}
}

// SiteFolders lists the site-packages folders that apply, in search order. They need not exist.
func (c *Config) SiteFolders() []string {
	var prefixes []string
	if c.Venv != nil {
		prefixes = append(prefixes, c.Prefix)
	}
	if c.Venv == nil || c.Venv.SystemSitePackages {
		if !c.NoUserSite && os.Getuid() == os.Geteuid() && os.Getgid() == os.Getegid() {
			prefixes = append(prefixes, c.UserBase)
		}
		if c.Library.Prefix != "" && c.Library.FS == nil {
			prefixes = append(prefixes, c.Library.Prefix)
		}
	}
	for i, prefix := range prefixes {
		prefixes[i] = filepath.Join(prefix, "lib", library.Folder, "site-packages")
	}
	return prefixes
}
