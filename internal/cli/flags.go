package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// request is what check and instances are asked on the command line.
type request struct {
	path, base, format string
	varFiles, schemas  []string
	engine, version    string
	config             string
	states             []string
	fetch              bool
	cpuProfile         string
}

var exactVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.]+)?$`)

// parse adds the flags that check and instances share, and reads args.
func (r *request) parse(flags *flag.FlagSet, args []string, formats ...string) error {
	appendTo := func(list *[]string) func(string) error {
		return func(value string) error {
			if *list = append(*list, value); value == "" {
				return errors.New("it is empty")
			}
			return nil
		}
	}
	flags.StringVar(&r.base, "base", "", "")
	flags.StringVar(&r.format, "format", "text", "")
	flags.Func("var-file", "", appendTo(&r.varFiles))
	flags.Func("schema", "", appendTo(&r.schemas))
	flags.StringVar(&r.engine, "engine", "", "")
	flags.StringVar(&r.version, "terraform-version", "", "")
	flags.StringVar(&r.config, "config", "", "")
	flags.Func("state", "", appendTo(&r.states))
	flags.BoolVar(&r.fetch, "fetch", false, "")
	flags.StringVar(&r.cpuProfile, "cpu-profile", "", "")

	paths, err := parseFlags(flags, args)
	switch {
	case err != nil:
		return err
	case len(paths) > 1:
		return usageError{fmt.Errorf("%s takes one folder, and got %d: %s", flags.Name(), len(paths), strings.Join(paths, ", "))}
	}
	r.path = append(paths, ".")[0]
	if r.version = strings.TrimPrefix(r.version, "v"); r.version != "" && !exactVersion.MatchString(r.version) {
		return usageError{fmt.Errorf("--terraform-version must be X.Y.Z, such as 1.5.7, not %q", r.version)}
	}
	return errors.Join(choose("format", r.format, formats...), choose("engine", r.engine, "terraform", "opentofu"))
}

// choose checks the value of a flag, if it has one.
func choose(kind, value string, valid ...string) error {
	if value == "" || slices.Contains(valid, value) {
		return nil
	}
	return usageError{unknown(kind, value, valid)}
}

// parseFlags reads flags wherever they stand, and returns the other arguments.
func parseFlags(flags *flag.FlagSet, args []string) (others []string, err error) {
	flags.SetOutput(io.Discard)
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return nil, flagError(err)
		}
		rest := flags.Args()
		if read := len(args) - len(rest); len(rest) == 0 || read > 0 && args[read-1] == "--" {
			others = append(others, rest...)
			break
		}
		others, args = append(others, rest[0]), rest[1:]
	}
	// An unset variable in a script must not quietly turn --base off.
	flags.Visit(func(f *flag.Flag) {
		if value, ok := f.Value.(flag.Getter); ok && value.Get() == "" {
			err = usageError{fmt.Errorf("--%s is empty", f.Name)}
		}
	})
	return others, err
}

// flagError spells flags with two dashes, as the help does.
func flagError(err error) error {
	if errors.Is(err, flag.ErrHelp) {
		return err
	}
	return usageError{errors.New(strings.NewReplacer(
		"flag provided but not defined: -", "unknown flag --", "flag needs an argument: -", "a value must follow --", " for flag -", " for --",
	).Replace(err.Error()))}
}
