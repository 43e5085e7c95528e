version: 2
project_name: dotpack

# The hooks share these with the builds, and so their compiled packages too.
env: [CGO_ENABLED=0, GOFLAGS=-trimpath]

before:
  hooks:
    - sh -c 'rm -rf build && mkdir -p build/completions'
    - go run -tags manpages ./cmd/dotpack build/man
    - sh -c 'gzip -9n build/man/*.1'
    - sh -c 'for shell in bash zsh fish; do go run ./cmd/dotpack completion $shell >build/completions/dotpack.$shell || exit; done'

builds:
  - main: ./cmd/dotpack
    # .ci/packages rewrites this line, to build fewer.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    # The install script and the Homebrew formula go by this name.
    name_template: "dotpack_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/**/*
      - {src: build/completions/*, dst: completions}
      - {src: build/man/*, dst: man}

nfpms:
  - formats: [deb]
    description: Keeps the configuration of AI coding agents in step with one declaration
    maintainer: The dotpack authors
    license: MIT
    section: devel
    recommends: [git]
    contents:
      - {src: build/completions/dotpack.bash, dst: /usr/share/bash-completion/completions/dotpack}
      - {src: build/completions/dotpack.zsh, dst: /usr/share/zsh/vendor-completions/_dotpack}
      - {src: build/completions/dotpack.fish, dst: /usr/share/fish/vendor_completions.d/dotpack.fish}
      - {src: build/man/*, dst: /usr/share/man/man1/}
      - {src: LICENSE, dst: /usr/share/doc/dotpack/copyright}

checksum:
  name_template: checksums.txt
  extra_files: [{glob: packaging/install.sh}]

release:
  github: {owner: dotpack, name: dotpack}
  extra_files: [{glob: packaging/install.sh}]

changelog:
  use: git
