package fixture

func dial(address string) net.Conn {
	for { // want "no limit"
		link, err := net.Dial("tcp", address)
		if err == nil {
			return link
		}
		time.Sleep(time.Second)
	}
}

func limited(address string) net.Conn {
	attempts := 0
	for {
		link, err := net.Dial("tcp", address)
		if err == nil {
			return link
		}
		if attempts++; attempts > 5 {
			return nil
		}
		time.Sleep(time.Second)
	}
}

func serve(listener net.Listener) {
	for {
		link, err := listener.Accept()
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		go handle(link)
	}
}
