version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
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
    depguard:
      rules:
        analyzer:
          list-mode: lax
          files: ["**/analyzer/**"]
          allow: [tfsteady/analyzer]
          deny:
            - pkg: tfsteady
              desc: the analyzer imports nothing outside itself

formatters:
  enable:
    - gofmt
