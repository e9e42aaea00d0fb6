package ssa

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
)

// String lists the function, an instruction to a line.
func (f *Func) String() string {
	var out strings.Builder
	out.WriteString(f.Name + "\n")
	for _, b := range f.Blocks {
		out.WriteString(b.Heading() + "\n")
		for _, v := range b.Instructions() {
			out.WriteString("    " + v.Statement())
			for s := v.State; s != nil; s = s.Parent {
				fmt.Fprintf(&out, "  {%v: %s}", s.Point, describeAll(s.Values))
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}

// Heading names the block and says how it is reached.
func (b *Block) Heading() string {
	heading := fmt.Sprintf("b%d:%s", b.ID, blockList(" from", b.Preds))
	if b.IsHeader() {
		heading += " (loop)"
	}
	if b.Cold {
		heading += " (cold)"
	}
	return heading
}

// Instructions lists the phis and values that are worth showing.
func (b *Block) Instructions() []*Value {
	return slices.DeleteFunc(slices.Concat(b.Phis, b.Values), func(v *Value) bool { return v.Op == Anchor || v.replacement != nil })
}

func blockList(heading string, blocks []*Block) string {
	if len(blocks) == 0 {
		return ""
	}
	for _, b := range blocks {
		heading += fmt.Sprintf(" b%d", b.ID)
	}
	return heading
}

// String is how v is written as an operand.
func (v *Value) String() string {
	v = v.Current()
	n, isInt := v.smallInt()
	x, isFloat := v.smallFloat()
	switch {
	case v.Op == Host, v.Op == Context:
		return v.Op.String()
	case !v.IsConst():
		return fmt.Sprintf("v%d", v.ID)
	case v.Type == Int:
		return fmt.Sprint(v.Aux)
	case v.Type == Float:
		return fmt.Sprintf("%#g", v.FloatConst())
	case isInt:
		return fmt.Sprintf("<%d>", n)
	case isFloat:
		return fmt.Sprintf("<%#g>", x)
	case v.Aux == 0:
		return "_"
	}
	return fmt.Sprintf("@%x", v.Aux)
}

// Statement is how v is written as an instruction, without its state.
func (v *Value) Statement() string {
	words := []string{v.Op.String()}
	if v.Type != Void {
		words = []string{v.String(), "=", words[0]}
	}
	switch v.Op {
	case Compare, Guard, Branch:
		words = append(words, v.Cond.String())
	case Load, Store, Param:
		words = append(words, fmt.Sprintf("[%d]", v.Aux))
	case CallGo:
		words = append(words, path.Base(runtime.FuncForPC(*(*uintptr)(v.Ref.(*Callee).Func)).Name()))
	}
	for _, arg := range v.Args {
		words = append(words, arg.String())
	}
	if v.Op == Jump || v.Op == Branch {
		words = append(words, blockList("to", v.Block.Succs))
	}
	return strings.Join(words, " ")
}

func describeAll(values []*Value) string {
	words := make([]string, len(values))
	for i, v := range values {
		if v = v.Current(); v.Op.IsDescribed() {
			words[i] = fmt.Sprintf("%v(%s)", v.Op, describeAll(v.Args))
		} else {
			words[i] = v.String()
		}
	}
	return strings.Join(words, " ")
}
