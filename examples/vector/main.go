// Vector embeds Python with a type that is written in Go, and has operators and a buffer.
package main

import (
	"context"
	"log"
	"os"

	"github.com/krait/krait"
)

//go:generate go run github.com/krait/krait/tools/pygen .

const program = `
from vector import Vector

class Point(Vector):
    def __init__(self, *items):
        self.label = "point"

p = Point(3, 4)
print(p, p.label, abs(p), len(p), list(p), 2 * p - Vector(1, 1), p @ p, p == Vector(3, 4))
view = memoryview(p)
view[0] = 0.5
print(view.format, view.tolist(), p)
`

func main() {
	py, err := krait.New(krait.Config{Stdout: os.Stdout})
	if err == nil {
		err = py.Exec(context.Background(), program)
	}
	if err != nil {
		log.Fatal(err)
	}
}
