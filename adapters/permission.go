package adapters

var permissionCodec = codec{
	render:   func(_ *job, d *draft) error { d.refuse(LossPlace, "kind permission"); return nil },
	validate: func(*Host) bool { return true },
	canShare: func(*job, *installed, *draft) bool { return false },
	format:   func(h *Host) Format { return Format{Suffix: h.Permissions.Suffix} },
}
