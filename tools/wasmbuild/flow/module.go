// Package flow gives the functions of a WebAssembly module that Go compiled ordinary control flow.
//
// Go must be able to re-enter a function after any call, since it switches goroutines by
// unwinding the engine's stack. So it compiles a function as one loop around a table of its
// blocks, and every jump stores a block's number and goes round that loop. An engine can
// neither predict those jumps nor keep values in registers across them.
//
// Rewrite recovers each function's graph, inlines small callees, makes tables of the comparisons
// that stand for a switch, and lays the graph out with direct branches and real loops. The block
// numbers and the frames on Go's stack stay as they were, so Go's runtime sees no difference.
// It also keeps recursion within the engine's stack. A function that does not have the expected form is left alone.
package flow

import (
	"errors"
	"fmt"
	"strings"
)

const (
	header = "\x00asm\x01\x00\x00\x00"

	customSection = 0
	globalSection = 6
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
// It inlines more into the functions whose names isHot accepts.
func Rewrite(module []byte, keepNames bool, isHot func(name string) bool) (result []byte, err error) {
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
	var limit int64
	result = []byte(header)
	for _, s := range sections {
		switch s.id {
		case globalSection: // which comes before the code
			s.data, limit = addLimit(s.data)
		case codeSection:
			if s.data, err = rewriteCode(s.data, names(sections), limit, isHot); err != nil {
				return nil, err
			}
		case dataSection:
			s.data = joinSegments(s.data)
		}
		if s.id != customSection || keepNames {
			result = appendVector(append(result, s.id), s.data)
		}
	}
	return result, nil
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
