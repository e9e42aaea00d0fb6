package jit

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/krait/krait/internal/jit/lower"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// A Journal records, in words for a user, what an Engine does. A nil one records nothing.
type Journal struct {
	lock    sync.Mutex
	entries []Entry
}

// An Entry is one thing that happened to a way into a function.
type Entry struct {
	Code   *object.Code // of the function
	Way    string
	Action string
	Detail string

	// Where it happened, which is in a callee if that was inlined.
	File string
	Line int

	point *lower.Point // of an exit
}

// StartJournal begins to record what an interpreter's JIT does, before any code is hot. It returns nil if there is no JIT.
func StartJournal(t *object.Thread) *Journal {
	e, ok := vm.Of(t).Tier.(*Engine)
	if !ok {
		return nil
	}
	e.journal = &Journal{}
	return e.journal
}

// Entries lists what has happened, in order. All the exits from one place are a single entry.
func (j *Journal) Entries() []Entry {
	j.lock.Lock()
	defer j.lock.Unlock()
	entries := slices.Clone(j.entries)
	for i, entry := range entries {
		if entry.point != nil && entry.point.Exits > 1 {
			entries[i].Detail += fmt.Sprintf(" (%d times)", entry.point.Exits)
		}
	}
	return entries
}

func (j *Journal) add(w *way, entry Entry) {
	if entry.Code, entry.Way = w.unit.Code, w.String(); entry.Line == 0 {
		entry.File, entry.Line = entry.Code.Filename.Text(), w.line()
	}
	j.lock.Lock()
	defer j.lock.Unlock()
	j.entries = append(j.entries, entry)
}

func (j *Journal) note(w *way, action, detail string) {
	if j != nil {
		j.add(w, Entry{Action: action, Detail: detail})
	}
}

func (j *Journal) noteCompiled(code *compiled) {
	if j == nil {
		return
	}
	detail := fmt.Sprint(code.Size, " bytes")
	for _, r := range code.routines[1:] {
		detail += ", inlining " + r.Code.QualName.Text()
	}
	j.note(code.way, "compiled", detail)
}

// noteExit records the first exit from a point, unless it is in the ordinary course of things.
func (j *Journal) noteExit(w *way, c call) {
	if j == nil || c.point.Exits > 0 {
		return
	}
	if reason := explainExit(w, c); reason != "" {
		j.add(w, Entry{Action: "deoptimised", Detail: reason, File: c.frame.Code().Filename.Text(), Line: c.frame.Line(), point: c.point})
	}
}

func explainExit(w *way, c call) string {
	r := c.point.Routine
	in := &r.Instructions[c.point.PC]
	switch c.point.Reason {
	case lower.Refuted:
		var types []string
		r.Operands(in, func(o regcode.Operand) {
			if o >= 0 && !c.frame.Register(int(o)).IsNull() {
				types = append(types, c.frame.Register(int(o)).TypeName())
			}
		}, func(regcode.Operand) {})
		if len(types) == 0 {
			return fmt.Sprintf("a guess about %v was wrong", in.Op)
		}
		return fmt.Sprintf("a guess about %v was wrong, given %s", in.Op, strings.Join(types, ", "))
	case lower.Hoisted:
		return "a guess that is checked before the loop was wrong"
	case lower.Unseen:
		return fmt.Sprintf("this %v had never run", in.Op)
	case lower.Declined:
		return "the call is too deep, or has other globals"
	case lower.Left:
		if w.mode != lower.Loop || r.Code != w.unit.Code {
			return fmt.Sprintf("this %v is left to the interpreter", in.Op)
		}
	case lower.Calling, lower.Stepping:
		return fmt.Sprintf("this %v raised, asked for its frame or changed a constant", in.Op)
	}
	return ""
}
