package xmlparse

import (
	"maps"
	"slices"
	"strings"
)

const (
	xmlNamespace   = "http://www.w3.org/XML/1998/namespace"
	xmlnsNamespace = "http://www.w3.org/2000/xmlns/"
)

// A binding gives a prefix its URI. The default namespace has the empty prefix, and the empty URI is none.
type binding struct{ prefix, uri string }

// isFreeOfNamespaces reports whether the names of a start tag are sure to stand as they are.
func (p *Parser) isFreeOfNamespaces(tag string) bool {
	return len(p.shadowed) == 0 && p.IsRoot() && strings.IndexByte(tag, ':') < 0 &&
		!slices.ContainsFunc(p.attributes, func(a Attribute) bool { return a.Name == "xmlns" || strings.IndexByte(a.Name, ':') >= 0 })
}

// resolveNames takes the namespace declarations out of the attributes and expands
// the other names. It returns the element's name, and how many specified attributes remain.
func (p *Parser) resolveNames(tag string, specified int) (name string, remaining int) {
	kept := p.attributes[:0]
	for i, a := range p.attributes {
		if prefix, ok := strings.CutPrefix(a.Name, "xmlns:"); ok {
			p.bind(prefix, a.Value)
		} else if a.Name == "xmlns" {
			p.bind("", a.Value)
		} else {
			kept, remaining = append(kept, a), remaining+asInt(i < specified)
		}
	}
	p.attributes = kept
	var expanded []Attribute
	var seen map[string]bool
	for i, a := range kept {
		if prefix, local, ok := strings.Cut(a.Name, ":"); ok {
			// Different prefixes may stand for one namespace.
			identity := p.expandName(prefix, local, false)
			if isRepeated(expanded, identity, &seen) {
				p.fail(DuplicateAttribute, p.start)
			}
			expanded, kept[i].Name = append(expanded, Attribute{Name: identity}), p.expandName(prefix, local, p.Prefixes)
		}
	}
	if prefix, local, ok := strings.Cut(tag, ":"); ok {
		return p.expandName(prefix, local, p.Prefixes), remaining
	}
	return p.expandName("", tag, false), remaining
}

func (p *Parser) expandName(prefix, local string, withPrefix bool) string {
	switch uri := p.namespaces[prefix]; {
	case uri != "" && withPrefix:
		return uri + p.Separator + local + p.Separator + prefix
	case uri != "":
		return uri + p.Separator + local
	case prefix != "":
		p.fail(UnboundPrefix, p.start)
	}
	return local
}

func (p *Parser) bind(prefix, uri string) {
	const uriPunctuation = "-._~%!$&'()*+,;=:/?#[]@"
	switch {
	case prefix != "" && uri == "":
		p.fail(UndeclaringPrefix, p.start)
	case prefix == "xmlns":
		p.fail(ReservedPrefixXMLNS, p.start)
	case prefix == "xml" && uri != xmlNamespace:
		p.fail(ReservedPrefixXML, p.start)
	case prefix != "xml" && uri == xmlNamespace || uri == xmlnsNamespace:
		p.fail(ReservedNamespaceURI, p.start)
	case p.Separator != "" && strings.Contains(uri, p.Separator) && !strings.Contains(uriPunctuation, p.Separator):
		p.fail(Syntax, p.start) // the program could not tell where the URI ends
	}
	p.shadowed = append(p.shadowed, binding{prefix, p.namespaces[prefix]})
	p.namespaces[prefix] = uri
	p.emit(StartNamespaceDecl, orNil(prefix), orNil(uri))
}

func (p *Parser) unbindTo(count int) {
	for len(p.shadowed) > count {
		old := p.shadowed[len(p.shadowed)-1]
		p.shadowed, p.namespaces[old.prefix] = p.shadowed[:len(p.shadowed)-1], old.uri
		p.emit(EndNamespaceDecl, orNil(old.prefix))
	}
}

// entityContext describes, for NewChild, the bindings in scope at a reference to an external entity.
func (p *Parser) entityContext(name string) string {
	var items []string
	for _, prefix := range slices.Sorted(maps.Keys(p.namespaces)) {
		if uri := p.namespaces[prefix]; uri != "" && p.Namespaces {
			items = append(items, prefix+"="+uri)
		}
	}
	return strings.Join(append(items, name), contextSeparator)
}
