version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # Close, Flush and printing
    rules:
      - linters: [staticcheck] # these are deprecated for other modules only
        text: 'SA1019: .*\.(Portray|DiscoverPortrayed|Looks|Guest) is deprecated'
      - linters: [staticcheck] # Ollama reads no other limit
        text: 'SA1019: .*\.MaxTokens is deprecated'

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
