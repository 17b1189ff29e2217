package setup

import (
	"fmt"
	"os/exec"
	"strings"
)

func (d *doctor) checkClients() {
	found := false
	for _, c := range clients() {
		for _, user := range []bool{false, true} {
			j := &job{Options: Options{Machine: d.Machine, User: user}, client: c, checking: true}
			if j.within(j.mcp) != "" && d.checkClient(j) {
				found = true
			}
		}
	}
	if !found {
		d.say(
			"clients",
			Warning,
			"run `auditgate setup CLIENT` with one of "+strings.Join(Clients(), ", "),
			"no client is set up, here or for this user",
		)
	}
}

// checkClient reports whether the client's settings mention auditgate at all.
func (d *doctor) checkClient(j *job) bool {
	file, err := j.open(j.mcp)
	if err != nil || !strings.Contains(file.text, entryName) {
		return false
	}
	again := "run `auditgate setup " + j.name + "`"
	if j.User {
		again = "run `auditgate setup " + j.name + " --user`"
	}
	var server entry
	var isSet bool
	doc, err := j.parseServers(file)
	if err == nil {
		isSet, err = doc.get([]string{j.servers, entryName}, &server)
	}
	switch {
	case err != nil:
		d.fault(j.name, fmt.Errorf("%s: %w", file.Name, err), "mend the file, then "+again)
	case !isSet:
		return false
	case server.Command == "":
		d.say(j.name, OK, "", "%s names a shared server, which was not checked", file.Name)
	default:
		d.checkEntry(j, file, server, again)
	}
	return true
}

// checkEntry goes by what setup would change, were it run from the entry's own program.
func (d *doctor) checkEntry(j *job, file *File, server entry, again string) {
	if _, err := exec.LookPath(server.Command); err != nil {
		d.say(j.name, Fault, again, "%s starts %s, which is gone or cannot be run", file.Name, server.Command)
		return
	}
	j.Program = server.Command
	if err := j.edit(); err != nil {
		d.fault(j.name, err, again)
		return
	}
	var current, stale []string
	for _, f := range j.plan.Files {
		if described := fmt.Sprintf("%s (%s)", f.Name, strings.Join(f.Holds, ", ")); f.Action() == Keep {
			current = append(current, described)
		} else {
			stale = append(stale, described)
		}
	}
	switch off := j.hooksTurnedOff(); {
	case len(stale) > 0:
		d.say(j.name, Warning, again, "missing or out of date: %s", strings.Join(stale, "; "))
	case off != "":
		d.say(j.name, Warning, "remove disableAllHooks", "%s turns the hooks off", off)
	default:
		d.say(j.name, OK, "", "%s", strings.Join(current, "; "))
	}
}

// hooksTurnedOff names the file that sets Claude Code's disableAllHooks, if one does.
func (j *job) hooksTurnedOff() string {
	for _, file := range j.plan.Files {
		if doc, err := parseJSON(file.text, false); err == nil && holds(doc, []string{"disableAllHooks"}, true) {
			return file.Name
		}
	}
	return ""
}
