package schema

import (
	"testing"

	ast "github.com/krait/krait/internal/syntax"
)

func TestEveryClassIsFoundFromItsNode(t *testing.T) {
	for _, class := range Classes() {
		if len(class.Alternatives) == 0 && ClassOf(class.New()) != class {
			t.Errorf("%s is taken for %s", class.Name, ClassOf(class.New()).Name)
		}
	}
}

func TestValidate(t *testing.T) {
	tree, err := ast.Parse("for a, *b in c:\n match a:\n  case [-1+2j, *d] | {None: d}: del b[0]", ast.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := Validate(tree); err != nil {
		t.Fatal(err)
	}
	Rewrite(tree, func(node any) any {
		if name, ok := node.(*ast.Name); ok {
			return &ast.Name{ID: name.ID}
		}
		return node
	})
	if err := Validate(tree); err == nil || err.Error() != "expression must have Store context but has Load instead" {
		t.Errorf("got %v", err)
	}
}
