package sre

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// A template is a replacement that the re module has parsed: literals with a group between each two.
type template struct {
	object.Object
	literals []object.Value
	groups   []int
}

var templateType = object.Define[template]("_sre.SRE_Template", nil, 0)

//py:function _sre.template(pattern, template, /)
func newTemplate(_ object.Value, list *object.List) (*template, error) {
	result, items := object.New[template](templateType), list.Items()
	for i, item := range items {
		if i%2 == 0 {
			result.literals = append(result.literals, item)
		} else if group, ok := item.AsInt(); ok && group >= 0 {
			result.groups = append(result.groups, group)
		} else if !item.IsInt() {
			return nil, object.TypeError.Errorf("an integer is required")
		}
	}
	if len(items)%2 == 0 || len(result.groups) != len(items)/2 {
		return nil, object.TypeError.Errorf("invalid template")
	}
	return result, nil
}

// A cachedTemplate spares a loop of substitutions the call into the re module.
type cachedTemplate struct {
	source   object.Value
	template *template
}

func (p *pattern) parseTemplate(t *object.Thread, source object.Value) (*template, error) {
	if cached := p.lastTemplate.Load(); cached != nil && cached.source == source {
		return cached.template, nil
	}
	// The parser's cache needs a plain, hashable string.
	var s subject
	if s.open(t, source) == nil {
		source = s.slice(0, len(s.text))
		s.close(t)
	}
	parsed, err := t.CallImported("re", "_compile_template", p.Value(), source)
	if err != nil {
		return nil, err
	}
	result, ok := object.As[template](parsed, templateType)
	if !ok {
		return nil, object.RuntimeError.Errorf("the result of compiling a replacement string is %s", parsed.TypeName())
	}
	p.lastTemplate.Store(&cachedTemplate{source, result})
	return result, nil
}

// A builder joins pieces into a string of the same kind as a subject.
type builder struct {
	t      *object.Thread
	like   *subject
	output []byte
	pieces int
	err    error
}

func (b *builder) addText(text string) {
	if b.err != nil || text == "" {
		return
	}
	if size := len(b.output) + len(text); size > cap(b.output) {
		if b.err = b.t.Reserve(2 * size); b.err != nil {
			return
		}
		b.output = append(make([]byte, 0, 2*size), b.output...)
	}
	b.output = append(b.output, text...)
	b.pieces++
}

func (b *builder) add(v object.Value) {
	if s, ok := v.AsStr(); ok && b.like.str != nil {
		b.addText(s.Text())
		return
	}
	var piece subject
	if piece.open(b.t, v) == nil && (piece.str == nil) == (b.like.str == nil) {
		b.addText(piece.text)
	} else if b.err == nil {
		expected := "str instance"
		if b.like.str == nil {
			expected = "a bytes-like object"
		}
		b.err = object.TypeError.Errorf("sequence item %d: expected %s, %s found", b.pieces, expected, v.TypeName())
	}
	piece.close(b.t)
}

func (b *builder) expand(tpl *template, groups int, bounds func(group int) (start, end int)) {
	b.add(tpl.literals[0])
	for i, group := range tpl.groups {
		if group > groups {
			b.err = object.IndexError.Errorf("no such group")
			return
		}
		if start, end := bounds(group); start >= 0 && end <= len(b.like.text) {
			b.addText(b.like.text[start:end])
		}
		b.add(tpl.literals[i+1])
	}
}

// expand returns the template with its escapes and references to groups replaced, as sub would.
//
//py:method Match.expand(template)
func (m *match) expand(t *object.Thread, source object.Value) (object.Value, error) {
	tpl, err := m.pattern.parseTemplate(t, source)
	if err != nil {
		return object.Null, err
	}
	if len(tpl.groups) == 0 {
		return tpl.literals[0], nil
	}
	var s subject
	if err := s.open(t, m.subject); err != nil {
		return object.Null, err
	}
	defer s.close(t)
	b := builder{t: t, like: &s}
	b.expand(tpl, m.pattern.groups, func(group int) (int, int) { return m.bounds(group).start, m.bounds(group).end })
	return s.result(b.output), b.err
}

func isLiteral(t *object.Thread, replacement object.Value) bool {
	var s subject
	literal := s.open(t, replacement) == nil && strings.IndexByte(s.text, '\\') < 0
	s.close(t)
	return literal
}

func (p *pattern) substitute(t *object.Thread, replacement, v object.Value, limit int) (_ object.Value, count int, err error) {
	var tpl *template
	callable := replacement.IsCallable()
	if !callable && !isLiteral(t, replacement) {
		if tpl, err = p.parseTemplate(t, replacement); err != nil {
			return object.Null, 0, err
		}
	}
	var s search
	if err := s.begin(t, p, v, 0, object.MaxSmallInt); err != nil {
		return object.Null, 0, err
	}
	defer s.finish(t)
	b := builder{t: t, like: &s.subject, output: s.takeEngine(t).output[:0]}
	for ; b.err == nil && (limit == 0 || count < limit); count++ {
		start := s.offset
		var found bool
		if found, b.err = s.findNext(t); !found {
			break
		}
		b.addText(s.text[start:s.engine.Start])
		switch {
		case tpl != nil:
			b.expand(tpl, p.groups, s.engine.Group)
		case !callable:
			b.add(replacement)
		case b.err == nil:
			var piece object.Value
			if piece, b.err = t.Call(replacement, s.newMatch().Value()); b.err == nil && !piece.IsNone() {
				b.add(piece)
			}
		}
	}
	if count == 0 {
		return s.slice(0, s.end), 0, b.err
	}
	b.addText(s.text[s.offset:])
	s.engine.output = b.output
	return s.result(b.output), count, b.err
}

// sub returns the string with each match replaced by repl: a template, or a function of the match.
//
//py:method Pattern.sub(repl, string, count=0)
func (p *pattern) sub(t *object.Thread, replacement, v object.Value, limit int) (object.Value, error) {
	result, _, err := p.substitute(t, replacement, v, limit)
	return result, err
}

// subCounting returns what sub does, together with the number of replacements.
//
//py:method Pattern.subn(repl, string, count=0)
func (p *pattern) subCounting(t *object.Thread, replacement, v object.Value, limit int) (*object.Tuple, error) {
	result, count, err := p.substitute(t, replacement, v, limit)
	return object.NewPair(result, object.Int(count)), err
}
