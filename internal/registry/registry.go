// Package registry links in every built-in type and native module. Each one
// registers itself with package object as it initialises.
package registry

import (
	_ "github.com/krait/krait/internal/modules/ast"
	_ "github.com/krait/krait/internal/modules/bisect"
	_ "github.com/krait/krait/internal/modules/codecs"
	_ "github.com/krait/krait/internal/modules/collections"
	_ "github.com/krait/krait/internal/modules/gc"
	_ "github.com/krait/krait/internal/modules/heapq"
	_ "github.com/krait/krait/internal/modules/itertools"
	_ "github.com/krait/krait/internal/modules/marshal"
	_ "github.com/krait/krait/internal/modules/opcode"
	_ "github.com/krait/krait/internal/modules/sre"
	_ "github.com/krait/krait/internal/modules/symtable"
	_ "github.com/krait/krait/internal/modules/tokenize"
	_ "github.com/krait/krait/internal/modules/weakref"
	_ "github.com/krait/krait/internal/types/codetype"
	_ "github.com/krait/krait/internal/types/dicttype"
	_ "github.com/krait/krait/internal/types/frametype"
	_ "github.com/krait/krait/internal/types/functype"
	_ "github.com/krait/krait/internal/types/generics"
	_ "github.com/krait/krait/internal/types/gentype"
	_ "github.com/krait/krait/internal/types/listtype"
	_ "github.com/krait/krait/internal/types/namespacetype"
	_ "github.com/krait/krait/internal/types/rangetype"
	_ "github.com/krait/krait/internal/types/settype"
	_ "github.com/krait/krait/internal/types/slicetype"
	_ "github.com/krait/krait/internal/types/templatetype"
	_ "github.com/krait/krait/internal/types/tupletype"
)
