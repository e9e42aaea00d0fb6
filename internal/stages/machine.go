package stages

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/krait/krait/internal/asm/amd64"
	"github.com/krait/krait/internal/jit"
	"github.com/krait/krait/internal/jit/codegen"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// eachSketch makes a section of each way into machine code that the run could have used.
func (p *Program) eachSketch(list func(jit.Sketch) []Row) (sections []Section, err error) {
	top, err := p.Code()
	if err != nil {
		return nil, err
	}
	for _, code := range withNested(top, nil) {
		for _, sketch := range p.preview.Sketches(p.t, code, p.JITWithout) {
			sections = append(sections, Section{sketch.Title, sketch.Line, list(sketch)})
		}
	}
	return sections, nil
}

func (p *Program) ssa() ([]Section, error) {
	return p.eachSketch(func(sketch jit.Sketch) (rows []Row) {
		names := newAddressNames(sketch)
		for _, b := range sketch.Blocks {
			label, remark, _ := strings.Cut(b.Heading(), ":")
			rows = append(rows, Row{Label: label, Note: strings.TrimSpace(remark)})
			for _, v := range b.Instructions() {
				words := strings.Fields(v.Statement())
				for i, word := range words {
					if digits, ok := strings.CutPrefix(word, "@"); ok {
						address, _ := strconv.ParseUint(digits, 16, 64)
						words[i] = names.of(address)
					}
				}
				row := Row{Line: int(v.Line), Op: words[0], Text: strings.Join(words[1:], " ")}
				if v.Type != ssa.Void {
					row.Label, row.Op, row.Text = words[0]+" =", words[2], strings.Join(words[3:], " ")
				}
				if v.State != nil {
					row.Note = fmt.Sprint("can exit: ", v.State.Point)
				}
				rows = append(rows, row)
			}
		}
		return rows
	})
}

func (p *Program) assembly() ([]Section, error) {
	return p.eachSketch(func(sketch jit.Sketch) (rows []Row) {
		listing, names := codegen.List(sketch.Func, new(amd64.Assembler)), newAddressNames(sketch)
		for i, mark := range listing.Marks[:len(listing.Marks)-1] {
			row := Row{Note: mark.Part}
			if mark.Value != nil {
				row.Line, row.Note = int(mark.Value.Line), mark.Value.Op.String()
			}
			for at := mark.Offset; at < listing.Marks[i+1].Offset; row.Note = "" {
				in, err := x86asm.Decode(listing.Code[at:], 64)
				if err != nil {
					return append(rows, Row{Note: err.Error()})
				}
				row.Label = fmt.Sprintf("%x", at)
				at += in.Len
				row.Op, row.Text = spellMachine(in, at, listing, names)
				rows = append(rows, row)
			}
		}
		return rows
	})
}

// spellMachine writes an instruction in Intel's syntax, with names in place of addresses.
func spellMachine(in x86asm.Inst, end int, listing codegen.Listing, names addressNames) (op, operands string) {
	op, operands, _ = strings.Cut(x86asm.IntelSyntax(in, 0, nil), " ")
	for _, arg := range in.Args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			return op, cmp.Or(listing.Stubs[end+int(arg)], fmt.Sprintf("%x", end+int(arg)))
		case x86asm.Imm:
			if isAddress(uint64(arg)) || names.known[uint64(arg)] != "" {
				operands = operands[:strings.LastIndex(operands, " ")+1] + names.of(uint64(arg))
			}
		}
	}
	return op, operands
}

// isAddress tells a pointer into Go's heap, on a 64-bit system, from a tagged number or a small constant.
func isAddress(word uint64) bool {
	return word>>32 != 0 && word>>48 == 0 && word&(object.WordSize-1) == 0
}

// addressNames gives addresses, which differ from run to run, names that do not.
type addressNames struct{ known, numbered map[uint64]string }

func newAddressNames(sketch jit.Sketch) addressNames {
	names := addressNames{map[uint64]string{}, map[uint64]string{}}
	for _, v := range sketch.Objects {
		names.known[v.Bits()] = "<" + objectName(v) + ">"
	}
	for _, shape := range sketch.Shapes {
		names.known[jit.AddressOf(shape)] = "<shape of " + shape.Type.ShortName() + ">"
	}
	return names
}

func (names addressNames) of(address uint64) string {
	if name := names.known[address]; name != "" {
		return name
	}
	if names.numbered[address] == "" {
		names.numbered[address] = fmt.Sprint("@", len(names.numbered)+1)
	}
	return names.numbered[address]
}

// objectName runs no Python code, as a repr might.
func objectName(v object.Value) string {
	switch {
	case v.IsNone():
		return "None"
	case v.IsTrue():
		return "True"
	case v.IsFalse():
		return "False"
	case v.Is(object.StrType):
		return shorten(strconv.Quote(object.Cast[object.Str](v).Text()))
	case v.Is(object.FunctionType):
		return object.Cast[object.Function](v).QualName().Text()
	case v.Kind() == object.KindType:
		return "class " + object.Cast[object.Type](v).ShortName()
	}
	return v.TypeName()
}
