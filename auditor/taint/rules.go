package taint

import (
	"slices"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow/library"
)

// hazardKind is the rule for one hazard.
type hazardKind struct {
	audit.RuleInfo
	// harm follows the input's name in a finding's message.
	harm, fix string
}

// Rules describes the rules of this package.
func Rules() (all []audit.RuleInfo) {
	for hazard := library.SQL; hazard <= library.Trust; hazard <<= 1 {
		all = append(all, kindOf(hazard).RuleInfo)
	}
	return all
}

func kindOf(hazard library.Safety) *hazardKind {
	k := kinds()[hazard]
	k.Stage, k.Category, k.Blocking = audit.StageProject, audit.Security, hazard != library.Trust
	if k.Severity == "" {
		k.Severity = audit.High
	}
	k.Languages = []audit.Language{audit.Python, audit.JavaScript, audit.TypeScript, audit.TSX, audit.Go}
	if hazard&(library.Deserialization|library.XML|library.Code|library.Trust) != 0 {
		k.Languages = slices.DeleteFunc(k.Languages, func(l audit.Language) bool { return l == audit.Go })
	}
	return &k
}

func rule(name string, cwe int, harm, fix string, doc audit.Doc) hazardKind {
	const header = "from flask import redirect, request, session\n\n\ndef view():\n    "
	doc.Example, doc.Instead = header+doc.Example, header+doc.Instead
	return hazardKind{audit.RuleInfo{Name: name, CWE: cwe, Doc: doc}, harm, fix}
}

var kinds = sync.OnceValue(func() map[library.Safety]hazardKind {
	trust := rule("input-in-session", 501, "is stored in the session unchecked",
		"check it before you store it, or treat it as input where it is read", audit.Doc{
			What:    "Finds outside input that is stored in the session as it came.",
			Why:     "Other code takes what is in the session for checked.",
			Example: `session["role"] = request.form["role"]`,
			Instead: `session["page"] = int(request.form["page"])`,
		})
	trust.Severity = audit.Low
	return map[library.Safety]hazardKind{
		library.Trust: trust,
		library.SQL: rule("sql-injection", 89, "is placed in the SQL as text",
			"pass it as a bound parameter, or if it is a name, choose it from a fixed list", audit.Doc{
				What:    "Finds SQL that is built from outside input or from a parameter, and then run.",
				Why:     "Whoever chooses the value can rewrite the statement.",
				Example: `db.execute(f"SELECT * FROM users WHERE name = '{request.args['name']}'")`,
				Instead: `db.execute("SELECT * FROM users WHERE name = ?", (request.args["name"],))`,
			}),
		library.XPath: rule("xpath-injection", 643, "is placed in the XPath query as text",
			"pass it as a variable of the query", audit.Doc{
				What:    "Finds outside input in the text of an XPath query.",
				Why:     "Whoever chooses the value can select any part of the document.",
				Example: `staff.xpath(f"//user[@id='{request.args['id']}']")`,
				Instead: `staff.xpath("//user[@id=$id]", id=request.args["id"])`,
			}),
		library.LDAP: rule("ldap-injection", 90, "is placed in the LDAP filter as text",
			"escape it with the library's filter escape", audit.Doc{
				What:    "Finds outside input in the text of an LDAP filter.",
				Why:     "Whoever chooses the value can match any entry.",
				Example: `directory.search(BASE, f"(uid={request.args['name']})")`,
				Instead: `directory.search(BASE, f"(uid={escape_filter_chars(request.args['name'])})")`,
			}),
		library.Path: rule("path-traversal", 22, "can lead this path outside its folder",
			"resolve the path and check that it is inside the folder, or keep only its last part", audit.Doc{
				What: "Finds a file that is reached under a name from outside, " +
					"or under a parameter in a fixed folder.",
				Why:     "A name with .. or a leading slash reaches any file.",
				Example: `os.remove(os.path.join("files", request.args["name"]))`,
				Instead: `os.remove(os.path.join("files", os.path.basename(request.args["name"])))`,
			}),
		library.Host: rule("request-forgery", 918, "chooses the host that this server requests",
			"use a fixed host, or check the host against a list", audit.Doc{
				What:    "Finds a request to a host that outside input chooses.",
				Why:     "The caller can reach the server's own network, and read what it answers.",
				Example: `requests.get(request.args["url"], timeout=5)`,
				Instead: `requests.get("https://api.example.com/", params={"q": request.args["q"]}, timeout=5)`,
			}),
		library.Redirect: rule("open-redirect", 601, "chooses the site that the visitor is sent to",
			"send only to a fixed list of targets, or check that the target is on this site", audit.Doc{
				What:    "Finds a redirect to a site that outside input chooses.",
				Why:     "A link to this site can then lead to a copy of it.",
				Example: `return redirect(request.args["next"])`,
				Instead: `return redirect(PAGES.get(request.args["next"], "/"))`,
			}),
		library.HTML: rule("html-injection", 79, "becomes markup",
			"escape it, or pass it to a template as a variable", audit.Doc{
				What:    "Finds outside input that is sent back in HTML, unescaped.",
				Why:     "A crafted link then runs script as the visitor.",
				Example: `return flask.make_response(f"<p>{request.args['name']}</p>")`,
				Instead: `return flask.make_response(f"<p>{html.escape(request.args['name'])}</p>")`,
			}),
		library.Template: rule("template-injection", 1336, "becomes part of a template's source",
			"keep the template fixed, and pass the value to it as a variable", audit.Doc{
				What:    "Finds outside input in the source of a template.",
				Why:     "A template can run code on the server.",
				Example: `return flask.render_template_string("Hello " + request.args["name"])`,
				Instead: `return flask.render_template_string("Hello {{ name }}", name=request.args["name"])`,
			}),
		library.Deserialization: rule("unsafe-deserialization", 502, "is loaded in a way that lets it run code",
			"use JSON or a safe loader for anything that others can write", audit.Doc{
				What:    "Finds pickle, marshal, shelve and YAML loaders that can build any object.",
				Why:     "Whoever writes the data can run code in this process.",
				Example: `return yaml.load(request.data, Loader=yaml.Loader)`,
				Instead: `return yaml.safe_load(request.data)`,
			}),
		library.XML: rule("xml-external-entities", 611, "is parsed as XML with external entities on",
			"turn external entities off in the parser", audit.Doc{
				What:    "Finds outside input that is parsed as XML with external entities on.",
				Why:     "The document can make the server read its own files, or request other hosts.",
				Example: `lxml.etree.fromstring(request.data, lxml.etree.XMLParser(resolve_entities=True))`,
				Instead: `lxml.etree.fromstring(request.data, lxml.etree.XMLParser(resolve_entities=False))`,
			}),
		library.Command: rule("command-injection", 78, "chooses what this command runs",
			"start a fixed program with a list of arguments and no shell, or quote the value", audit.Doc{
				What:    "Finds outside input in a shell's command line, or as the program to start.",
				Why:     "Whoever chooses the value can run any command, even where the policy allows the call.",
				Example: `subprocess.run("host " + request.args["name"], shell=True)`,
				Instead: `subprocess.run(["host", "--", request.args["name"]])`,
			}),
		library.Code: rule("code-injection", 94, "is run as code",
			"parse it as data, or choose from a fixed table of operations", audit.Doc{
				What:    "Finds outside input in text that is run as code.",
				Why:     "Whoever chooses the value can run anything, even where the policy allows the call.",
				Example: `return eval(request.args["sum"])`,
				Instead: `return ast.literal_eval(request.args["sum"])`,
			}),
	}
})
