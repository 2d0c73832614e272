// Bench gives the same workloads to batch and to a plain Python pipeline (baseline.py), one after the other, and
// prints the table of docs/performance.md. A simulated provider plays both models, and only the files on disk count
// as delivered. `make bench` runs it.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed baseline.py
var baselineSource string

// Options vary the inputs, so that nobody need trust figures that were tuned to one of them.
type options struct {
	seed  uint64
	words int
	scale float64
}

func main() {
	var o options
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the texts, the faults and the model's speed")
	flag.IntVar(&o.words, "words", 1000, "the length of an article")
	flag.Float64Var(&o.scale, "scale", 1, "multiplies the number of topics")
	only := flag.String("only", "lean,wide,storm,tight,edit", "the workloads to run, with commas between them")
	batch := flag.String("batch", "bin/batch", "the executable to measure")
	python := flag.String("python", "python3", "an interpreter that has OpenAI's SDK, for the baseline")
	flag.Parse()

	if err := run(o, strings.Split(*only, ","), *batch, *python); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options, names []string, batch, python string) error {
	if o.words < 100 || o.scale <= 0 {
		return errors.New("-words takes a number from 100, and -scale one above 0")
	}
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	batch, err = locate(batch)
	if err != nil {
		return fmt.Errorf("%w; `make build` builds it", err)
	}
	baseline, err := baselineCommand(python)
	if err != nil {
		return err
	}
	return compare(os.Stdout, o, chosen, []string{batch, "run"}, baseline)
}

func choose(names []string) (chosen []workload, err error) {
	for _, name := range names {
		i := slices.IndexFunc(workloads, func(w workload) bool { return w.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no workload %q; -help lists them", name)
		}
		chosen = append(chosen, workloads[i])
	}
	return chosen, nil
}

// locate returns a program's absolute name, since it will run in another folder.
func locate(program string) (string, error) {
	found, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(found)
}

func baselineCommand(python string) ([]string, error) {
	found, err := locate(python)
	if err == nil {
		err = exec.Command(found, "-c", "import openai").Run()
	}
	if err != nil {
		return nil, fmt.Errorf("the baseline needs Python with OpenAI's SDK, and %s cannot import it (%w). Install it:\n"+
			"  python3 -m venv ~/bench-python && ~/bench-python/bin/pip install openai\n"+
			"  make bench PYTHON=~/bench-python/bin/python", python, err)
	}
	return []string{found, "-c", baselineSource}, nil
}

// compare prints each workload's rows as soon as both pipelines have run it. It fails if either delivers nothing.
func compare(out io.Writer, o options, chosen []workload, batch, baseline []string) error {
	if _, err := io.WriteString(out, tableHeader); err != nil {
		return err
	}
	for _, w := range chosen {
		ours, err := w.run(o, batch)
		if err != nil {
			return fmt.Errorf("%s, batch: %w", w.name, err)
		}
		theirs, err := w.run(o, baseline)
		if err != nil {
			return fmt.Errorf("%s, the baseline: %w", w.name, err)
		}
		if _, err := io.WriteString(out, tableRows(w, ours, theirs)); err != nil {
			return err
		}
	}
	return nil
}
