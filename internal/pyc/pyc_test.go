package pyc

import "testing"

func TestSourceHashMatchesCPython(t *testing.T) {
	for source, want := range map[string]uint64{
		``:                      0xab1c6136f26ab327,
		`hi`:                    0x7e9b24af0547d9fb,
		`12345678`:              0x38a133ccc26bf368,
		`print("hello, world")`: 0xf5f5d524dd87e863,
	} {
		if got := SourceHash(42, []byte(source)); got != want {
			t.Errorf("hash of %q is %#x, want %#x", source, got, want)
		}
	}
}

func TestHeaderRoundTrip(t *testing.T) {
	for _, want := range []Header{{Source: Timestamp(1<<33+5, 9)}, {HashBased: true, Source: 1}, {true, true, 2}} {
		data := Encode(want, []byte("code"), 0)
		if got, ok := ParseHeader(data); !ok || got != want {
			t.Errorf("read %+v, %v; want %+v", got, ok, want)
		}
		if _, ok := ParseHeader(data[:HeaderSize-1]); ok {
			t.Error("accepted a truncated header")
		}
	}
}

func TestStamp(t *testing.T) {
	data := Encode(Header{}, []byte("code"), 0)
	if FromOtherBuild(data, 0) || FromOtherBuild(data[:len(data)-stampSize], 0) || FromOtherBuild(nil, 0) {
		t.Error("rejected our own or an unstamped file")
	}
	data[len(data)-1]++
	if !FromOtherBuild(data, 0) {
		t.Error("accepted another build's file")
	}
}

func TestCachePath(t *testing.T) {
	for want, got := range map[string]string{
		"/a/__pycache__/m.krait-314.pyc": CachePath("/a/m.py", "", 0),
		"/p/a/m.krait-314.opt-2.pyc":     CachePath("/a/m.py", "/p/", 2),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
