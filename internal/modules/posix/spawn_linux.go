package posix

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/modules/signal"
	"github.com/krait/krait/internal/object"
)

// arguments is a parameter that takes the command line of a program.
type arguments []string

// FromArgument converts an argument.
func (a *arguments) FromArgument(t *object.Thread, v object.Value, function, _ string) (err error) {
	if v.Kind() != object.KindList && v.Kind() != object.KindTuple {
		return object.TypeError.Errorf("%s: argv must be a tuple or list", function)
	}
	switch *a, err = oscall.EncodeAll(t, v); {
	case err != nil:
		return err
	case len(*a) == 0:
		return object.ValueError.Errorf("%s: argv must not be empty", function)
	case (*a)[0] == "":
		return object.ValueError.Errorf("%s: argv first element cannot be empty", function)
	}
	return nil
}

func (a arguments) list() object.Value {
	items := make([]object.Value, len(a))
	for i, argument := range a {
		items[i] = oscall.Decode(argument)
	}
	return object.NewList(items...).Value()
}

// variablesOf turns a mapping into "NAME=value" strings. None stands for this process's variables.
func variablesOf(t *object.Thread, mapping object.Value, function string) ([]string, error) {
	if mapping.IsNone() {
		return t.Interp.Host.Environ(), nil
	} else if !mapping.IsMapping() {
		return nil, object.TypeError.Errorf("%s: environment must be a mapping object", function)
	}
	var columns [2][]string
	for i, method := range [...]string{"keys", "values"} {
		column, err := t.CallMethod(mapping, object.Intern(method))
		if err != nil {
			return nil, err
		}
		if columns[i], err = oscall.EncodeAll(t, column); err != nil {
			return nil, err
		}
	}
	variables := []string{}
	for i, name := range columns[0][:min(len(columns[0]), len(columns[1]))] {
		if name == "" || strings.Contains(name[1:], "=") {
			return nil, object.ValueError.Errorf("illegal environment variable name")
		}
		variables = append(variables, name+"="+columns[1][i])
	}
	return variables, nil
}

// execve replaces this process with another program, which gets the given environment.
//
//py:function posix.execve(path, argv, env)
func execve(t *object.Thread, path oscall.Path, args arguments, env object.Value) error {
	variables, err := variablesOf(t, env, "execve")
	if err != nil {
		return err
	}
	return audit("os.exec", path.Object, args.list(), env).do(t, host.Processes, func() error {
		return syscall.Exec(path.Name, args, variables)
	}, &path)
}

// execv replaces this process with another program.
//
//py:function posix.execv(path, argv, /)
func execv(t *object.Thread, path oscall.Path, args arguments) error {
	return execve(t, path, args, object.None)
}

// system runs a command in a shell, and returns its wait status.
//
//py:function posix.system(command)
func system(t *object.Thread, line oscall.Encoded) (status int, err error) {
	h := t.Interp.Host
	command := host.Command{Paths: []string{"/bin/sh"}, Args: []string{"sh", "-c", "--", string(line)}}
	var pid int
	err = audit("os.system", bytesValue(line)).do(t, host.Processes, func() (err error) {
		command.Inherit()
		pid, err = h.Spawn(&command)
		return err
	})
	if err == nil {
		_, status, err = waitFor(t, pid, 0, nil)
	}
	return status, err
}

// The kinds of file action.
const (
	actionOpen = iota
	actionClose
	actionDup2
	actionCloseFrom
)

// A descriptorPlan follows file actions to the descriptors that the child should end with.
type descriptorPlan struct {
	descriptors map[int]int
	closed      map[int]bool
	opened      []int // ours to close
}

func (p *descriptorPlan) apply(t *object.Thread, v object.Value) error {
	action, ok := v.AsTuple()
	if !ok || action.Len() == 0 {
		return object.TypeError.Errorf("Each file_actions element must be a non-empty tuple")
	}
	kind, err := t.ToInt(action.At(0))
	if err != nil {
		return err
	} else if kind < actionOpen || kind > actionCloseFrom {
		return object.TypeError.Errorf("Unknown file_actions identifier")
	} else if size := [...]int{5, 2, 3, 2}[kind]; action.Len() != size {
		return object.TypeError.Errorf("A %s file_action tuple must have %d elements", [...]string{"open", "close", "dup2", "closefrom"}[kind], size)
	}
	var numbers [5]int32
	for i, item := range action.Items() {
		if kind != actionOpen || i != 2 {
			if numbers[i], err = t.ToInt32(item); err != nil {
				return err
			}
		}
	}
	fd := int(numbers[1])
	if fd < 0 || numbers[2] < 0 || kind == actionDup2 && p.closed[fd] {
		return t.ToException(syscall.EBADF)
	}
	switch kind {
	case actionOpen:
		var path oscall.Path
		if err := path.FromArgument(t, action.At(2), "posix_spawn", "path"); err != nil {
			return err
		}
		opened, err := open(t, path, numbers[3], numbers[4], host.WorkingDirectory)
		if err != nil {
			return err
		}
		p.opened, p.descriptors[fd], p.closed[fd] = append(p.opened, opened), opened, false
	case actionClose:
		p.closed[fd] = true
		delete(p.descriptors, fd)
	case actionDup2:
		if source, ok := p.descriptors[fd]; ok {
			fd = source
		}
		p.descriptors[int(numbers[2])], p.closed[int(numbers[2])] = fd, false
	case actionCloseFrom:
		maps.DeleteFunc(p.descriptors, func(child, _ int) bool { return child >= fd })
	}
	return nil
}

// spawn starts a program and returns its process ID.
//
//py:function posix.posix_spawn(path, argv, env, /, *, file_actions=(), setpgroup=None, resetids=False, setsid=False, setsigmask=(), setsigdef=(), scheduler=None)
func spawn(t *object.Thread, path oscall.Path, args arguments, env, actions, group object.Value, resetIDs, newSession bool,
	mask, defaults signal.Set, scheduler object.Value,
) (pid int, err error) {
	command := host.Command{
		Paths: []string{path.Name}, Args: args, NewSession: newSession, SetGroup: !group.IsNone(),
		Blocked: cmp.Or(host.SignalSet(mask), signal.Blocked(t)), Defaults: host.SignalSet(defaults),
	}
	if !scheduler.IsNone() && scheduler.Kind() != object.KindTuple {
		return 0, object.TypeError.Errorf("posix_spawn: scheduler must be a tuple or None")
	} else if !scheduler.IsNone() {
		return 0, object.NotImplementedError.Errorf("The scheduler option is not supported in this system.")
	}
	if command.SetGroup {
		if command.ProcessGroup, err = t.ToInt(group); err != nil {
			return 0, err
		}
	}
	if resetIDs {
		command.Credential = &syscall.Credential{Uid: uint32(unix.Getuid()), Gid: uint32(unix.Getgid()), NoSetGroups: true}
	}
	if command.Env, err = variablesOf(t, env, "posix_spawn"); err != nil {
		return 0, err
	}
	command.Inherit()
	plan := descriptorPlan{descriptors: command.Descriptors, closed: map[int]bool{}}
	defer func() {
		for _, fd := range plan.opened {
			_ = t.Interp.Host.Close(fd) // nothing was written to it
		}
	}()
	if !actions.IsNone() {
		if err := t.ForEach(actions, func(action object.Value) error { return plan.apply(t, action) }); err != nil {
			return 0, err
		}
	}
	command.Descriptors = plan.descriptors
	err = audit("os.posix_spawn", path.Object, args.list(), env).do(t, host.Processes, func() (err error) {
		pid, err = t.Interp.Host.Spawn(&command)
		return err
	}, &path)
	return pid, err
}

// spawnSearching is posix_spawn for a program that is looked for along PATH.
//
//py:function posix.posix_spawnp(path, argv, env, /, *, file_actions=(), setpgroup=None, resetids=False, setsid=False, setsigmask=(), setsigdef=(), scheduler=None)
func spawnSearching(t *object.Thread, path oscall.Path, args arguments, env, actions, group object.Value, resetIDs, newSession bool,
	mask, defaults signal.Set, scheduler object.Value,
) (int, error) {
	if !strings.Contains(path.Name, "/") {
		for dir := range strings.SplitSeq(cmp.Or(t.Interp.Host.Getenv("PATH"), "/bin:/usr/bin"), ":") {
			candidate := oscall.Path{Name: filepath.Join(cmp.Or(dir, "."), path.Name), Object: path.Object}
			if found, err := access(t, candidate, unix.X_OK, host.WorkingDirectory, false, true); err != nil {
				return 0, err
			} else if found {
				return spawn(t, candidate, args, env, actions, group, resetIDs, newSession, mask, defaults, scheduler)
			}
		}
		return 0, oscall.Error(t, syscall.ENOENT, &path)
	}
	return spawn(t, path, args, env, actions, group, resetIDs, newSession, mask, defaults, scheduler)
}
