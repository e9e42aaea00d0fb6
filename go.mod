module github.com/krait/krait

go 1.26.0

require golang.org/x/sys v0.51.0

require github.com/klauspost/compress v1.21.0

require golang.org/x/net v0.65.0

require golang.org/x/arch v0.34.0

require (
	github.com/dsnet/compress v0.0.1
	github.com/google/pprof v0.0.0-20261207092506-5fc685c84086
	github.com/ulikunitz/xz v0.5.18
	golang.org/x/crypto v0.62.0
)

require github.com/ebitengine/purego v0.11.3

require (
	github.com/ncruces/go-sqlite3 v0.39.1
	github.com/ncruces/go-sqlite3-wasm/v6 v6.9.35500 // indirect
	github.com/ncruces/julianday v1.0.0 // indirect
)
