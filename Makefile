VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BINDIR  ?= $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)
PYTHON  ?= python3
RELEASE := batchwright-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
# The two executables compare their versions, and work together only if those are equal.
LDFLAGS_GO := -s -w -X main.version=$(VERSION) -X batchwright/internal/agent/remote/relay.version=$(VERSION)
# SQLite needs cgo. Without it the build succeeds, and the first run fails.
export CGO_ENABLED := 1

# Many tests wait for a process or a time limit, so more of them run at once than a small machine has cores.
GO_TEST := go test -p 4 -parallel 6 -timeout 30m
# This package takes longest, so it is started first.
E2E := batchwright/internal/test/e2e
# The race detector makes a test several times slower. `make test` uses it for the packages whose own tests
# run goroutines side by side, and for the end-to-end tests in which batch does several things at once.
RACE_PACKAGES = $(shell go list ./batch ./internal/agent/... ./internal/turns/... ./internal/storage/ledger ./internal/ui/...)
RACE_E2E := ^Test(Run|Stop|Queue|Watch|Budget|Panel|Property|Verify|Sentinels|ServeShowsAndStopsRuns|ExtractInParts|EvidenceLets|EvidenceFromThePanel|ACorrection|OneQuestion)

.PHONY: bin/batch bin/batch-temporal build demo rehearsal tutorial install test test-race test-faults test-stories test-presets test-sdks test-temporal test-wordpress lint bench bench-go release help

build: bin/batch bin/batch-temporal ## build bin/batch, and bin/batch-temporal, which it starts to reach remote workers

bin/batch bin/batch-temporal:
	@echo "Building $@; the first build takes a few minutes."
	go build -ldflags '$(LDFLAGS_GO)' -o $@ ./cmd/$(@F)

demo: bin/batch ## watch a batch against a rehearsal model; needs no key
	@go run ./cmd/demo bin/batch

rehearsal: ## serve a scripted model and site for docs/tutorial.md; needs no key
	@go run ./cmd/demo -serve $(or $(PORT),8765)

tutorial: ## write what the commands print today into docs/tutorial.md
	go test ./internal/test/e2e -run TestTutorial -count 1 -args -update-tutorial

install: build ## put both executables in BINDIR
	mkdir -p '$(BINDIR)'
	install -m 755 bin/batch bin/batch-temporal '$(BINDIR)'
	@found=$$(command -v batch); \
	if [ -z "$$found" ]; then \
		echo '$(BINDIR) is not on your PATH. Add it: export PATH="$(BINDIR):$$PATH"'; \
	elif ! cmp -s "$$found" bin/batch; then \
		echo "Another batch, $$found (POSIX has one), would win. Put ours first:" 'export PATH="$(BINDIR):$$PATH"'; \
	fi

test: ## run the tests, with the race detector where goroutines meet
	$(GO_TEST) $(E2E) $(filter-out $(E2E) $(RACE_PACKAGES),$(shell go list ./...))
	$(GO_TEST) -race $(RACE_PACKAGES)
	$(GO_TEST) -race $(E2E) -run '$(RACE_E2E)'
	@command -v pdftotext >/dev/null || echo "Skipped the tests that read PDFs: pdftotext (poppler-utils) is not installed."
	@command -v pandoc >/dev/null || echo "Skipped the tests that read docx files: pandoc is not installed."
	@[ -n "$$BATCH_WORDPRESS" ] || echo 'Skipped the tests that need a real WordPress; `make test-wordpress` runs them.'

test-race: ## run every test with the race detector, which takes several times as long
	$(GO_TEST) -race ./...

test-faults: ## fail every write, sync and rename of a run in turn; `make test` tries a sample
	BATCH_ALL_FAULTS=1 go test ./internal/test/e2e -run TestFault -count 1

test-stories: ## play 100,000 random steps against a reference model; `make test` plays a few hundred
	$(if $(wildcard /dev/shm),TMPDIR=/dev/shm) GOGC=400 go test ./internal/test/stories -count 1 -timeout 2h -v -args -steps 100000

test-presets: ## try the presets with the real agent programs, offline
	bash internal/agent/command/testdata/presets.sh

test-sdks: ## hold our requests to the types of OpenAI's and Anthropic's SDKs, which are slow to compile
	go test -tags sdks ./internal/agent/llm ./internal/agent/queue -run SDK -count 1

test-temporal: ## try remote workers against a Temporal server; needs `temporal` on the PATH
	$(GO_TEST) -tags temporal $(E2E) -run Temporal -count 1

test-wordpress: ## deliver to a real WordPress; needs the Debian packages that .ci/run lists
	BATCH_WORDPRESS=1 go test -race $(E2E) -run WordPress -count 1 -timeout 30m

lint: ## go vet and golangci-lint
	go vet ./...
	golangci-lint run

bench: bin/batch ## measure batch beside a Python baseline; PYTHON must have OpenAI's SDK, and ARGS=-help lists the options
	go run ./internal/test/bench -python $(PYTHON) $(ARGS)

bench-go: ## run the Go benchmarks of single commands and packages
	go test ./... -run '^$$' -bench . -benchtime 1x -p 1 -timeout 60m

release: build ## pack dist/ with the executables, completions, man pages, the manual, the changelog, licences and checksums
	rm -rf dist
	mkdir -p dist/$(RELEASE)/completions dist/$(RELEASE)/man
	cp -R bin/batch bin/batch-temporal CHANGELOG.md LICENSE README.md docs dist/$(RELEASE)
	sh cmd/licences.sh dist/$(RELEASE)/licences
	bin/batch completion bash > dist/$(RELEASE)/completions/batch.bash
	bin/batch completion zsh > dist/$(RELEASE)/completions/_batch
	bin/batch completion fish > dist/$(RELEASE)/completions/batch.fish
	go test ./cmd/batch -run TestManPages -count 1 -args -man '$(CURDIR)/dist/$(RELEASE)/man'
	cd dist && tar -czf $(RELEASE).tar.gz $(RELEASE) && rm -r $(RELEASE)
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz > SHA256SUMS

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-14s %s\n", $$1, $$2}' Makefile
