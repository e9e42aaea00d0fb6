module github.com/krait/krait

go 1.26
