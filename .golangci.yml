version: "2"
run:
  build-tags: [temporal, presets]
linters:
  default: none
  enable:
    - govet       # mistakes that compile
    - staticcheck # more of those, and simpler forms
    - errcheck    # a dropped error is a failure that looks like success
    - errorlint   # the loop sorts errors with errors.Is, so they must be wrapped
    - ineffassign
    - unused
    - depguard    # imports point one way
    - forbidigo   # the packages that decide are given a clock
  exclusions:
    presets: [] # none, so an unchecked Close or Remove is reported too
    rules:
      - linters: [forbidigo]
        path-except: ^(batch|internal/(topic|workspace|plan|turns|report|inbox|calibrate|trial|sources|verify))/
      - linters: [forbidigo]
        path: _test\.go$
      - linters: [errcheck] # go test compares what an example prints
        path: _test\.go$
        text: fmt\.Print
  settings:
    errcheck:
      # Nothing is exempt but calls whose error is always nil, and a last word on standard error.
      disable-default-exclusions: true
      exclude-functions:
        - (*bytes.Buffer).Write
        - (*bytes.Buffer).WriteByte
        - (*bytes.Buffer).WriteRune
        - (*bytes.Buffer).WriteString
        - (*strings.Builder).Write
        - (*strings.Builder).WriteByte
        - (*strings.Builder).WriteRune
        - (*strings.Builder).WriteString
        - (hash.Hash).Write
        - crypto/rand.Read
        - fmt.Fprint(*bytes.Buffer)
        - fmt.Fprint(*strings.Builder)
        - fmt.Fprintf(*bytes.Buffer)
        - fmt.Fprintf(*strings.Builder)
        - fmt.Fprintln(*bytes.Buffer)
        - fmt.Fprintln(*strings.Builder)
        - fmt.Fprintln(os.Stderr)
    errorlint:
      errorf: false
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^time\.(Now|Since|Until)$', msg: use the workspace's clock}
    depguard:
      # The table of imports, from the top down: which of our packages each package may import.
      # A name that ends in $ is one package; any other includes the packages below it. Tests may import any.
      rules:
        cmd-batch:
          list-mode: lax
          files: ["${config-path}/cmd/batch/*.go", "!$test"]
          allow: [
            batchwright/factcards$,
            batchwright/batch$, batchwright/checks$, batchwright/implementer$, batchwright/reviewer$,
            batchwright/internal/agent$, batchwright/internal/agent/command$, batchwright/internal/agent/prompt$,
            batchwright/internal/agent/provider$, batchwright/internal/agent/queue$,
            batchwright/internal/agent/remote/relay$, batchwright/internal/calibrate$, batchwright/internal/doctor$,
            batchwright/internal/inbox$, batchwright/internal/plan$, batchwright/internal/report,
            batchwright/internal/topic, batchwright/internal/turns, batchwright/internal/workspace$,
            batchwright/internal/storage/durable$, batchwright/internal/input/, batchwright/internal/text,
            batchwright/internal/ui, batchwright/internal/sources$, batchwright/internal/verify$,
            batchwright/internal/deliver, batchwright/internal/signoff$,
          ]
          deny: &ours [{pkg: batchwright/, desc: the table of imports in .golangci.yml does not allow it}]
        cmd-batch-temporal:
          list-mode: lax
          files: ["${config-path}/cmd/batch-temporal/*.go", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/agent/command$, batchwright/internal/agent/remote,
            batchwright/internal/agent/seats$, batchwright/internal/input/config$, batchwright/internal/ui/screen$,
          ]
          deny: *ours
        cmd-demo:
          list-mode: lax
          files: ["${config-path}/cmd/demo/*.go", "!$test"]
          allow: [
            batchwright/internal/report$, batchwright/internal/topic, batchwright/internal/input/config$,
            batchwright/internal/test/scripted$, batchwright/internal/ui/screen$, batchwright/internal/text,
          ]
          deny: *ours
        web:
          list-mode: lax
          files: ["${config-path}/internal/ui/web/*.go", "!$test"]
          allow: [
            batchwright/batch$, batchwright/checks$, batchwright/factcards$, batchwright/internal/inbox$,
            batchwright/internal/plan$, batchwright/internal/report, batchwright/internal/topic,
            batchwright/internal/workspace$, batchwright/internal/input/config$, batchwright/internal/text,
            batchwright/internal/deliver, batchwright/internal/sources$,
            batchwright/internal/inputcheck$, batchwright/internal/storage/fingerprint$,
          ]
          deny: *ours
        batch:
          list-mode: lax
          files: ["${config-path}/batch/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/reviewer$, batchwright/internal/agent$,
            batchwright/internal/agent/seats$, batchwright/internal/evidence$, batchwright/internal/plan$,
            batchwright/internal/report$, batchwright/internal/topic, batchwright/internal/trial,
            batchwright/internal/turns, batchwright/internal/workspace$, batchwright/internal/storage/ledger$,
            batchwright/internal/input/config$, batchwright/internal/text,
            batchwright/internal/translation$,
          ]
          deny: *ours
        calibrate:
          list-mode: lax
          files: ["${config-path}/internal/calibrate/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/internal/agent$, batchwright/internal/agent/seats$,
            batchwright/internal/plan$, batchwright/internal/report/stats$, batchwright/internal/topic,
            batchwright/internal/trial, batchwright/internal/turns$, batchwright/internal/workspace$,
          ]
          deny: *ours
        doctor:
          list-mode: lax
          files: ["${config-path}/internal/doctor/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/implementer$, batchwright/reviewer$, batchwright/internal/agent$,
            batchwright/internal/agent/command$, batchwright/internal/agent/provider$,
            batchwright/internal/agent/seats$, batchwright/internal/plan$, batchwright/internal/topic,
            batchwright/internal/turns, batchwright/internal/workspace$, batchwright/internal/input/config$,
            batchwright/internal/text,
          ]
          deny: *ours
        inbox:
          list-mode: lax
          files: ["${config-path}/internal/inbox/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/factcards$, batchwright/internal/agent$,
            batchwright/internal/agent/seats$, batchwright/internal/evidence$, batchwright/internal/report$,
            batchwright/internal/topic, batchwright/internal/workspace$, batchwright/internal/storage/durable$,
            batchwright/internal/storage/ledger$, batchwright/internal/input/, batchwright/internal/text,
            batchwright/internal/storage/gitcommit$,
          ]
          deny: *ours
        sources:
          list-mode: lax
          files: ["${config-path}/internal/sources/*.go", "!$test"]
          allow: [
            batchwright/factcards$, batchwright/reviewer$, batchwright/internal/agent$, batchwright/internal/report$,
            batchwright/internal/sources/document$, batchwright/internal/topic, batchwright/internal/turns$,
            batchwright/internal/workspace$, batchwright/internal/storage/durable$, batchwright/internal/input/,
            batchwright/internal/text,
          ]
          deny: *ours
        verify:
          list-mode: lax
          files: ["${config-path}/internal/verify/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/factcards$, batchwright/reviewer$, batchwright/internal/agent$,
            batchwright/internal/evidence$, batchwright/internal/sources/document$, batchwright/internal/topic,
            batchwright/internal/turns$, batchwright/internal/workspace$, batchwright/internal/input/,
            batchwright/internal/text,
          ]
          deny: *ours
        document:
          list-mode: lax
          files: ["${config-path}/internal/sources/document/*.go", "!$test"]
          allow: [batchwright/internal/input/, batchwright/internal/text]
          deny: *ours
        deliver:
          list-mode: lax
          files: ["${config-path}/internal/deliver/**", "!$test"]
          allow: [
            batchwright/internal/article$, batchwright/internal/deliver$, batchwright/internal/evidence$,
            batchwright/internal/topic$, batchwright/internal/workspace$, batchwright/internal/input/config$,
            batchwright/internal/text,
            batchwright/internal/inputcheck$,
          ]
          deny: *ours
        signoff:
          list-mode: lax
          files: ["${config-path}/internal/signoff/*.go", "!$test"]
          allow: [
            batchwright/factcards$, batchwright/internal/article$, batchwright/internal/evidence$,
            batchwright/internal/report$, batchwright/internal/topic$, batchwright/internal/workspace$,
            batchwright/internal/text,
            batchwright/internal/input/textfile$,
          ]
          deny: *ours
        article:
          list-mode: lax
          files: ["${config-path}/internal/article/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/internal/topic$, batchwright/internal/workspace$,
            batchwright/internal/input/, batchwright/internal/text,
          ]
          deny: *ours
        report:
          list-mode: lax
          files: ["${config-path}/internal/report/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/factcards$, batchwright/reviewer$, batchwright/internal/agent$,
            batchwright/internal/evidence$, batchwright/internal/plan$, batchwright/internal/report/stats$,
            batchwright/internal/topic, batchwright/internal/workspace$, batchwright/internal/storage/gitcommit$,
            batchwright/internal/storage/ledger$, batchwright/internal/input/, batchwright/internal/text,
            batchwright/internal/inputcheck$,
          ]
          deny: *ours
        stats:
          list-mode: lax
          files: ["${config-path}/internal/report/stats/*.go", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/topic, batchwright/internal/trial/defect$,
            batchwright/internal/storage/ledger$,
          ]
          deny: *ours
        trial:
          list-mode: lax
          files: ["${config-path}/internal/trial/*.go", "!$test"]
          allow: [
            batchwright/internal/text/prose$,
            batchwright/checks$, batchwright/reviewer$, batchwright/internal/agent$, batchwright/internal/evidence$,
            batchwright/internal/plan$, batchwright/internal/topic, batchwright/internal/trial/defect$,
            batchwright/internal/turns$, batchwright/internal/workspace$, batchwright/internal/storage/ledger$,
          ]
          deny: *ours
        defect:
          list-mode: lax
          files: ["${config-path}/internal/trial/defect/*.go", "!$test"]
          allow: [batchwright/internal/evidence$, batchwright/internal/text]
          deny: *ours
        turns:
          list-mode: lax
          files: ["${config-path}/internal/turns/*.go", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/agent/provider$, batchwright/internal/agent/queue$,
            batchwright/internal/agent/seats$, batchwright/internal/plan$, batchwright/internal/topic,
            batchwright/internal/turns/budget$, batchwright/internal/workspace$,
            batchwright/internal/storage/ledger$,
          ]
          deny: *ours
        budget:
          list-mode: lax
          files: ["${config-path}/internal/turns/budget/*.go", "!$test"]
          allow: [batchwright/internal/agent$, batchwright/internal/input/config$]
          deny: *ours
        plan:
          list-mode: lax
          files: ["${config-path}/internal/plan/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/factcards$, batchwright/implementer$, batchwright/reviewer$,
            batchwright/internal/agent$, batchwright/internal/agent/prompt$, batchwright/internal/agent/provider$,
            batchwright/internal/agent/queue$, batchwright/internal/agent/seats$, batchwright/internal/evidence$,
            batchwright/internal/topic, batchwright/internal/workspace$, batchwright/internal/storage/ledger$,
            batchwright/internal/input/config$, batchwright/internal/text,
            batchwright/internal/inputcheck$, batchwright/internal/translation$,
          ]
          deny: *ours
        inputcheck:
          list-mode: lax
          files: ["${config-path}/internal/inputcheck/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/factcards$, batchwright/internal/workspace$,
            batchwright/internal/input/, batchwright/internal/storage/durable$,
          ]
          deny: *ours
        workspace:
          list-mode: lax
          files: ["${config-path}/internal/workspace/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/factcards$, batchwright/implementer$, batchwright/reviewer$,
            batchwright/internal/agent$, batchwright/internal/agent/command$, batchwright/internal/agent/prompt$,
            batchwright/internal/agent/seats$, batchwright/internal/evidence$, batchwright/internal/topic,
            batchwright/internal/storage, batchwright/internal/input/, batchwright/internal/text,
            batchwright/internal/translation$,
          ]
          deny: *ours
        translation:
          list-mode: lax
          files: ["${config-path}/internal/translation/*.go", "!$test"]
          allow: [
            batchwright/checks$, batchwright/internal/input/sheet$, batchwright/internal/text,
          ]
          deny: *ours
        roles:
          list-mode: lax
          files: ["${config-path}/implementer/*.go", "${config-path}/reviewer/*.go", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/agent/prompt$, batchwright/internal/evidence$,
            batchwright/internal/text,
          ]
          deny: *ours
        checks:
          list-mode: lax
          files: ["${config-path}/checks/*.go", "!$test"]
          allow: [batchwright/internal/evidence$, batchwright/internal/input/config$, batchwright/internal/text]
          deny: *ours
        factcards:
          list-mode: lax
          files: ["${config-path}/factcards/*.go", "!$test"]
          allow: [batchwright/internal/input/, batchwright/internal/text]
          deny: *ours
        evidence:
          list-mode: lax
          files: ["${config-path}/internal/evidence/**", "!$test"]
          allow: [batchwright/internal/evidence, batchwright/internal/text]
          deny: *ours
        seats:
          list-mode: lax
          files: ["${config-path}/internal/agent/seats/*.go", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/agent/command$, batchwright/internal/agent/llm$,
            batchwright/internal/agent/remote/relay$, batchwright/internal/input/config$,
            batchwright/internal/ui/screen$,
          ]
          deny: *ours
        queue:
          list-mode: lax
          files: ["${config-path}/internal/agent/queue/*.go", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/agent/llm$, batchwright/internal/agent/provider$,
            batchwright/internal/topic$, batchwright/internal/storage/ledger$, batchwright/internal/input/config$,
            batchwright/internal/text/chars$,
          ]
          deny: *ours
        llm:
          list-mode: lax
          files: ["${config-path}/internal/agent/llm/*.go", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/agent/provider$, batchwright/internal/agent/throttle$,
            batchwright/internal/input/config$,
          ]
          deny: *ours
        command:
          list-mode: lax
          files: ["${config-path}/internal/agent/command/*.go", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/agent/provider$, batchwright/internal/agent/sandbox$,
            batchwright/internal/input/config$,
            batchwright/internal/text/chars$,
          ]
          deny: *ours
        remote:
          list-mode: lax
          files: ["${config-path}/internal/agent/remote/**", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/agent/remote/relay$,
            batchwright/internal/input/config$, batchwright/internal/input/problem$,
          ]
          deny: *ours
        prompt:
          list-mode: lax
          files: ["${config-path}/internal/agent/prompt/*.go", "!$test"]
          allow: [batchwright/internal/agent$, batchwright/internal/input/textfile$, batchwright/internal/text]
          deny: *ours
        ledger:
          list-mode: lax
          files: ["${config-path}/internal/storage/ledger/*.go", "!$test"]
          allow: [batchwright/internal/agent$, batchwright/internal/topic]
          deny: *ours
        journal:
          list-mode: lax
          files: ["${config-path}/internal/storage/journal/*.go", "!$test"]
          allow: [
            batchwright/internal/topic, batchwright/internal/storage/durable$, batchwright/internal/storage/ledger$,
          ]
          deny: *ours
        lockfile:
          list-mode: lax
          files: ["${config-path}/internal/storage/lockfile/*.go", "!$test"]
          allow: [batchwright/internal/topic$, batchwright/internal/storage/durable$]
          deny: *ours
        topic:
          list-mode: lax
          files: ["${config-path}/internal/topic/**", "!$test"]
          allow: [batchwright/internal/agent$, batchwright/internal/topic$, batchwright/internal/text/chars$]
          deny: *ours
        input:
          list-mode: lax
          files: ["${config-path}/internal/input/**", "!$test"]
          allow: [
            batchwright/internal/agent$, batchwright/internal/agent/provider$, batchwright/internal/input/,
            batchwright/internal/storage/durable$, batchwright/internal/text,
          ]
          deny: *ours
        text:
          list-mode: lax
          files: ["${config-path}/internal/text/**", "!$test"]
          allow: [batchwright/internal/text]
          deny: *ours
        leaves:
          list-mode: lax
          files: [
            "${config-path}/internal/agent/*.go", "${config-path}/internal/agent/provider/*.go",
            "${config-path}/internal/agent/sandbox/*.go", "${config-path}/internal/agent/throttle/*.go",
            "${config-path}/internal/storage/durable/*.go", "${config-path}/internal/storage/gitcommit/*.go",
            "${config-path}/internal/storage/fingerprint/*.go", "${config-path}/internal/ui/screen/*.go", "!$test",
          ]
          deny: *ours
        test-helpers:
          list-mode: lax
          files: ["${config-path}/internal/test/**", "!$test"]
          allow: [
            batchwright/checks$, batchwright/internal/agent$, batchwright/internal/agent/prompt$,
            batchwright/internal/plan$, batchwright/internal/report$, batchwright/internal/test,
            batchwright/internal/text,
          ]
          deny: *ours
        a-new-package-needs-a-row:
          list-mode: lax
          files: [
            $all, "!$test", "!${config-path}/cmd/batch/*.go", "!${config-path}/cmd/batch-temporal/*.go",
            "!${config-path}/cmd/demo/*.go", "!${config-path}/internal/ui/web/*.go", "!${config-path}/batch/*.go",
            "!${config-path}/internal/deliver/**", "!${config-path}/internal/signoff/*.go",
            "!${config-path}/internal/article/*.go",
            "!${config-path}/internal/calibrate/*.go", "!${config-path}/internal/doctor/*.go",
            "!${config-path}/internal/sources/**", "!${config-path}/internal/verify/*.go",
            "!${config-path}/internal/inbox/*.go", "!${config-path}/internal/report/*.go",
            "!${config-path}/internal/report/stats/*.go", "!${config-path}/internal/trial/*.go",
            "!${config-path}/internal/trial/defect/*.go", "!${config-path}/internal/turns/*.go",
            "!${config-path}/internal/turns/budget/*.go", "!${config-path}/internal/plan/*.go",
            "!${config-path}/internal/workspace/*.go", "!${config-path}/implementer/*.go",
            "!${config-path}/reviewer/*.go", "!${config-path}/checks/*.go", "!${config-path}/factcards/*.go",
            "!${config-path}/internal/evidence/**", "!${config-path}/internal/agent/seats/*.go",
            "!${config-path}/internal/agent/queue/*.go", "!${config-path}/internal/agent/llm/*.go",
            "!${config-path}/internal/agent/command/*.go", "!${config-path}/internal/agent/remote/**",
            "!${config-path}/internal/agent/prompt/*.go", "!${config-path}/internal/storage/ledger/*.go",
            "!${config-path}/internal/storage/lockfile/*.go", "!${config-path}/internal/topic/**",
            "!${config-path}/internal/input/**", "!${config-path}/internal/text/**",
            "!${config-path}/internal/agent/*.go", "!${config-path}/internal/agent/provider/*.go",
            "!${config-path}/internal/agent/sandbox/*.go", "!${config-path}/internal/agent/throttle/*.go",
            "!${config-path}/internal/storage/durable/*.go", "!${config-path}/internal/storage/gitcommit/*.go",
            "!${config-path}/internal/storage/fingerprint/*.go", "!${config-path}/internal/storage/journal/*.go",
            "!${config-path}/internal/inputcheck/*.go", "!${config-path}/internal/translation/*.go",
            "!${config-path}/internal/ui/screen/*.go", "!${config-path}/internal/test/**",
          ]
          deny: *ours
        checks-and-cards-stay-off-the-network:
          files: ["${config-path}/checks/*.go", "${config-path}/factcards/*.go"]
          deny: [{pkg: net/http, desc: they depend on the text alone}]
        roles-and-the-agent-interface-use-no-library:
          files: ["${config-path}/implementer/*.go", "${config-path}/reviewer/*.go",
                  "${config-path}/internal/agent/*.go"]
          allow: [$gostd, batchwright/]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
