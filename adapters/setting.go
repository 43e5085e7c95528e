package adapters

var settingCodec = codec{
	render:   func(_ *job, d *draft) error { d.refuse(LossPlace, "kind setting"); return nil },
	validate: func(*Host) bool { return true },
	canShare: func(*job, *installed, *draft) bool { return false },
}
