// Package flow gives the functions of a WebAssembly module that Go compiled ordinary control flow.
//
// Go must be able to re-enter a function after any call, since it switches goroutines by
// unwinding the engine's stack. So it compiles a function as one loop around a table of its
// blocks, and every jump stores a block's number and goes round that loop. An engine can
// neither predict those jumps nor keep values in registers across them.
//
// Rewrite recovers each function's graph, makes tables of the comparisons that stand for a
// switch, and lays the graph out with direct branches and real loops. The block numbers, the
// frames and the calls stay as they were, so Go's runtime sees no difference. A function that
// does not have the expected form is left alone.
package flow

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	header = "\x00asm\x01\x00\x00\x00"

	customSection = 0
	codeSection   = 10
	dataSection   = 11

	functionNames = 1 // a part of the custom section "name"
)

type section struct {
	id   byte
	data []byte
}

// Rewrite returns the module with its functions restructured. It needs the
// functions' names, and leaves them and all other custom sections out unless keepNames is set.
func Rewrite(module []byte, keepNames bool) (result []byte, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("malformed module: %v", problem)
		}
	}()
	if !strings.HasPrefix(string(module), header) {
		return nil, errors.New("not a WebAssembly module")
	}
	var sections []section
	for r := reader(module[len(header):]); len(r) > 0; {
		sections = append(sections, section{r.byte(), r.vector()})
	}
	callees, err := findCallees(sections)
	if err != nil {
		return nil, err
	}
	result = []byte(header)
	for _, s := range sections {
		switch s.id {
		case codeSection:
			s.data = rewriteCode(s.data, callees)
		case dataSection:
			s.data = joinSegments(s.data)
		}
		if s.id != customSection || keepNames {
			result = appendVector(append(result, s.id), s.data)
		}
	}
	return result, nil
}

func rewriteCode(code reader, callees callees) []byte {
	count := code.unsigned()
	result := binary.AppendUvarint(nil, count)
	for range count {
		result = appendVector(result, rewriteFunction(code.vector(), callees))
	}
	return result
}

func rewriteFunction(body []byte, callees callees) []byte {
	r := reader(body)
	for range r.unsigned() {
		r.unsigned() // a number of locals,
		r.byte()     // and their type
	}
	locals := body[:len(body)-len(r)]
	f := lift(simplify(decode(r)), callees)
	if f == nil {
		return body
	}
	f.makeTables()
	f.shareNilPanics(callees.sigpanic)
	return encode(slices.Clone(locals), f.layOut())
}

// callees are the functions of Go's runtime whose calls do not simply return.
type callees struct {
	neverReturn map[int64]bool // but unwind the engine's stack
	sigpanic    int64          // one of those, which a check for nil calls
	deferReturn int64          // a recovered panic resumes just before a call of it
}

func findCallees(sections []section) (callees, error) {
	found := callees{neverReturn: map[int64]bool{}, deferReturn: -1}
	for index, name := range names(sections) {
		switch name {
		case "runtime.sigpanic":
			found.neverReturn[index], found.sigpanic = true, index
		case "runtime.morestack", "runtime.morestack_noctxt":
			found.neverReturn[index] = true
		case "runtime.deferreturn":
			found.deferReturn = index
		}
	}
	if found.deferReturn < 0 {
		return found, errors.New("the module does not name the functions of Go's runtime")
	}
	return found, nil
}

func names(sections []section) map[int64]string {
	result := map[int64]string{}
	for _, s := range sections {
		r := reader(s.data)
		if s.id != customSection || string(r.vector()) != "name" {
			continue
		}
		for len(r) > 0 {
			if id, part := r.byte(), reader(r.vector()); id == functionNames {
				for range part.unsigned() {
					index := int64(part.unsigned())
					result[index] = string(part.vector())
				}
			}
		}
	}
	return result
}
