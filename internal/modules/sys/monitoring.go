package sys

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/namespacetype"
)

// Tools can be set up and switched off, but asking for an event raises.
func noEvents() error {
	return object.NotImplementedError.Errorf("Krait does not report sys.monitoring events; use sys.settrace or sys.setprofile")
}

var eventNames = [...]string{
	"PY_START", "PY_RESUME", "PY_RETURN", "PY_YIELD", "CALL", "LINE", "INSTRUCTION", "JUMP", "BRANCH_LEFT", "BRANCH_RIGHT",
	"STOP_ITERATION", "RAISE", "EXCEPTION_HANDLED", "PY_UNWIND", "PY_THROW", "RERAISE", "C_RETURN", "C_RAISE", "BRANCH",
}

const toolCount = 6

type tools struct {
	object.Lock
	names [toolCount]*object.Str
}

var monitoringTools = object.NewState[tools]()

// The names and tool identifiers of PEP 669.
//
//py:module sys.monitoring
func setupMonitoring(t *object.Thread, m *object.Module) error {
	events := object.NewDictWithRoom(len(eventNames) + 1)
	for bit, name := range eventNames {
		events.SetText(t, name, object.Int(1<<bit))
	}
	events.SetText(t, "NO_EVENTS", object.Int(0))
	m.Set(t, "events", namespacetype.New(t, events))
	m.Set(t, "DISABLE", object.ObjectType.Alloc())
	m.Set(t, "MISSING", object.ObjectType.Alloc())
	m.SetInt(t, "DEBUGGER_ID", 0)
	m.SetInt(t, "COVERAGE_ID", 1)
	m.SetInt(t, "PROFILER_ID", 2)
	m.SetInt(t, "OPTIMIZER_ID", 5)
	return nil
}

// A toolID is an argument that identifies a monitoring tool.
type toolID int

func (id *toolID) FromPython(t *object.Thread, v object.Value) error {
	n, err := t.ToInt(v)
	if err == nil && (n < 0 || n >= toolCount) {
		err = object.ValueError.Errorf("invalid tool %d (must be between 0 and %d)", n, toolCount-1)
	}
	*id = toolID(n)
	return err
}

// useTool claims a tool identifier.
//
//py:function sys.monitoring.use_tool_id(tool_id, name, /)
func useTool(t *object.Thread, id toolID, name *object.Str) error {
	state := monitoringTools.Of(t)
	t.Lock(&state.Lock)
	defer t.Unlock()
	if state.names[id] != nil {
		return object.ValueError.Errorf("tool %d is already in use", id)
	}
	state.names[id] = name
	return nil
}

// freeTool gives a tool identifier back.
//
//py:function sys.monitoring.free_tool_id(tool_id, /)
func freeTool(t *object.Thread, id toolID) { monitoringTools.Of(t).names[id] = nil }

// toolName returns the name under which a tool identifier was claimed, or None.
//
//py:function sys.monitoring.get_tool(tool_id, /)
func toolName(t *object.Thread, id toolID) *object.Str { return monitoringTools.Of(t).names[id] }

// toolEvents returns the events that a tool watches, which is none.
//
//py:function sys.monitoring.get_events(tool_id, /)
func toolEvents(_ toolID) int { return 0 }

// setToolEvents accepts only NO_EVENTS.
//
//py:function sys.monitoring.set_events(tool_id, event_set, /)
func setToolEvents(_ toolID, events int) error {
	if events == 0 {
		return nil
	}
	return noEvents()
}
