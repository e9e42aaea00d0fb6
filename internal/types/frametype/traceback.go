package frametype

import "github.com/krait/krait/internal/object"

//py:field traceback.tb_frame Frame
//py:field traceback.tb_lasti Offset

//py:slot traceback.__new__(tb_next, tb_frame, tb_lasti, tb_lineno)
func newTraceback(_ *object.Type, next object.Value, frame *object.FrameObject, offset, line int32) (*object.Traceback, error) {
	tb, ok := object.As[object.Traceback](next, object.TracebackType)
	if !ok && !next.IsNone() {
		return nil, object.TypeError.Errorf("expected traceback object or None, got '%s'", next.TypeName())
	}
	return object.NewTraceback(tb, frame, int(offset), int(line)), nil
}

//py:getter traceback.tb_lineno
func tracebackLine(t *object.Thread, tb *object.Traceback) object.Value {
	return lineValue(inspect(t, tb.Frame, func(*object.Frame) int { return tb.Line() }))
}

//py:getter traceback.tb_next
func next(tb *object.Traceback) *object.Traceback { return tb.Next }

//py:setter traceback.tb_next deletable
func setNext(tb *object.Traceback, v object.Value) error {
	if v.IsNull() {
		return object.TypeError.Errorf("can't delete tb_next attribute")
	}
	next, ok := object.As[object.Traceback](v, object.TracebackType)
	if !ok && !v.IsNone() {
		return object.TypeError.Errorf("expected traceback object, got '%s'", v.TypeName())
	}
	for link := next; link != nil; link = link.Next {
		if link == tb {
			return object.ValueError.Errorf("traceback loop detected")
		}
	}
	tb.Next = next
	return nil
}

// dir lists the attributes of a traceback.
//
//py:method traceback.__dir__()
func dir(*object.Traceback) *object.List {
	return object.NewList(object.StrValue("tb_frame"), object.StrValue("tb_next"), object.StrValue("tb_lasti"), object.StrValue("tb_lineno"))
}
