package flow

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// ref is an object, a function or a class of the project.
type ref struct {
	object cell
	// function runs with the variables of closure, and with self if it is a method.
	function *syntax.Function
	closure  *frame
	self     *Value
	class    Node
}

func (r ref) isObject() bool { return r.object != 0 }

// object is a list, a map or an instance at one moment. It never changes.
type object struct {
	// items are the elements of a list, or else what is under each of the keys.
	keys   []string
	items  []*Value
	isList bool
	// loose is set if it may have other items, or have them elsewhere.
	loose bool
	// mayBeEmpty is set if only some paths have put anything in it, and ifEmpty is what is known on the others.
	mayBeEmpty bool
	ifEmpty    proofs
	// rest is what any other key may give, and restKeys what those keys are.
	rest, restKeys *Value
	// class is that of an instance, and elementType is what a Go slice is declared to hold.
	class, elementType Node
}

const (
	mostItems      = 64
	deepestContent = 3
)

func (m *Machine) allocate(o *object) *Value {
	at := m.newCell()
	m.write(at, content{object: o})
	return &Value{refs: []ref{{object: at}}}
}

func (m *Machine) newList(items ...*Value) *Value {
	list := &object{isList: true}
	for _, item := range items {
		list.push(item)
	}
	return m.allocate(list)
}

// someOf returns a list of any number of such elements.
func (m *Machine) someOf(element *Value) *Value {
	return m.allocate(&object{isList: true, loose: true, items: []*Value{cmp.Or(element, own)}})
}

func (m *Machine) objectsOf(v *Value) (all []*object) {
	for _, r := range cmp.Or(v, own).refs {
		if o := m.read(r.object).object; r.isObject() && o != nil {
			all = append(all, o)
		}
	}
	return all
}

// Items returns the elements of a value that is one list, and whether their number and order are certain.
func (m *Machine) Items(v *Value) (items []*Value, certain bool) {
	if all := m.objectsOf(v); len(all) == 1 && all[0].isList {
		return all[0].items, !all[0].loose && len(v.marks) == 0
	}
	return nil, false
}

// change alters each object that the value may be.
func (m *Machine) change(v *Value, alter func(*object)) {
	for _, r := range v.refs {
		if old := m.read(r.object).object; r.isObject() && old != nil {
			changed := old.clone()
			if alter(changed); len(v.refs) > 1 {
				changed = joinObjects(old, changed)
			}
			m.write(r.object, content{object: changed})
		}
	}
}

func (o *object) clone() *object {
	copied := *o
	copied.keys, copied.items = slices.Clip(o.keys), slices.Clone(o.items)
	return &copied
}

func (o *object) push(v *Value) {
	o.mayBeEmpty = false
	switch {
	case !o.isList:
		o.rest, o.loose = join(o.rest, v), true
	case len(o.items) < mostItems:
		o.items = append(o.items, v)
	default:
		o.items[mostItems-1], o.loose = join(o.items[mostItems-1], v), true
	}
}

// find returns the position in items that a key is sure to have.
func (o *object) find(key *Value) (int, bool) {
	if o.isList {
		i, exact := key.position()
		if i < 0 {
			i += len(o.items)
		}
		return i, exact && !o.loose && i >= 0 && i < len(o.items)
	}
	text, exact := key.key()
	i := slices.Index(o.keys, text)
	return i, exact && i >= 0
}

func (o *object) put(key, v *Value) {
	o.mayBeEmpty = false
	text, exact := key.key()
	switch i, found := o.find(key); {
	case found:
		o.items[i] = v
	case o.isList:
		o.push(v)
		o.loose = true
	case exact && len(o.keys) < mostItems:
		o.keys, o.items = append(o.keys, text), append(o.items, v)
	default:
		o.rest, o.restKeys, o.loose = join(o.rest, v), join(o.restKeys, key.blurred()), true
	}
}

// get returns nil if nothing is under the key.
func (o *object) get(key *Value) *Value {
	text, exact := key.key()
	switch i, found := o.find(key); {
	case found:
		return o.items[i]
	case !exact || o.isList:
		return o.anyItem()
	case o.rest != nil && o.restKeys == nil && !o.rest.IsObject():
		return o.rest.item(text)
	case o.restKeys != nil && o.rest.IsOutside() && !o.restKeys.IsOutside(): // it may have been put under any other key
		return o.rest.Escaped(library.Doubted)
	}
	return o.rest
}

func (o *object) anyItem() *Value {
	all := o.rest
	if all != nil && o.restKeys == nil && !all.IsObject() {
		all = all.part(eachItem)
	}
	for _, item := range o.items {
		all = join(all, item)
	}
	return all
}

func (o *object) anyKey() *Value {
	if o.isList {
		return anyNumber
	}
	all := o.restKeys
	if all == nil && o.rest != nil {
		all = o.rest.part(eachKey).indirect()
	}
	for _, key := range o.keys {
		all = join(all, textOf(key))
	}
	return all
}

func (o *object) under(known proofs) *object {
	if o == nil || len(known) == 0 {
		return o
	}
	proved := o.clone()
	for i, item := range o.items {
		proved.items[i] = item.under(known)
	}
	proved.rest, proved.restKeys = o.rest.under(known), o.restKeys.under(known)
	return proved
}

func joinObjects(a, b *object) *object {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	if len(a.items) < len(b.items) {
		a, b = b, a
	}
	both := a.clone()
	both.loose = a.loose || b.loose || len(a.items) != len(b.items)
	both.rest, both.restKeys = join(a.rest, b.rest), join(a.restKeys, b.restKeys)
	for i, item := range b.items {
		if a.isList != b.isList {
			both.push(item)
		} else if a.isList {
			both.items[i] = join(a.items[i], item)
		} else if at := slices.Index(a.keys, b.keys[i]); at >= 0 {
			both.items[at] = join(a.items[at], item)
		} else {
			both.put(textOf(b.keys[i]), item.blurred())
		}
	}
	for i, key := range a.keys {
		if !slices.Contains(b.keys, key) { // the other path leaves it as it was
			both.items[i] = join(a.items[i], cmp.Or(b.get(textOf(key)), own))
		}
	}
	return both
}

// index returns container[key].
func (m *Machine) index(container, key *Value) *Value {
	if i, exact := key.position(); exact && container.exact && container.sort == TextSort {
		if letters := []rune(container.text); -len(letters) <= i && i < len(letters) {
			return textOf(string(letters[(i+len(letters))%len(letters)]))
		}
	}
	text, exact := key.key()
	if !exact {
		text = eachValue
	}
	var found *Value
	for _, o := range m.objectsOf(container) {
		if exact && o.class.Exists() {
			found = join(found, m.field(container, o, text))
		} else {
			found = join(found, o.get(key))
		}
	}
	switch {
	case !container.IsObject() || container.IsOutside():
		found = join(found, container.item(text).underKey(key).indirect())
	case found == nil: // code that was not followed may have put it there
		found = unknown
	}
	if !exact && !m.isOutside(container) { // what a table of the program's has is one of its keys
		found = found.with(func(v *Value) {
			v.exact, v.present, v.ifTrue = false, false, proving(key, library.Harmless)
		})
	}
	return found.under(m.known)
}

// Under returns what a container has under a key.
func (m *Machine) Under(container *Value, key string) *Value { return m.index(container, textOf(key)) }

// elements returns what any of a container's elements or values may be.
func (m *Machine) elements(container *Value) (all *Value) {
	for _, o := range m.objectsOf(container) {
		all = join(all, o.anyItem())
	}
	if !container.IsObject() || container.IsOutside() {
		all = join(all, container.part(eachItem).indirect())
	}
	return cmp.Or(all, unknown).under(m.known)
}

// values returns what any of a map's values may be.
func (m *Machine) values(container *Value) *Value {
	if container.IsObject() {
		return m.elements(container)
	}
	return container.part(eachValue).indirect().under(m.known)
}

// keys returns what any of a container's keys may be.
func (m *Machine) keys(container *Value) (all *Value) {
	for _, o := range m.objectsOf(container) {
		all = join(all, o.anyKey())
	}
	if !container.IsObject() && m.isPython() { // where a loop over a map gives its keys
		return m.elements(container)
	}
	if !container.IsObject() {
		return container.part(eachKey).indirect().under(m.known)
	}
	return cmp.Or(all, unknown).under(m.known)
}

// iterate returns what a for loop takes from a container.
func (m *Machine) iterate(container *Value) *Value {
	if all := m.objectsOf(container); len(all) > 0 && !all[0].isList && m.isPython() {
		return m.keys(container)
	}
	return m.elements(container)
}

// Flatten returns a value whose marks include those of all that it contains.
// What is in an instance is in doubt, since its own methods say what it reads as.
func (m *Machine) Flatten(v *Value) *Value { return m.flatten(v, library.Doubted) }

func (m *Machine) flatten(v *Value, inInstance library.Safety) *Value {
	if !v.IsObject() {
		return v.under(m.known)
	}
	all, seen := derived(v), 0
	var add func(v *Value, depth int, known library.Safety)
	add = func(v *Value, depth int, known library.Safety) {
		for _, o := range m.objectsOf(v) {
			for i, item := range slices.Concat(o.items, []*Value{o.rest, o.restKeys}) {
				if seen++; seen > 4*mostItems {
					return
				}
				if v.name == "net/url.URL()" && i < len(o.keys) && !words.OneOf(o.keys[i], "Host", "Opaque") {
					item = item.Escaped(library.Host | library.Redirect)
				}
				inner := known
				switch {
				case o.class.Exists():
					inner |= inInstance
				case len(o.items) > 1 && v.name == "" || !o.isList:
					inner |= library.Mixed
				}
				if inner != 0 && item.IsOutside() {
					item = item.Escaped(inner)
				}
				if all.marks = joinMarks(all.marks, item.Marks()); depth > 0 {
					add(item, depth-1, inner)
				}
			}
		}
	}
	add(v, deepestContent, 0)
	m.fuel -= seen / 8
	return all.under(m.known)
}

// isOutside reports whether outside input is part of a value or of anything that it contains.
func (m *Machine) isOutside(v *Value) bool {
	left := 4 * mostItems
	var holds func(v *Value, depth int) bool
	holds = func(v *Value, depth int) bool {
		if left--; v == nil || left < 0 || v.IsOutside() {
			return v.IsOutside()
		}
		inner := func(item *Value) bool { return holds(item, depth-1) }
		return depth >= 0 && slices.ContainsFunc(v.refs, func(r ref) bool {
			o := m.read(r.object).object
			return r.isObject() && o != nil &&
				(slices.ContainsFunc(o.items, inner) || inner(o.rest) || inner(o.restKeys))
		})
	}
	found := holds(v, deepestContent)
	m.fuel -= (4*mostItems - left) / 8
	return found
}

// NewMap returns an object with the given keys, and with rest under any other.
func (m *Machine) NewMap(keys []string, items []*Value, rest *Value) *Value {
	return m.allocate(&object{keys: keys, items: items, rest: rest})
}

// madeUpID starts the ID of a part that has no name of its own, as outside input always has.
const madeUpID = "#"

func (m *Machine) freshID() string {
	m.ids++
	return madeUpID + strconv.Itoa(m.ids)
}
