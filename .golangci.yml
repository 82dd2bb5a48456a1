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
    # Imports run one way: docs/architecture.md has the layers.
    depguard:
      rules:
        analyzer:
          list-mode: lax
          files: ["**/analyzer/**"]
          allow: [tfsteady/analyzer]
          deny: [{ pkg: tfsteady, desc: the analyzer imports nothing outside itself }]
        driver-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{fix,rules,contract,survey,witness,change,movecheck,plan,eval,layout,value,address,refs,settings,config,terragrunt,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/driver
        fix-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{rules,contract,survey,witness,change,movecheck,plan,eval,layout,value,address,refs,settings,config,terragrunt,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/fix
        rules-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{contract,survey,witness,change,movecheck,plan,eval,layout,value,address,refs,settings,config,terragrunt,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/rules
        contract-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{survey,witness,change,movecheck,plan,eval,layout,value,address,refs,settings,config,terragrunt,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/contract
        survey-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{witness,change,movecheck,plan,eval,layout,value,address,refs,settings,config,terragrunt,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/survey
        witness-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{plan,eval,layout,value,address,refs,settings,config,terragrunt,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/witness
            - pkg: tfsteady/analyzer/internal/change
            - pkg: tfsteady/analyzer/internal/movecheck
        plan-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{eval,layout,value,address,refs,settings,config,terragrunt,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/plan
        eval-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{layout,value,address,refs,settings,config,terragrunt,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/eval
        layout-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{value,address,refs,settings,config,terragrunt,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/layout
        value-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{config,state,funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/value
            - pkg: tfsteady/analyzer/internal/address
            - pkg: tfsteady/analyzer/internal/refs
            - pkg: tfsteady/analyzer/internal/settings
            - pkg: tfsteady/analyzer/internal/terragrunt
        config-layer:
          list-mode: lax
          files: ["**/analyzer/internal/{funcs,schema,tree,engine}/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/config
            - pkg: tfsteady/analyzer/internal/state
        funcs-layer:
          list-mode: lax
          files: ["**/analyzer/internal/engine/**", "!$test"]
          deny:
            - pkg: tfsteady/analyzer/internal/funcs
            - pkg: tfsteady/analyzer/internal/schema
            - pkg: tfsteady/analyzer/internal/tree
        presentation:
          list-mode: lax
          files: ["**/templates/**", "!$test"]
          deny: [{ pkg: tfsteady/internal, desc: templates turn a report into text and do nothing else }]
        service:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/service/**", "!$test"]
          deny:
            - pkg: tfsteady/checks
            - pkg: tfsteady/webhook
            - pkg: tfsteady/internal/service
            - pkg: tfsteady/internal/cli

issues:
  max-same-issues: 0

formatters:
  enable:
    - gofmt
