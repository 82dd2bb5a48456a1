version: 2
project_name: tfsteady

builds:
  - main: ./cmd/tfsteady
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs/*.md
      - docs/rules/*.md
      - deploy/app-manifest.json
      - deploy/helm/**/*

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Version }}-snapshot.{{ .ShortCommit }}"

# The project has no public home to publish to: the archives stay in dist/.
release:
  disable: true

changelog:
  disable: true
