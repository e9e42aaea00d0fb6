package formatspec

import (
	"math"
	"testing"
	"unicode/utf8"
)

func format(dst []byte, value any, text string) ([]byte, error) {
	switch value := value.(type) {
	case string:
		spec, err := Parse(text, "str", ForString)
		return spec.AppendString(dst, value, utf8.RuneCountInString(value)), err
	case int:
		spec, err := Parse(text, "int", ForInt)
		return spec.AppendInt(dst, int64(value)), err
	case float64:
		spec, err := Parse(text, "float", ForFloat)
		return spec.AppendFloat(dst, value), err
	}
	spec, err := Parse(text, "complex", ForComplex)
	return spec.AppendComplex(dst, value.(complex128)), err
}

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		value      any
		spec, want string
	}{
		{"héllo", "é^6.3", "éhéléé"}, {"a", "03", "a00"}, {-255, "#08X", "-0X000FF"}, {1234, "08,", "0,001,234"},
		{1234, "07,", "001,234"}, {0xabcde, "_x", "a_bcde"}, {65, "3c", "  A"}, {5, "*=+5", "+***5"}, {3, ".1f", "3.0"},
		{1234.56789, ",.5_f", "1,234.567_89"}, {0.25, ".0%", "25%"}, {1.0, "5", "  1.0"}, {-0.01, "z.1f", "0.0"},
		{math.Inf(1), "06,", "000inf"}, {1 - 2i, ">8", "  (1-2j)"}, {2i, ".1f", "0.0+2.0j"},
		{"a", "+", "Sign not allowed in string format specifier"}, {"a", ",", "Cannot specify ',' with 's'."},
		{1, ",_", "Cannot specify both ',' and '_'."}, {1.0, "d", "Unknown format code 'd' for object of type 'float'"},
		{1, "dd", "Invalid format specifier 'dd' for object of type 'int'"}, {1.0, ".f", "Format specifier missing precision"},
	} {
		got, err := format(nil, c.value, c.spec)
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != c.want {
			t.Errorf("format(%v, %q) = %q, want %q", c.value, c.spec, got, c.want)
		}
	}
}

func TestUsualCasesDoNotAllocate(t *testing.T) {
	buffer := make([]byte, 0, 64)
	for spec, value := range map[string]any{">12,.2f": 12345.678, "08x": 48879, "<10": "name", "g": 0.1} {
		if n := testing.AllocsPerRun(5, func() { _, _ = format(buffer, value, spec) }); n != 0 {
			t.Errorf("%q allocates %v times", spec, n)
		}
	}
}
