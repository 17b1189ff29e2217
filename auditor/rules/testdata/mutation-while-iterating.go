package fixture

func dropEmpty(names []string, p *Pool) {
	for i, name := range names {
		if name == "" {
			names = append(names[:i], names[i+1:]...) // want advice "names"
		}
	}
	for i := 0; i < len(p.jobs); i++ {
		if p.jobs[i].done {
			p.jobs = slices.Delete(p.jobs, i, i+1) // want advice "p.jobs"
		}
	}
}

func quiet(names []string, seen map[string]bool) {
	for i := 0; i < len(names); i++ {
		if names[i] == "" {
			names = append(names[:i], names[i+1:]...)
			i--
		}
	}
search:
	for i, name := range names {
		switch name {
		case "":
			names = append(names[:i], names[i+1:]...)
			break search
		}
	}
	for name := range seen {
		delete(seen, name)
	}
}
