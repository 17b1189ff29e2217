package fixture

func count(words []string) map[string]int {
	var counts map[string]int
	for _, word := range words {
		counts[word]++ // want "counts is nil here"
	}
	return counts
}

func wrongTest(err error, user *User) string {
	if err == nil {
		return err.Error() // want "err is nil here"
	}
	if user == nil && user.Active { // want "user is nil here"
		return ""
	}
	return user.Name
}

func quiet(raw []byte, user *User) int {
	var decoded map[string]int
	json.Unmarshal(raw, &decoded)
	decoded["a"] = 1
	var lazy map[string]int
	if lazy["a"] == 0 {
		lazy = map[string]int{}
	}
	var empty *User
	if user == nil {
		return user.Count() + int(unsafe.Sizeof(empty.Name))
	}
	return 0
}

func mayNotComeBack(user *User, table Table) {
	if user == nil {
		logger.Fatalw("no user")
	}
	if table == nil {
		table.Init()
		table[user.Name] = 1
	}
	var four *[4]int
	for i := range *four {
		print(i)
	}
}

func crash() {
	var nowhere *int32
	*nowhere = 0 // want advice "nowhere is nil"
}

func (u *User) Greet() {}

func boundOrChecked(user, owner *User, err *Failure) func() {
	if user == nil {
		return user.Greet // want advice "user is nil"
	}
	if err == nil {
		print(err.Error())
	}
	var failure error
	if owner == nil {
		failure = ErrNoOwner
	}
	must(failure)
	return owner.OnExit
}

func loggerEndsIt(user, owner *User) string {
	if user == nil {
		log.Exitf("no user")
	}
	if owner == nil {
		logger.Log(LevelFatal, "no owner")
	}
	return user.Name + owner.Name
}
