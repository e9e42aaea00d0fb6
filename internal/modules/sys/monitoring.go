package sys

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/namespacetype"
	"github.com/krait/krait/internal/vm"
)

// Tells tools such as debuggers and profilers of the events that they ask for.
//
//py:module sys.monitoring
func setupMonitoring(t *object.Thread, m *object.Module) error {
	events := object.NewDictWithRoom(len(vm.EventNames) + 1)
	for bit, name := range vm.EventNames {
		events.SetText(t, name, object.Int(1<<bit))
	}
	events.SetText(t, "NO_EVENTS", object.Int(0))
	m.Set(t, "events", namespacetype.New(t, events))
	m.Set(t, "DISABLE", vm.Disable)
	m.Set(t, "MISSING", vm.Missing)
	m.SetInt(t, "DEBUGGER_ID", 0)
	m.SetInt(t, "COVERAGE_ID", 1)
	m.SetInt(t, "PROFILER_ID", int(vm.ProfilerTool))
	m.SetInt(t, "OPTIMIZER_ID", 5)
	return nil
}

// A toolID is an argument that identifies a monitoring tool.
type toolID struct{ vm.Tool }

func (id *toolID) FromPython(t *object.Thread, v object.Value) error {
	n, err := t.ToInt(v)
	if err == nil && (n < 0 || n >= vm.ToolCount) {
		err = object.ValueError.Errorf("invalid tool %d (must be between 0 and %d)", n, vm.ToolCount-1)
	}
	id.Tool = vm.Tool(n)
	return err
}

// A codeArgument must be a code object.
type codeArgument struct{ *object.Code }

func (c *codeArgument) FromPython(_ *object.Thread, v object.Value) error {
	if !v.Is(object.CodeType) {
		return object.TypeError.Errorf("code must be a code object")
	}
	c.Code = object.Cast[object.Code](v)
	return nil
}

// useTool claims a tool identifier.
//
//py:function sys.monitoring.use_tool_id(tool_id, name, /)
func useTool(t *object.Thread, id toolID, name object.Value) error {
	text, ok := name.AsStr()
	if !ok {
		return object.ValueError.Errorf("tool name must be a str")
	} else if !id.Use(t, text) {
		return object.ValueError.Errorf("tool %d is already in use", id.Tool)
	}
	return nil
}

// clearTool removes a tool's events and callbacks.
//
//py:function sys.monitoring.clear_tool_id(tool_id, /)
func clearTool(t *object.Thread, id toolID) { id.Clear(t, false) }

// freeTool clears a tool and gives its identifier back.
//
//py:function sys.monitoring.free_tool_id(tool_id, /)
func freeTool(t *object.Thread, id toolID) { id.Clear(t, true) }

// toolName returns the name under which a tool identifier was claimed, or None.
//
//py:function sys.monitoring.get_tool(tool_id, /)
func toolName(t *object.Thread, id toolID) *object.Str { return id.Name(t) }

// registerCallback has func, or nothing for None, called for one of a tool's events. It returns the last such function.
//
//py:function sys.monitoring.register_callback(tool_id, event, func, /)
func registerCallback(t *object.Thread, id toolID, event int, callback hook) (object.Value, error) {
	if event == 0 || event&(event-1) != 0 {
		return object.Null, object.ValueError.Errorf("The callback can only be set for one event at a time")
	} else if event&^int(vm.AllEvents) != 0 {
		return object.Null, object.ValueError.Errorf("invalid event %d", event)
	}
	if err := t.Audit("sys.monitoring.register_callback", callback.OrNone()); err != nil {
		return object.Null, err
	}
	return id.Register(t, vm.Events(event), callback.Value).OrNone(), nil
}

// checkEvents returns a set of events that a tool may watch, without those that EventCall implies.
func checkEvents(t *object.Thread, id toolID, set int, allowed vm.Events, description string) (vm.Events, error) {
	const ofCall = vm.EventNativeReturn | vm.EventNativeRaise
	events := vm.Events(set)
	switch {
	case set&^int(allowed|ofCall) != 0:
		return 0, object.ValueError.Errorf("invalid %s set 0x%x", description, uint32(set))
	case events&ofCall != 0 && ^events&(ofCall|vm.EventCall) != 0:
		return 0, object.ValueError.Errorf("cannot set C_RETURN or C_RAISE events independently")
	case id.Name(t) == nil:
		return 0, object.ValueError.Errorf("tool %d is not in use", id.Tool)
	}
	return events &^ ofCall, nil
}

// toolEvents returns the events that a tool watches in all code.
//
//py:function sys.monitoring.get_events(tool_id, /)
func toolEvents(t *object.Thread, id toolID) int { return int(id.Events(t)) }

// setToolEvents chooses the events that a tool watches in all code.
//
//py:function sys.monitoring.set_events(tool_id, event_set, /)
func setToolEvents(t *object.Thread, id toolID, set int) error {
	events, err := checkEvents(t, id, set, vm.AllEvents, "event")
	if err == nil {
		id.SetEvents(t, events)
	}
	return err
}

// localEvents returns the further events that a tool watches in one code object.
//
//py:function sys.monitoring.get_local_events(tool_id, code, /)
func localEvents(t *object.Thread, id toolID, code codeArgument) (int, error) {
	r, err := vm.Translate(t, code.Code)
	if err != nil {
		return 0, err
	}
	return int(id.LocalEvents(r)), nil
}

// setLocalEvents chooses the further events that a tool watches in one code object.
//
//py:function sys.monitoring.set_local_events(tool_id, code, event_set, /)
func setLocalEvents(t *object.Thread, id toolID, code codeArgument, set int) error {
	events, err := checkEvents(t, id, set, vm.LocalEvents|vm.EventBranch, "local event")
	if err != nil {
		return err
	}
	r, err := vm.Translate(t, code.Code)
	if err == nil {
		id.SetLocalEvents(t, r, events)
	}
	return err
}

// restartEvents brings back the events that callbacks have disabled.
//
//py:function sys.monitoring.restart_events()
func restartEvents(t *object.Thread) { vm.RestartEvents(t) }

// allEvents maps the name of each event that is watched in all code to a bit for each tool that watches it.
//
//py:function sys.monitoring._all_events()
func allEvents(t *object.Thread) *object.Dict {
	watched := object.NewDict()
	for bit, name := range vm.EventNames {
		tools := 0
		for tool := range vm.Tool(vm.ToolCount) {
			tools |= int(tool.Events(t)>>bit&1) << tool
		}
		if tools != 0 {
			watched.SetText(t, name, object.Int(tools))
		}
	}
	return watched
}
