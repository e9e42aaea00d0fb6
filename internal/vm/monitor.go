package vm

import (
	"math/bits"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// Events is a set of the events of sys.monitoring. sys.settrace and sys.setprofile are told of the same ones.
type Events uint32

// The events, with Python's values.
const (
	EventStart Events = 1 << iota
	EventResume
	EventReturn
	EventYield
	EventCall
	EventLine
	EventInstruction
	EventJump
	EventBranchLeft
	EventBranchRight
	EventStopIteration
	EventRaise
	EventHandled
	EventUnwind
	EventThrow
	EventReraise
	EventNativeReturn
	EventNativeRaise
	EventBranch // stands for both directions
	eventCount  = iota

	// LocalEvents belong to an instruction, so they can be asked for in one code object, and disabled.
	LocalEvents = EventRaise - 1
	AllEvents   = Events(1<<eventCount - 1)

	branchEvents = EventBranchLeft | EventBranchRight
)

// EventNames has Python's name for each bit.
var EventNames = [eventCount]string{
	"PY_START", "PY_RESUME", "PY_RETURN", "PY_YIELD", "CALL", "LINE", "INSTRUCTION", "JUMP", "BRANCH_LEFT", "BRANCH_RIGHT",
	"STOP_ITERATION", "RAISE", "EXCEPTION_HANDLED", "PY_UNWIND", "PY_THROW", "RERAISE", "C_RETURN", "C_RAISE", "BRANCH",
}

func (e Events) bit() int { return bits.TrailingZeros32(uint32(e)) }

// spelledOut replaces EventBranch with what it stands for.
func (e Events) spelledOut() Events {
	if e&EventBranch != 0 {
		return e&^EventBranch | branchEvents
	}
	return e
}

// The markers sys.monitoring.DISABLE and MISSING.
var (
	Disable = object.New[object.Object](object.ObjectType).Value()
	Missing = object.New[object.Object](object.ObjectType).Value()
)

// A Tool is the identifier of one user of sys.monitoring. Its methods change the interpreter's state in a pause.
type Tool int

// ProfilerTool is the identifier that is set aside for profilers.
const ProfilerTool Tool = 2

// ToolCount is more than every Tool.
const ToolCount = regcode.MonitoringTools

type toolState struct {
	name        *object.Str
	events      Events // in all code
	callbacks   [eventCount]value
	bothWays    bool // one callback was registered for EventBranch, so it disables both directions
	withOwnCode int  // how many routines have local events for the tool
}

type toolSet [ToolCount]toolState

var tools = object.NewState[toolSet]()

// Name is nil unless the tool is in use.
func (tool Tool) Name(t *thread) *object.Str { return tools.Of(t)[tool].name }

// Use claims the tool, and reports whether it was free.
func (tool Tool) Use(t *thread, name *object.Str) (wasFree bool) {
	tool.change(t, func(state *toolState) {
		if wasFree = state.name == nil; wasFree {
			state.name = name
		}
	})
	return wasFree
}

// Clear removes the tool's events and callbacks, and if free is true gives it up too.
func (tool Tool) Clear(t *thread, free bool) {
	tool.change(t, func(state *toolState) {
		if *state = (toolState{name: state.name}); free {
			state.name = nil
		}
		for r := range Of(t).translated.all {
			if r.Monitoring != nil {
				r.Monitoring.Events[tool] = 0
			}
		}
		tool.enableAll(t)
	})
}

// Register sets the callback for one event, and returns the last. Either may be Null.
func (tool Tool) Register(t *thread, event Events, callback value) (previous value) {
	tool.change(t, func(state *toolState) {
		events := event.spelledOut()
		if events&branchEvents != 0 {
			state.bothWays = event == EventBranch
		}
		previous = state.callbacks[events.bit()]
		for ; events != 0; events &= events - 1 {
			state.callbacks[events.bit()] = callback
		}
	})
	return previous
}

// Events returns what the tool watches in all code.
func (tool Tool) Events(t *thread) Events { return tools.Of(t)[tool].events }

// SetEvents changes that.
func (tool Tool) SetEvents(t *thread, events Events) {
	tool.change(t, func(state *toolState) { state.events = events.spelledOut() })
}

// LocalEvents returns what else the tool watches in one routine.
func (tool Tool) LocalEvents(r *regcode.Routine) Events {
	if r.Monitoring == nil {
		return 0
	}
	return Events(r.Monitoring.Events[tool])
}

// SetLocalEvents changes that.
func (tool Tool) SetLocalEvents(t *thread, r *regcode.Routine, events Events) {
	tool.change(t, func(state *toolState) {
		state.withOwnCode += int(min(events, 1)) - int(min(tool.LocalEvents(r), 1))
		monitoringOf(r).Events[tool] = uint32(events.spelledOut())
	})
}

// RestartEvents undoes every callback's Disable.
func RestartEvents(t *thread) {
	t.Pause(func() {
		for tool := range Tool(ToolCount) {
			tool.enableAll(t)
		}
	})
}

func (tool Tool) enableAll(t *thread) {
	for r := range Of(t).translated.all {
		if r.Monitoring != nil {
			r.Monitoring.Disabled[tool] = nil
		}
	}
}

func monitoringOf(r *regcode.Routine) *regcode.Monitoring {
	if r.Monitoring == nil {
		r.Monitoring = &regcode.Monitoring{}
	}
	return r.Monitoring
}

// change alters a tool, and has every thread trace if any tool now wants an event.
func (tool Tool) change(t *thread, alter func(*toolState)) {
	t.Pause(func() {
		all, vm := tools.Of(t), Of(t)
		alter(&all[tool])
		t.Interp.Monitored, vm.watched = false, 0
		for i := range all {
			vm.watched |= all[i].events
			t.Interp.Monitored = t.Interp.Monitored || all[i].events != 0 || all[i].withOwnCode > 0
		}
		for _, thread := range t.Interp.Threads() {
			updateTracing(thread)
		}
	})
}

// watchedByTools returns the events that any tool wants from a routine.
func watchedByTools(t *thread, r *regcode.Routine) (events Events) {
	if events = Of(t).watched; r.Monitoring != nil {
		for _, local := range r.Monitoring.Events {
			events |= Events(local)
		}
	}
	if events&EventCall != 0 {
		events |= EventNativeReturn | EventNativeRaise
	}
	return events
}

// tellTools calls the callbacks for an event, from the highest tool down.
func tellTools(t *thread, f *frame, event Events, offset int, details []value) error {
	r, all, key := f.routine(), tools.Of(t), event
	if event == EventNativeReturn || event == EventNativeRaise {
		key = EventCall // they are switched on and off with it
	}
	for tool := Tool(ToolCount - 1); tool >= 0; tool-- {
		callback := all[tool].callbacks[event.bit()]
		if callback.IsNull() || (all[tool].events|tool.LocalEvents(r))&key == 0 || tool.disabledAt(r, offset)&key != 0 {
			continue
		}
		args := t.PushValues(2 + len(details))
		args[0], args[1] = r.Code.Value(), object.Int(offset)
		if copy(args[2:], details); event == EventLine {
			args[1] = object.Int(int(r.LineAt(offset)))
		}
		result, err := callHook(t, callback, args...)
		t.PopValues(args)
		switch {
		case err != nil:
			return err
		case result != Disable:
		case event&LocalEvents == 0:
			tool.Register(t, event, null)
			return object.ValueError.Errorf("Cannot disable %s events. Callback removed.", EventNames[event.bit()])
		case event&branchEvents != 0 && all[tool].bothWays:
			tool.disable(t, r, offset, branchEvents)
		default:
			tool.disable(t, r, offset, event)
		}
	}
	return nil
}

func (tool Tool) disabledAt(r *regcode.Routine, offset int) Events {
	if r.Monitoring == nil || r.Monitoring.Disabled[tool] == nil {
		return 0
	}
	return Events(r.Monitoring.Disabled[tool][offset/2])
}

func (tool Tool) disable(t *thread, r *regcode.Routine, offset int, events Events) {
	if r.Monitoring == nil || r.Monitoring.Disabled[tool] == nil {
		t.Pause(func() { monitoringOf(r).Disabled[tool] = make([]uint16, len(r.Code.Instructions)/2+1) })
	}
	if disabled := r.Monitoring.Disabled[tool]; disabled != nil {
		disabled[offset/2] |= uint16(events)
	}
}
