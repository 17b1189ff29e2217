package fixture

func save(record Row) error { // want "save"
	panic("not implemented")
}

func load(key string) (Row, error) { // want "load"
	return Row{}, errors.New("TODO: implement")
}

func (Row) isNode() {}

func must() {
	panic("unreachable")
}

func unimplementedPacket() error {
	return errors.New("unimplemented packet type")
}
