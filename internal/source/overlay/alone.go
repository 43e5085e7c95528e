package overlay

import "errors"

// ReadAlone is [Read] for the one overlay of in.Config, without those that it requires or depends on.
func ReadAlone(in Input) (*Content, error) {
	l, err := openAlone(in)
	if err != nil {
		return nil, err
	}
	if l.Unavailable {
		return nil, l.manifest.fault
	}
	if err := errors.Join(l.checkWith()...); err != nil {
		return nil, err
	}
	content := &Content{[]*loader{l}}
	l.read(content.loaders)
	return content, l.checkRepeats()
}

// openAlone reads the manifests of the one overlay of in.Config, and of none that it requires or depends on.
func openAlone(in Input) (*loader, error) {
	loaders, err := gather(in.withOnly(in.Config.Overlays[0]))
	if err != nil {
		return nil, err
	}
	loaders[0].in.isAlone = false // or reading would pass over mistakes in references to inputs
	return loaders[0], nil
}

// KeepScopedNames makes [Content.Place] leave names such as kit:build as they are, for content that stays a plugin.
func (c *Content) KeepScopedNames() {
	for _, l := range c.loaders {
		for i := range l.callables {
			clear(l.callables[i].names[:])
		}
	}
}
