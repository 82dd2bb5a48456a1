version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  exclusions:
    presets:
      - std-error-handling
  settings:
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true

issues:
  max-same-issues: 0

formatters:
  enable:
    - gofmt
