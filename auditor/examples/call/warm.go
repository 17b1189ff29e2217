package call

import "sync"

// warm holds the one Python that was started ahead of need.
var warm struct {
	sync.Mutex
	// keepers counts the callers of KeepWarm that have not yet stopped.
	keepers int
	spare   *interpreter
	place   place
	// tidying counts the goroutines that close a used Python and start the next.
	tidying sync.WaitGroup
}

// place is what decides which interpreter and which packages a Python has.
type place struct{ root, folder, home string }

// KeepWarm has each Python run start the interpreter for the next, which is
// most of what a run costs. It is for a server, which calls stop before it exits.
func KeepWarm() (stop func() error) {
	warm.Lock()
	defer warm.Unlock()
	warm.keepers++
	return sync.OnceValue(func() error {
		warm.Lock()
		warm.keepers--
		warm.Unlock()
		warm.tidying.Wait()
		replaceSpare(nil, place{})
		return nil
	})
}

func replaceSpare(spare *interpreter, at place) {
	warm.Lock()
	old := warm.spare
	warm.spare, warm.place = spare, at
	warm.Unlock()
	if old != nil {
		old.close()
	}
}

// pythonFor returns an interpreter that has run nothing. Only code that needs no
// installed package gets a spare one, since packages may have changed while it waited.
func pythonFor(p *Program, alone bool) (python *interpreter, release func(), err error) {
	at := place{p.tree.Project.Dir(), p.folder(), p.tree.Project.Settings.Home}
	warm.Lock()
	if alone && warm.spare != nil && warm.place == at && warm.spare.waits() {
		python, warm.spare = warm.spare, nil
	}
	warm.Unlock()
	if python == nil {
		if python, err = startPython(p, alone); err != nil {
			return nil, nil, err
		}
	}
	return python, func() {
		warm.Lock()
		kept := warm.keepers > 0
		if kept {
			warm.tidying.Go(func() {
				if alone {
					if next, err := startPython(p, alone); err == nil {
						replaceSpare(next, at)
					}
				}
				python.close()
			})
		}
		warm.Unlock()
		if !kept {
			python.close()
		}
	}, nil
}

func (i *interpreter) waits() bool {
	select {
	case <-i.ended:
		return false
	default:
		return true
	}
}
