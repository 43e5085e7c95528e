package adapters

// Settings describes a host's main settings file.
type Settings struct{}
