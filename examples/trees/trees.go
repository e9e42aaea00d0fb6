package main

import "github.com/krait/krait/ext"

// A complete binary tree.
var treeType = ext.Define[tree]("trees.Tree", nil, ext.Subclassable)

// A tree keeps its nodes in one slice without pointers, which the collector need not read.
type tree struct {
	ext.Object
	nodes []node // children before their parent
}

// A node holds the positions of its children.
type node struct{ left, right int32 }

const none, maxDepth, nodeSize = -1, 24, 8

// Binary trees, built and walked in Go.
//
//py:module trees
func setUp(t *ext.Thread, m *ext.Module) error {
	m.AddTypes(t, treeType)
	m.SetInt(t, "MAX_DEPTH", maxDepth)
	return nil
}

//py:slot Tree.__new__(depth)
func newTree(t *ext.Thread, cls *ext.Type, depth int) (*tree, error) {
	if depth < 0 || depth > maxDepth {
		return nil, ext.ValueError.Errorf("depth must be from 0 to %d", maxDepth)
	}
	size := 2<<depth - 1
	if err := t.Reserve(size * nodeSize); err != nil {
		return nil, err
	}
	tr := ext.New[tree](cls)
	tr.nodes = make([]node, 0, size)
	tr.grow(depth)
	return tr, nil
}

func (tr *tree) grow(depth int) (position int32) {
	n := node{none, none}
	if depth > 0 {
		n = node{tr.grow(depth - 1), tr.grow(depth - 1)}
	}
	tr.nodes = append(tr.nodes, n)
	return int32(len(tr.nodes) - 1)
}

// check counts the nodes by visiting each.
//
//py:method Tree.check()
func (tr *tree) check() int { return tr.count(int32(len(tr.nodes) - 1)) }

func (tr *tree) count(position int32) int {
	if n := tr.nodes[position]; n.left != none {
		return 1 + tr.count(n.left) + tr.count(n.right)
	}
	return 1
}
