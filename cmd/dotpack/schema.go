package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

func newSchemaCommand(a *app) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the schema of dotpack.cue",
		Long: `Print the commented CUE schema of a declaration, or with --format json a JSON Schema.
With --package, it is a file to put beside a declaration of that CUE package, for cue vet and for an editor.`,
		Example: "  dotpack schema\n  dotpack schema --format json > dotpack.schema.json\n" +
			"  dotpack schema --package dotpack > dotpack_schema.cue",
		Args: takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("package") {
				return printSchemaPackage(a, name)
			}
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
	cmd.Flags().StringVar(&name, "package", "", "print it as a file of the CUE package `NAME`")
	return cmd
}

func printSchemaPackage(a *app, name string) error {
	if a.isJSON() {
		return errors.New("a JSON Schema has no package: leave out --package or --format json")
	}
	source, err := schema.PackageSource(name)
	if err == nil {
		_, err = a.stdout.WriteString(source)
	}
	return err
}
