package fixture

func each(job func()) {
	go func() {
		wg.Add(1) // want advice "before this goroutine"
		defer wg.Done()
		job()
	}()
	go func() {
		count.Add(1)
		defer wg.Done()
	}()
}
