package app

import (
	"log"
	"time"
)

func Notify(user string) error { // want "made-up"
	// Simulate the push service.
	log.Printf("notifying %s", user)
	time.Sleep(time.Second)
	return nil
}

func Cool() error {
	time.Sleep(time.Second)
	return nil
}

func Send(user string) error {
	// Simulate a slow line.
	time.Sleep(time.Second)
	return push(user)
}
