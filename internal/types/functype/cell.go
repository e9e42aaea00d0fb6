package functype

import (
	"fmt"

	"github.com/krait/krait/internal/object"
)

//py:slot cell.__new__(contents=?, /)
func newCell(_ *object.Type, contents object.Value) *object.Cell { return object.NewCell(contents) }

//py:getter cell.cell_contents
func contents(cell *object.Cell) (object.Value, error) {
	if v := cell.Contents; !v.IsNull() {
		return v, nil
	}
	return object.Null, object.ValueError.Errorf("Cell is empty")
}

//py:setter cell.cell_contents deletable
func setContents(cell *object.Cell, v object.Value) { cell.Contents = v }

//py:slot cell.__repr__
func cellRepr(cell *object.Cell) string {
	if v := cell.Contents; !v.IsNull() {
		return fmt.Sprintf("<cell at %#x: %s object at %#x>", cell.Value().Bits(), v.TypeName(), v.Bits())
	}
	return fmt.Sprintf("<cell at %#x: empty>", cell.Value().Bits())
}

//py:slot cell.Compare
func compareCells(t *object.Thread, cell *object.Cell, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(object.CellType) {
		return object.NotImplemented, nil
	}
	a, b := cell.Contents, object.Cast[object.Cell](other).Contents
	if a.IsNull() || b.IsNull() { // an empty cell comes first
		a, b = object.Bool(!a.IsNull()), object.Bool(!b.IsNull())
	}
	return t.Compare(op, a, b)
}
