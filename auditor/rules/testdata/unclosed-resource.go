package fixture

import (
	"bufio"
	"context"
	"database/sql"
	"io"
	"net/http"
	"os"
)

func leaked(path string) ([]byte, error) {
	file, err := os.Open(path) // want "never closed"
	if err != nil {
		return nil, err
	}
	return io.ReadAll(file)
}

func body(url string) ([]byte, error) {
	reply, err := http.Get(url) // want "never closed"
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reply.Body)
}

func deferred(url string) ([]byte, error) {
	reply, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	return io.ReadAll(reply.Body)
}

func returned(path string) (*os.File, error) {
	file, err := os.Open(path)
	return file, err
}

func badStatus(url string) error {
	reply, err := http.Get(url) // want advice "return at line 48"
	if err != nil {
		return err
	}
	if reply.StatusCode != 200 {
		return errStatus
	}
	defer reply.Body.Close()
	return nil
}

func missing(path string) error {
	file, err := os.Open(path)
	if os.IsNotExist(err) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func firstRow(db *sql.DB) bool {
	rows, _ := db.Query("SELECT 1") // want "never closed"
	return rows.Next()
}

func allRows(db *sql.DB) (count int) {
	rows, _ := db.Query("SELECT 1")
	for rows.Next() {
		count++
	}
	return count
}

func uncancelled(parent context.Context) {
	lost, _ := context.WithCancel(parent) // want advice "never cancelled"
	kept, cancel := context.WithCancel(lost)
	defer cancel()
	work(kept)
}

func eachRound(paths []string) {
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		defer file.Close() // want advice "every round"
	}
}

func readLater(path string) {
	file, _ := os.Open(path)
	lines := bufio.NewScanner(file)
	go func() {
		for lines.Scan() {
		}
	}()
}
