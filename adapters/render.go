package adapters

import "errors"

// Render returns what the declared hosts need in order to load the resources.
func (r *Registry) Render(Input) (Output, error) {
	return Output{}, errors.ErrUnsupported
}
