package fixture

func (c *Cache) early(key string) int {
	c.mu.Lock() // want advice "line 6"
	if key == "" {
		return 0
	}
	c.mu.Unlock()
	return 1
}

func (c *Cache) deferred(key string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if key == "" {
		return 0
	}
	return 1
}

func (c *Cache) each(key string) int {
	c.mu.RLock()
	if key == "" {
		c.mu.RUnlock()
		return 0
	}
	c.mu.RUnlock()
	return 1
}

func (c *Cache) oneCase(kind int) {
	c.mu.Lock() // want advice "line 38"
	switch kind {
	case 1:
		c.mu.Unlock()
		return
	case 2:
		return
	}
	c.mu.Unlock()
}

func (c *Cache) deferredInAClosure(key string) int {
	c.mu.Lock()
	defer func() { c.mu.Unlock() }()
	return len(key)
}
