package stages

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/krait/krait/internal/compile/schema"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/codetype"
)

var tokenNames = [...]string{
	syntax.EndMarker: "ENDMARKER", syntax.Identifier: "NAME", syntax.Number: "NUMBER", syntax.String: "STRING",
	syntax.Newline: "NEWLINE", syntax.Indent: "INDENT", syntax.Dedent: "DEDENT", syntax.Op: "OP",
	syntax.FStringStart: "FSTRING_START", syntax.FStringMiddle: "FSTRING_MIDDLE", syntax.FStringEnd: "FSTRING_END",
	syntax.TStringStart: "TSTRING_START", syntax.TStringMiddle: "TSTRING_MIDDLE", syntax.TStringEnd: "TSTRING_END",
	syntax.Comment: "COMMENT", syntax.NL: "NL",
}

func (p *Program) tokens() ([]Section, error) {
	unread := p.source
	tokenizer := syntax.NewTokenizer(func() (line string, _ error) {
		first, rest, _ := strings.Cut(unread, "\n")
		line, unread = unread[:min(len(first)+1, len(unread))], rest
		return line, nil
	}, true)
	var rows []Row
	for {
		token, err := tokenizer.Next()
		if err != nil {
			return nil, p.job(true).SourceError(err)
		}
		if token.Kind.IsOperator() {
			token.Kind = syntax.Op
		}
		row := Row{Line: int(token.Line), Label: fmt.Sprintf("%d:%d", token.Line, token.Col), Op: tokenNames[token.Kind]}
		if token.Start < token.End {
			row.Text = shorten(text.Quote(tokenizer.Source()[token.Start:token.End]))
		}
		if rows = append(rows, row); token.Kind == syntax.EndMarker {
			return []Section{{Title: "tokens", Rows: rows}}, nil
		}
	}
}

func (p *Program) tree() ([]Section, error) {
	tree, err := p.job(true).ParseText(p.source)
	if err != nil {
		return nil, err
	}
	return []Section{{Title: "ast", Rows: p.appendNode(nil, reflect.ValueOf(tree), Row{})}}, nil
}

// appendNode completes the row for a node, which has its plain fields, and follows it with its children.
func (p *Program) appendNode(rows []Row, node reflect.Value, row Row) []Row {
	class, at := schema.ClassOf(node), len(rows)
	if row.Op = class.Name; class.HasSpan {
		row.Line = int(schema.SpanOf(node).Line)
	}
	rows = append(rows, row)
	var plain []string
	for _, field := range class.Fields {
		items := []reflect.Value{field.Of(node)}
		if list := items[0]; field.List {
			items = nil
			for i := range list.Len() {
				items = append(items, list.Index(i))
			}
		}
		for _, item := range items {
			switch {
			case field.Optional && item.IsZero():
			case field.Class == nil:
				plain = append(plain, field.Name+"="+p.plainField(item))
			case schema.ClassOf(schema.Concrete(item)).IsSingleton():
				plain = append(plain, field.Name+"="+schema.ClassOf(item).Name)
			default:
				rows = p.appendNode(rows, schema.Concrete(item), Row{Line: row.Line, Depth: row.Depth + 1, Note: field.Name})
			}
		}
	}
	rows[at].Text = strings.Join(plain, " ")
	return rows
}

func (p *Program) plainField(item reflect.Value) string {
	if item.Kind() != reflect.Interface && item.Kind() != reflect.String {
		return fmt.Sprint(item.Interface())
	}
	v, err := codetype.Constant(p.t, item.Interface())
	if err != nil {
		return "?"
	}
	return p.literal(v)
}
