package vm

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// An operation is the whole meaning of an instruction that does not jump. It
// returns what goes in register A, and stores any other result itself.
type operation func(t *thread, f *frame, in *instruction) (value, error)

var operations [256]operation

// The table is filled here because the operations, through calls, refer to it.
func init() {
	operations = [256]operation{
		regcode.Move: move,

		regcode.CheckBound: checkBound, regcode.DeleteLocal: deleteLocal, regcode.MakeCell: makeCell,
		regcode.CopyFree: copyFree, regcode.LoadCell: loadCell, regcode.StoreCell: storeCell, regcode.DeleteCell: deleteCell,
		regcode.LoadGlobal: loadGlobal, regcode.StoreGlobal: storeGlobal, regcode.DeleteGlobal: deleteGlobal,
		regcode.LoadName: loadName, regcode.StoreName: storeName, regcode.DeleteName: deleteName,
		regcode.LoadNamespace: loadNamespace, regcode.LoadDictOrGlobal: loadName, regcode.LoadDictOrCell: loadDictOrCell,
		regcode.SetupAnnotations: setupAnnotations,

		regcode.LoadAttr: loadAttr, regcode.LoadMethod: loadMethod, regcode.StoreAttr: storeAttr,
		regcode.DeleteAttr: deleteAttr, regcode.LoadSuper: loadSuper, regcode.LoadSpecial: loadSpecial,

		regcode.Negative: negative, regcode.Positive: positive, regcode.Invert: invert, regcode.Not: not,
		regcode.ToBool: toBool, regcode.Compare: compare, regcode.Is: is, regcode.Contains: contains,

		regcode.GetItem: getItem, regcode.SetItem: setItem, regcode.DeleteItem: deleteItem,
		regcode.GetSlice: getSlice, regcode.SetSlice: setSlice,
		regcode.GetIter: getIter, regcode.Abandon: abandon, regcode.Unpack: unpack, regcode.UnpackStar: unpackStar,

		regcode.BuildTuple: buildTuple, regcode.BuildList: buildList, regcode.BuildSet: buildSet, regcode.BuildDict: buildDict,
		regcode.BuildSlice: buildSlice, regcode.BuildString: buildString,
		regcode.BuildInterpolation: buildInterpolation, regcode.BuildTemplate: buildTemplate,
		regcode.ListAppend: listAppend, regcode.ListExtend: listExtend, regcode.SetAdd: setAdd, regcode.SetUpdate: setUpdate,
		regcode.DictAdd: dictAdd, regcode.DictUpdate: dictUpdate, regcode.DictMerge: dictMerge,
		regcode.Format: format, regcode.Convert: convert,

		regcode.Call: toCompletion(beginAnyCall), regcode.CallKw: toCompletion(beginAnyCall),
		regcode.CallSpread: toCompletion(beginSpreadCall), regcode.MakeFunction: makeFunction, regcode.SetFunctionPart: setFunctionPart,

		regcode.GetYieldFromIter: getYieldFromIter, regcode.GetAwaitable: getAwaitable, regcode.GetAsyncIter: getAsyncIter,
		regcode.GetAsyncNext: getAsyncNext, regcode.EndAsyncFor: endAsyncFor, regcode.CleanupThrow: cleanupThrow,

		regcode.Raise: raise, regcode.Reraise: reraise, regcode.PushHandled: pushHandled, regcode.PopHandled: popHandled,
		regcode.MatchException: matchException, regcode.MatchGroup: matchGroup, regcode.ExitWith: exitWith,

		regcode.Length: length, regcode.MatchSequence: matchSequence, regcode.MatchMapping: matchMapping,
		regcode.MatchKeys: matchKeys, regcode.MatchClass: matchClass,

		regcode.ImportName: importName, regcode.ImportFrom: importFrom, regcode.LoadBuiltin: loadBuiltin,
		regcode.Intrinsic1: intrinsic1, regcode.Intrinsic2: intrinsic2,
	}
	for op := regcode.Add; op <= regcode.Xor; op++ {
		operations[op] = binary
	}
}

func move(_ *thread, f *frame, in *instruction) (value, error) { return f.get(in.B), nil }

// wrongOperand is the error for a value that the compiler would never have put there.
func wrongOperand(in *instruction) error {
	return object.SystemError.Errorf("invalid bytecode: %s has an operand of the wrong type", in.Op)
}
