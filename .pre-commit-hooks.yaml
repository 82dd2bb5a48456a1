# Both hooks report what the commit brings, against HEAD. Set `args` to compare
# with another revision, or to [] to report on the whole tree.
- id: tfsteady
  name: tfsteady
  description: Find count and for_each mistakes that would break a plan or destroy infrastructure.
  language: golang
  entry: tfsteady check
  args: [--base, HEAD]
  files: &terraform (\.(tf|tofu|tfvars)(\.json)?|\.hcl|\.(terraform|opentofu)-version)$
  pass_filenames: false

- id: tfsteady-system
  name: tfsteady
  description: The same, with the tfsteady that is on PATH.
  language: system
  entry: tfsteady check
  args: [--base, HEAD]
  files: *terraform
  pass_filenames: false
