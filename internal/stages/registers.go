package stages

import (
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// registers notes beside each instruction the form that runs it, and after a run what it has cached and seen.
func (p *Program) registers() ([]Section, error) {
	return p.eachCode(func(code *object.Code) (rows []Row, err error) {
		r, err := vm.Translate(p.t, code)
		if err != nil {
			return nil, err
		}
		sites := p.preview.Sites(code)
		for pc := range r.Instructions {
			in := &r.Instructions[pc]
			notes := []string{vm.DescribeForm(in), vm.DescribeCache(in)}
			if sites != nil {
				notes = append(notes, feedback(&sites[pc]))
			}
			row := Row{Line: max(0, int(r.LineAt(int(r.Offsets[pc])))), Label: strconv.Itoa(pc)}
			row.Op, row.Text = r.Spell(in, p.literal)
			row.Note = strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
			rows = append(rows, row)
		}
		return rows, nil
	})
}

// feedback names the types that each operand has had.
func feedback(site *profile.Site) string {
	var operands []string
	for _, operand := range site.Operands {
		var types []string
		for _, shape := range operand.Shapes {
			if name := shape.Type.ShortName(); !slices.Contains(types, name) {
				types = append(types, name)
			}
		}
		if len(types) > 0 {
			operands = append(operands, strings.Join(types, " or "))
		}
	}
	if len(operands) == 0 {
		return ""
	}
	return "saw " + strings.Join(operands, ", ")
}
