package fixture

func done(progress float64) bool {
	show(progress == 0, progress == 0.5, progress == 0x1p-1022)
	return progress+0.1 == 0.3 // want "rounding"
}
