package scope

import "slices"

// classify gives a binding to each symbol of s and of the scopes inside it.
func (s *Scope) classify() {
	for i, name := range s.Names.List {
		s.Symbols[i].Binding = s.bindingFor(name, s.Symbols[i].Flags)
	}
	for _, child := range s.Children {
		child.classify()
	}
}

func (s *Scope) bindingFor(name string, flags Flags) Binding {
	switch {
	case flags&DeclaredGlobal != 0:
		if flags&DeclaredNonlocal != 0 {
			s.failAtDirective(name, "name '%s' is nonlocal and global")
		}
		return GlobalExplicit
	case flags&DeclaredNonlocal != 0:
		if s.Kind == Module {
			Fail(s.directiveFor(name), "nonlocal declaration not allowed at module level")
		}
		if owner := s.owner(name); owner == nil {
			s.failAtDirective(name, "no binding for nonlocal '%s' found")
		} else if owner.FlagsOf(name)&TypeParameter != 0 {
			s.failAtDirective(name, "nonlocal binding not allowed for type parameter '%s'")
		}
		return Free
	case flags&Bound != 0:
		return Local
	}
	if s.SeesClass && name != ClassDict && name != ConditionalAnnotations {
		// A name that the class binds is looked up there and then in the globals, as in its body.
		class := s.Parent
		for class.Kind != Class {
			class = class.Parent
		}
		if flags := class.FlagsOf(name); flags&DeclaredGlobal != 0 {
			return GlobalExplicit
		} else if flags&Bound != 0 && flags&DeclaredNonlocal == 0 {
			return GlobalImplicit
		}
	}
	if s.owner(name) != nil {
		return Free
	}
	return GlobalImplicit
}

func isClassCell(name string) bool {
	return name == ClassCell || name == ClassDict || name == ConditionalAnnotations
}

// owner is the enclosing scope whose variable a name refers to, or nil for a global.
func (s *Scope) owner(name string) *Scope {
	for s = s.Parent; s != nil && s.Kind != Module; s = s.Parent {
		if s.Kind == Class {
			if isClassCell(name) {
				return s
			}
			continue
		}
		if flags := s.FlagsOf(name); flags&DeclaredGlobal != 0 {
			return nil
		} else if flags&Bound != 0 && flags&DeclaredNonlocal == 0 {
			return s
		}
	}
	return nil
}

// link inlines comprehensions, turns captured locals into cells, and passes free variables
// through the scopes between their owner and their user.
func (s *Scope) link() {
	var children []*Scope
	for i, child := range s.Children {
		child.link()
		child.Inlined = child.comprehension != "" && !child.Generator && !s.SeesClass
		if child.Inlined {
			s.merge(child)
			if children == nil {
				children = slices.Clone(s.Children[:i:i])
			}
			children = append(children, child.Children...)
			continue
		}
		if children != nil {
			children = append(children, child)
		}
		for j, name := range child.Names.List {
			if child.Symbols[j].IsCaptured() {
				s.provide(name, true)
			}
		}
	}
	if children != nil {
		s.Children = children
	}
}

// IsCaptured reports whether the scope's closure holds the variable.
func (symbol Symbol) IsCaptured() bool {
	return symbol.Binding == Free || symbol.Flags&FreeInClass != 0
}

// provide makes a variable of s, or of a scope around it, available to a scope inside it. That
// takes a cell if a closure is to capture it, and not if only an inlined comprehension uses it.
func (s *Scope) provide(name string, captured bool) {
	if s.Kind == Class && isClassCell(name) {
		if captured {
			s.ClassCells.Add(name)
		}
		return
	}
	symbol := s.intern(name)
	symbol.captured = symbol.captured || captured
	switch {
	case symbol.Flags == 0 || symbol.merged:
		symbol.Binding = Free
	case s.Kind == Class || s.SeesClass && symbol.Flags&Bound == 0:
		symbol.Flags |= FreeInClass
	case symbol.Binding == Local && captured:
		symbol.Binding = Cell
	}
}

// merge adds the symbols of an inlined comprehension to s.
func (s *Scope) merge(inner *Scope) {
	for i, name := range inner.Names.List {
		symbol := inner.Symbols[i]
		if symbol.Flags&Parameter != 0 {
			continue
		}
		if s.Lookup(name) == nil && (s.Kind != Class || !isClassCell(name)) {
			*s.intern(name) = Symbol{Flags: symbol.Flags, Binding: symbol.Binding, merged: true}
		}
		if symbol.Binding == Free {
			s.provide(name, symbol.captured)
		}
		if symbol.Binding == Cell || symbol.Flags&InlinedCell != 0 {
			// The comprehension borrows the slot of the variable that it shadows, and a slot
			// that can hold a cell starts with one.
			own := s.intern(name)
			if own.Flags |= InlinedCell; own.Binding == Local && s.IsFunctionLike() {
				own.Binding = Cell
			}
		}
	}
}

// Resolve gives the binding of a mangled name, looking outwards through inlined comprehensions.
// It also reports whether the variable belongs to one of them.
func (s *Scope) Resolve(name string) (binding Binding, inComprehension bool) {
	start := s
	for ; s.Inlined; s = s.Parent {
		if symbol := s.Lookup(name); symbol != nil && !symbol.merged && symbol.Binding != Free {
			return symbol.Binding, symbol.IsComprehensionVariable()
		}
	}
	switch {
	case s == start || s.Kind != Class:
		return s.BindingOf(name), false
	case isClassCell(name): // only a function sees the implicit cells of a class
		return GlobalImplicit, false
	}
	return Free, false // a comprehension does not see the variables of a class
}

// IsComprehensionVariable reports, of a symbol in a comprehension, whether its clauses bind it.
func (symbol Symbol) IsComprehensionVariable() bool {
	return !symbol.merged && symbol.Flags&IterationTarget != 0
}
