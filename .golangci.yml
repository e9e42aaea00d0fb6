version: "2"

linters:
  default: standard
  settings:
    errcheck:
      exclude-functions:
        - (*github.com/krait/krait.Interpreter).Close # only closing a writable file can fail
    staticcheck:
      checks:
        - all
        - -ST1005 # error texts are Python's own messages, capitals and full stops included
        # These are off in golangci-lint's defaults too.
        - -ST1000
        - -ST1003
        - -ST1016
        - -ST1020
        - -ST1021
        - -ST1022

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
