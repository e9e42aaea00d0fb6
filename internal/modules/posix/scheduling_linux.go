package posix

import (
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

// getpriority returns the niceness of a process, a group or a user.
//
//py:function posix.getpriority(which, who)
func getpriority(t *object.Thread, which, who int32) (int, error) {
	const kernelBias = 20
	priority, err := oscall.Get(t, host.Processes, func() (int, error) { return unix.Getpriority(int(which), int(who)) })
	return kernelBias - priority, err
}

// setpriority sets the niceness of a process, a group or a user.
//
//py:function posix.setpriority(which, who, priority)
func setpriority(t *object.Thread, which, who, priority int32) error {
	return change(t, func() error {
		if which != unix.PRIO_PROCESS {
			return unix.Setpriority(int(which), int(who), int(priority))
		}
		return host.ForEachThread(int(who), func(thread int) error { return unix.Setpriority(int(which), thread, int(priority)) })
	})
}

// nice adds to the niceness of this process, and returns the result.
//
//py:function posix.nice(increment, /)
func nice(t *object.Thread, increment int32) (int, error) {
	niceness, err := getpriority(t, unix.PRIO_PROCESS, 0)
	if err == nil {
		err = setpriority(t, unix.PRIO_PROCESS, 0, int32(niceness)+increment)
	}
	if err != nil {
		return 0, err
	}
	return getpriority(t, unix.PRIO_PROCESS, 0)
}

// yield lets other threads run.
//
//py:function posix.sched_yield()
func yield(t *object.Thread) { t.Blocking(runtime.Gosched) }

const mostProcessors = 1024 // what a unix.CPUSet holds

// getAffinity returns the set of processors that a process may run on.
//
//py:function posix.sched_getaffinity(pid, /)
func getAffinity(t *object.Thread, pid int32) (*object.Set, error) {
	var allowed unix.CPUSet
	grant := host.Processes
	if pid == 0 {
		grant = 0 // this is how the library counts processors, as for a pool of threads
	}
	if err := oscall.Do(t, grant, func() error { return unix.SchedGetaffinity(int(pid), &allowed) }); err != nil {
		return nil, err
	}
	var processors []object.Value
	for i := range mostProcessors {
		if allowed.IsSet(i) {
			processors = append(processors, object.Int(i))
		}
	}
	return object.NewSetOf(t, object.SetType, processors...)
}

// setAffinity sets the processors that a process may run on.
//
//py:function posix.sched_setaffinity(pid, mask, /)
func setAffinity(t *object.Thread, pid int32, processors object.Value) error {
	var allowed unix.CPUSet
	err := t.ForEach(processors, func(v object.Value) error {
		processor, err := t.ToInt32(v)
		if err == nil && processor < 0 {
			return object.ValueError.Errorf("negative CPU number")
		}
		allowed.Set(int(processor))
		return err
	})
	if err != nil {
		return err
	}
	return change(t, func() error {
		return host.ForEachThread(int(pid), func(thread int) error { return unix.SchedSetaffinity(thread, &allowed) })
	})
}

// The parameters of a scheduling policy.
var schedParamType = structseq.Define("posix.sched_param", "sched_priority")

//py:slot sched_param.__new__(sched_priority)
func newSchedParam(cls *object.Type, priority object.Value) object.Value {
	return structseq.New(cls, priority)
}

//py:method sched_param.__reduce__()
func reduceSchedParam(param *object.Tuple) *object.Tuple {
	return object.NewPair(schedParamType.Value(), object.NewTuple(param.Items()...).Value())
}

// A schedParam is a parameter that takes a sched_param.
type schedParam int32

// FromPython converts an argument.
func (p *schedParam) FromPython(t *object.Thread, v object.Value) error {
	if !v.Is(schedParamType) {
		return object.TypeError.Errorf("must have a sched_param object")
	}
	priority, err := t.ToInt32(object.Cast[object.Tuple](v).At(0))
	*p = schedParam(priority)
	return err
}

func scheduling(t *object.Thread, pid int32) (attributes unix.SchedAttr, err error) {
	err = change(t, func() error {
		found, err := unix.SchedGetAttr(int(pid), 0)
		if err == nil {
			attributes = *found
		}
		return err
	})
	return attributes, err
}

// getScheduler returns the scheduling policy of a process.
//
//py:function posix.sched_getscheduler(pid, /)
func getScheduler(t *object.Thread, pid int32) (uint32, error) {
	attributes, err := scheduling(t, pid)
	return attributes.Policy, err
}

// getParam returns the parameters of the scheduling policy of a process.
//
//py:function posix.sched_getparam(pid, /)
func getParam(t *object.Thread, pid int32) (object.Value, error) {
	attributes, err := scheduling(t, pid)
	return structseq.New(schedParamType, object.Int(int(attributes.Priority))), err
}

// setScheduler sets the scheduling policy of a process.
//
//py:function posix.sched_setscheduler(pid, policy, param, /)
func setScheduler(t *object.Thread, pid, policy int32, priority schedParam) error {
	attributes, err := scheduling(t, pid)
	if err != nil {
		return err
	}
	wanted := unix.SchedAttr{Policy: uint32(policy &^ unix.SCHED_RESET_ON_FORK), Priority: uint32(priority), Nice: attributes.Nice}
	if policy&unix.SCHED_RESET_ON_FORK != 0 {
		wanted.Flags = unix.SCHED_FLAG_RESET_ON_FORK
	}
	return change(t, func() error {
		return host.ForEachThread(int(pid), func(thread int) error { return unix.SchedSetAttr(thread, &wanted, 0) })
	})
}

// setParam sets the parameters of the scheduling policy of a process.
//
//py:function posix.sched_setparam(pid, param, /)
func setParam(t *object.Thread, pid int32, priority schedParam) error {
	policy, err := getScheduler(t, pid)
	if err != nil {
		return err
	}
	return setScheduler(t, pid, int32(policy), priority)
}

// lowestPriority returns the lowest priority that a policy allows.
//
//py:function posix.sched_get_priority_min(policy)
func lowestPriority(t *object.Thread, policy int32) (int, error) {
	priority, err := host.CallWithNumber(unix.SYS_SCHED_GET_PRIORITY_MIN, int(policy), 0, 0)
	return priority, oscall.Error(t, err)
}

// highestPriority returns the highest priority that a policy allows.
//
//py:function posix.sched_get_priority_max(policy)
func highestPriority(t *object.Thread, policy int32) (int, error) {
	priority, err := host.CallWithNumber(unix.SYS_SCHED_GET_PRIORITY_MAX, int(policy), 0, 0)
	return priority, oscall.Error(t, err)
}
