package fixture

type Item struct{ Done bool }

func slips(items []Item, pointers []*Item) {
	all := make([]Item, len(items)) // want "after these zero values"
	kept := make([]Item, 0, len(items))
	for _, item := range items {
		item.Done = true
		all = append(all, item)
		kept = append(kept, item)
	}
	for _, item := range items {
		item.Done = true // want "is a copy"
	}
	for _, item := range pointers {
		item.Done = true
	}
}
