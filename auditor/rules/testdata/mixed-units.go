package fixture

import "time"

func wait(seconds int, fiveSeconds time.Duration) {
	time.Sleep(5)                      // want "nanoseconds"
	time.Sleep(time.Duration(seconds)) // want "named in seconds"
	time.Sleep(time.Duration(seconds) * time.Second)
	time.Sleep(fiveSeconds)
	time.Sleep(1e9)
}
