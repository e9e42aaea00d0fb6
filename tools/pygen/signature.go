package main

import "strings"

// A signature is the parameter list of a directive, in Python's syntax.
type signature struct {
	params              []parameter
	posOnly, positional int
	varArgs, varKw      bool
	text                string
}

// A parameter has an empty default if it is required, and "?" if it has none to show.
type parameter struct{ name, defaultValue string }

func parseSignature(text string) signature {
	s := signature{positional: -1}
	var shown []string
	for _, part := range splitOutsideQuotes(text) {
		name, defaultValue, _ := strings.Cut(part, "=")
		switch {
		case part == "/":
			s.posOnly = len(s.params)
		case strings.HasPrefix(part, "**"):
			s.varKw = true
		case strings.HasPrefix(part, "*"):
			s.positional, s.varArgs = len(s.params), part != "*"
		default:
			s.params = append(s.params, parameter{name, defaultValue})
		}
		if defaultValue == "?" {
			part = name + "=<unrepresentable>"
		}
		shown = append(shown, part)
	}
	if s.positional < 0 {
		s.positional = len(s.params)
	}
	s.text = strings.Join(shown, ", ")
	return s
}

func splitOutsideQuotes(text string) (parts []string) {
	start, quote := 0, rune(0)
	for i, c := range text + "," {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == ',':
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		}
	}
	return parts
}

func (s signature) takesKeywords() bool { return s.varKw || s.posOnly < len(s.params) }

// withReceiver returns __text_signature__, in which the receiver is marked with "$".
func (s signature) withReceiver(receiver string) string {
	switch {
	case receiver == "":
		return "(" + s.text + ")"
	case s.text == "":
		return "(" + receiver + ", /)"
	case s.posOnly > 0:
		return "(" + receiver + ", " + s.text + ")"
	}
	return "(" + receiver + ", /, " + strings.TrimPrefix(s.text, "/, ") + ")"
}
