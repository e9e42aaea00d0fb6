package bytecode

// Arguments of BinaryOp. Adding BinaryInPlace to an operator gives its augmented form.
const (
	BinaryAdd = iota
	BinaryAnd
	BinaryFloorDivide
	BinaryLShift
	BinaryMatMultiply
	BinaryMultiply
	BinaryRemainder
	BinaryOr
	BinaryPower
	BinaryRShift
	BinarySubtract
	BinaryTrueDivide
	BinaryXor
	BinaryInPlace
	BinarySubscript = 2 * BinaryInPlace
)

// Comparisons, which CompareOp holds in arg>>CompareShift.
const (
	CompareLT = iota
	CompareLE
	CompareEQ
	CompareNE
	CompareGT
	CompareGE

	CompareShift  = 5
	CompareToBool = 16 // the bit of the argument that converts the result to bool
)

// CompareArg is CompareOp's argument. Its low four bits say which outcomes (unordered, less,
// greater, equal) make the comparison true.
func CompareArg(comparison int) int {
	return comparison<<CompareShift | int([...]byte{2, 10, 8, 7, 4, 12}[comparison])
}

// Arguments of CallIntrinsic1.
const (
	IntrinsicPrint = iota + 1
	IntrinsicImportStar
	IntrinsicStopIterationError
	IntrinsicAsyncGenWrap
	IntrinsicUnaryPositive
	IntrinsicListToTuple
	IntrinsicTypeVar
	IntrinsicParamSpec
	IntrinsicTypeVarTuple
	IntrinsicSubscriptGeneric
	IntrinsicTypeAlias
)

// Arguments of CallIntrinsic2.
const (
	IntrinsicPrepReraiseStar = iota + 1
	IntrinsicTypeVarWithBound
	IntrinsicTypeVarWithConstraints
	IntrinsicSetFunctionTypeParams
	IntrinsicSetTypeParamDefault
)

// Arguments of SetFunctionAttribute.
const (
	FunctionDefaults = 1 << iota
	FunctionKwDefaults
	FunctionAnnotations
	FunctionClosure
	FunctionAnnotate
)

// Arguments of LoadSpecial.
const (
	SpecialEnter = iota
	SpecialExit
	SpecialAEnter
	SpecialAExit
)

// Arguments of LoadCommonConstant.
const (
	CommonAssertionError = iota
	CommonNotImplementedError
	CommonTuple
	CommonAll
	CommonAny
)

// Arguments of ConvertValue; BuildInterpolation holds one, or zero, in arg>>2.
const (
	ConvertStr = iota + 1
	ConvertRepr
	ConvertASCII
)

// Arguments of GetAwaitable, which choose its error message.
const (
	AwaitExpression = iota
	AwaitAEnter
	AwaitAExit
)

// Arguments of Resume.
const (
	ResumeAtStart = iota
	ResumeAfterYield
	ResumeAfterYieldFrom
	ResumeAfterAwait

	ResumeWhereMask = 3
	ResumeOutermost = 4 // the yield is outside every try and with, so closing need not resume it
)
