package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// typesOf reads the --type flags. One without a name is for the fields that no other names.
func typesOf(flags []string) map[string]string {
	types := map[string]string{}
	for _, flag := range flags {
		name, kind, named := strings.Cut(flag, "=")
		if !named {
			name, kind = learn.OtherFields, flag
		}
		types[name] = kind
	}
	return types
}

// reportTypes tells of the types that the new fields have, and of those that they could have.
func reportTypes(cmd *cobra.Command, found *cssleuth.Discovery) {
	var given, proposed []string
	for _, field := range found.Recipe.AllFields() {
		switch finding := found.Fields[field.Name]; {
		case finding == nil:
		case field.Type != "":
			given = append(given, strings.TrimSuffix(field.Name+"="+field.Type+":"+field.Format, ":"))
		case finding.ProposedType != "":
			proposed = append(proposed, field.Name+"="+finding.ProposedType)
		}
	}
	if len(given) > 0 {
		cli.Tell(cmd, "types: %s", strings.Join(given, ", "))
	} else if len(proposed) > 0 {
		cli.Tell(cmd, "hint: --type auto would also read %s", strings.Join(proposed, ", "))
	}
}
