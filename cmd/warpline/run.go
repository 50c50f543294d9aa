package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"warpline/core"
	"warpline/internal/plain"
)

type runCommand struct {
	Input       inputFlags `embed:""`
	Functional  bool       `help:"Compute values only, with no timing model."`
	CheckShared *bool      `negatable:"" help:"Look for races and unwritten reads in shared memory. By default, in launches of up to 32,768 threads."`
	JSON        bool       `help:"Print the report as JSON."`
	Dump        string     `placeholder:"DIR" help:"Write each buffer to DIR/NAME.bin."`

	SVG      string `group:"Exports" placeholder:"FILE" help:"Draw the warps of one SM."`
	CSV      string `group:"Exports" placeholder:"FILE" help:"Write the counters of each line."`
	Kanata   string `group:"Exports" placeholder:"FILE" help:"Write the pipeline of one SM for Konata."`
	Perfetto string `group:"Exports" placeholder:"FILE" help:"Write the timeline of one SM for Perfetto."`
	SM       int    `group:"Exports" placeholder:"N" help:"The SM of a timeline, counted from 0."`
	From     int64  `group:"Exports" placeholder:"CYCLE" help:"The first cycle of a timeline."`
	To       int64  `group:"Exports" placeholder:"CYCLE" help:"The cycle after its last."`
}

func (r *runCommand) Validate() error {
	if r.Functional && r.SVG+r.CSV+r.Kanata+r.Perfetto != "" {
		return errors.New("exports need the timing model, which --functional leaves out")
	}
	if r.SM < 0 || r.From < 0 || r.To < 0 || r.To > 0 && r.To <= r.From {
		return errors.New("--sm, --from and --to count from 0, and --to comes after --from")
	}
	return r.Input.validate()
}

func (r *runCommand) Run(ctx context.Context, c *console) error {
	ctx, bar := withProgressBar(ctx, c.err)
	defer bar.clear()
	history := r.SVG+r.Kanata+r.Perfetto != "" && r.SM == 0 && r.From == 0 // then the timeline needs no replay
	sim, err := r.Input.load(ctx, core.Options{Functional: r.Functional, CheckShared: r.CheckShared, History: history})
	if err != nil {
		return err
	}
	defer sim.Close()
	report, err := sim.Run(ctx)
	bar.clear()
	if err != nil {
		// What the kernel printed, and was warned of, may explain its fault.
		if report, unreadable := sim.Report(ctx); unreadable == nil {
			r.printMessages(c, sim.Info(), report)
		}
		return err
	}
	if err := r.writeFiles(ctx, c, sim); err != nil {
		return err
	}
	bar.clear()
	r.printMessages(c, sim.Info(), report)
	if r.JSON {
		encoder := json.NewEncoder(c.out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(report)
	}
	return printSummary(c.out, sim.Info(), report)
}

func (r *runCommand) printMessages(c *console, info core.Info, report *core.Report) {
	if info.Launch != nil && info.Launch.Inferred {
		k := info.Kernels[0]
		fmt.Fprintf(c.err, "note: with no launch file, %s runs on a guessed grid and arguments; \"warpline launch\" prints them to edit\n",
			plain.Line(k.DisplayName))
		if count := len(info.Program.Entries); count > 1 && r.Input.Kernel == nil {
			fmt.Fprintf(c.err, "note: it is the first of %d kernels; --kernel picks another\n", count)
		}
	}
	if r.JSON && report.Error == nil {
		return // the report holds the rest
	}
	if text := plain.Text(report.Stdout); text != "" && !r.JSON {
		if text[len(text)-1] != '\n' {
			text += "\n"
		}
		fmt.Fprint(c.out, text)
	}
	for _, warning := range report.Warnings {
		c.warn(warning)
	}
}

func (r *runCommand) writeFiles(ctx context.Context, c *console, sim *core.Simulation) error {
	if r.Dump != "" {
		if err := dump(ctx, sim, r.Dump); err != nil {
			return err
		}
	}
	for _, export := range [][2]string{{"svg", r.SVG}, {"csv", r.CSV}, {"kanata", r.Kanata}, {"perfetto", r.Perfetto}} {
		if export[1] == "" {
			continue
		}
		file := &lazyFile{name: export[1]}
		warning, err := sim.Export(ctx, file, export[0], core.ExportOptions{SM: r.SM, From: r.From, To: r.To})
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
		if warning != nil {
			c.warn(warning.Error())
		}
	}
	return nil
}

func dump(ctx context.Context, sim *core.Simulation, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, buffer := range sim.Info().Buffers {
		data, err := sim.Buffer(ctx, buffer.Name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, buffer.Name+".bin"), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// A lazyFile is created by the first write, so that an export that is refused leaves an older file alone.
type lazyFile struct {
	name string
	file io.WriteCloser
}

func (f *lazyFile) Write(data []byte) (int, error) {
	if f.file == nil {
		file, err := os.Create(f.name)
		if err != nil {
			return 0, err
		}
		f.file = file
	}
	return f.file.Write(data)
}

func (f *lazyFile) Close() error {
	if f.file == nil {
		return nil
	}
	return f.file.Close()
}
