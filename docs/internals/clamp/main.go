// Command clamp is Krait with the one more builtin that the tour of the internals adds.
package main

import (
	"log"
	"os"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/interp"
)

func main() {
	settings, err := config.Parse(os.Args, os.Getenv)
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(interp.Run(host.Unrestricted(), settings))
}
