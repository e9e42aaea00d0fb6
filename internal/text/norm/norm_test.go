package norm

import "testing"

func TestForms(t *testing.T) {
	for s, want := range map[string][4]string{
		"\u212b":       {"A\u030a", "A\u030a", "Å", "Å"},
		"\u1e9b\u0323": {"\u017f\u0323\u0307", "s\u0323\u0307", "\u1e9b\u0323", "\u1e69"},
		"ﬁ한":           {"ﬁ\u1112\u1161\u11ab", "fi\u1112\u1161\u11ab", "ﬁ한", "fi한"},
		"\u0958":       {"\u0915\u093c", "\u0915\u093c", "\u0915\u093c", "\u0915\u093c"},
		"\xed\xa0\x80": {"\xed\xa0\x80", "\xed\xa0\x80", "\xed\xa0\x80", "\xed\xa0\x80"},
	} {
		for form := range NFKC + 1 {
			if got := Normalize(form, s); got != want[form] {
				t.Errorf("form %d of %+q is %+q, want %+q", form, s, got, want[form])
			}
		}
	}
}
