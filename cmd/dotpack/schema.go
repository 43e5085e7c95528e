package main

import (
	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

func newSchemaCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the schema of dotpack.cue",
		Long:    "Print the commented CUE schema of a declaration, or with --format json a JSON Schema.",
		Example: "  dotpack schema\n  dotpack schema --format json > dotpack.schema.json",
		Args:    takes(cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error {
			if !a.isJSON() {
				_, err := a.stdout.WriteString(schema.Source())
				return err
			}
			return a.withHosts(func(registry *adapters.Registry) error {
				data, err := schema.JSONSchema(registry.Names())
				if err == nil {
					_, err = a.stdout.Write(data)
				}
				return err
			})
		},
	}
}
