package integrity

import "context"

func (c *comparison) prove(context.Context) {}
