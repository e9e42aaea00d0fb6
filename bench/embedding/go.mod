// A module of its own, so that Krait does not depend on what it is compared with.
module github.com/krait/krait/bench/embedding

go 1.26.0

replace github.com/krait/krait => ../..

require (
	github.com/go-python/gpython v0.2.0
	github.com/krait/krait v0.0.0-00010101000000-000000000000
	go.starlark.net v0.0.0-20260908191801-89a6a09411d5
)

require (
	github.com/klauspost/compress v1.21.0 // indirect
	golang.org/x/arch v0.34.0 // indirect
	golang.org/x/crypto v0.62.0 // indirect
	golang.org/x/net v0.65.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)
