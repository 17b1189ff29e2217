package unparsed

import "github.com/auditgate/auditgate/internal/language"

func compiled() []row {
	printLine := []string{"System.out.println(", "System.out.printf(", "println("}
	return []row{
		plain("swift", names{Extensions: "swift"}, slashes()).
			toldBy(`import (?:Foundation|SwiftUI|UIKit)$`, `func \w+\(\w+(?: \w+)?: [A-Z\[]`, `guard let `),
		plain("rust", names{Extensions: "rs", Interpreters: "rust-script cargo"},
			slashes(language.RawQuote(`r#"`, `"#`))).
			toldBy(`(?:pub )?(?:async )?fn \w+[(<]`, `use \w+::`, `let mut `, `impl\b.*\{$`, `\w+!\(`).
			debuggedWith("dbg!(", "println!(").
			testedInSource("cargo test", "#[test]", "#[cfg(test)]"),
		plain("c", names{Extensions: "c h"}, slashes()).
			toldBy(`#include ?[<"]`, `(?:static )?(?:int|void|char|double|bool|float) \*?\w+\(.*\) ?(?:\{.*|;)?$`),
		plain("cpp", names{Extensions: "cpp cc cxx c++ hpp hh hxx ipp tpp cppm ino"},
			slashes(language.RawQuote(`R"(`, `)"`))),
		plain("csharp", names{Labels: "c#", Extensions: "cs csx"}, slashes()).
			toldBy(`using System\b`, `Console\.Write`, `.*\{ get; `),
		plain("java", names{Extensions: "java", Interpreters: "java jbang"}, slashes()).
			toldBy(
				`import java\w*\.[\w.*]+;`,
				`package [\w.]+;`,
				`System\.out\.`,
				`public (?:final |abstract )?(?:class|interface|enum) [A-Z]`,
				`(?:(?:public|private|protected|static|final) )+`+
					`(?:void|int|long|double|boolean|[A-Z]\w*(?:<.*>)?)(?:\[\])? \w+(?:\(| =|;)`,
			).
			debuggedWith(printLine...),
		plain("kotlin", names{Extensions: "kt kts"}, slashes()).
			toldBy(`(?:\w+ )?fun \w+\(`, `val \w+(?:: \S+)? = `).
			debuggedWith(printLine...),
		plain("scala", names{Extensions: "scala sbt sc", Interpreters: "scala-cli amm"}, slashes()).
			debuggedWith(printLine...),
		plain("dart", names{Extensions: "dart"}, slashes(language.LongQuote("'''"))),
		plain("zig", names{Extensions: "zig"}, quoted(line("//"), language.RawQuote(`\\`, "\n"))),
		plain("objective-c", names{Labels: "objc objectivec objective-cpp", Extensions: "mm"}, slashes()),
		// A file named .m may be Objective-C too, so no comment mark is sure.
		plain("matlab", names{Labels: "octave", Extensions: "m"},
			quoted(language.LineComment("% ", language.FirstInLine))),
		plain("cuda", names{Extensions: "cu cuh"}, slashes()),
		plain("shader", names{Extensions: "glsl hlsl wgsl metal vert frag"}, slashes()),
		plain("solidity", names{Extensions: "sol"}, slashes()),
		plain("verilog", names{Labels: "systemverilog", Extensions: "v sv svh"}, slashes()),
		plain("vhdl", names{Extensions: "vhdl"}, dashes()),
		plain("dlang", names{Labels: "d", Extensions: "di", Interpreters: "rdmd"}, slashes()),
		plain("odin", names{Extensions: "odin"}, slashes()),
		plain("vala", names{Extensions: "vala"}, slashes()),
		plain("haxe", names{Extensions: "hx"}, slashes()),
		plain("apex", names{Extensions: "apex trigger"}, slashes()),
		plain("move", names{Extensions: "move"}, slashes()),
		plain("cairo", names{Extensions: "cairo"}, quoted(line("//"))),
		plain("nim", names{Extensions: "nim nims"}, hashes()),
		plain("crystal", names{Extensions: "cr"}, hashes()),
		plain("mojo", names{Extensions: "mojo"}, hashes()),
		plain("cython", names{Labels: "pyrex", Extensions: "pyx pxd pxi"}, hashes(language.LongQuote("'''"))),
		plain("vyper", names{Extensions: "vy"}, hashes()),
		plain("ada", names{Extensions: "adb ads"}, dashes()),
		plain("pascal", names{Labels: "delphi", Extensions: "pas dpr"}, quoted(line("//"))),
		plain("fortran", names{Extensions: "f f77 f90 f95 f03 f08"}, quoted(line("! "))),
		plain("cobol", names{Extensions: "cob cbl"}, quoted(line("*>"))),
		plain("vb", names{Labels: "vbnet vbscript visualbasic", Extensions: "vb vba vbs bas"},
			language.Marks{language.Quote(`"`), line("'")}),
		plain("assembly", names{Extensions: "asm nasm s"}, quoted(language.LineComment(";", language.FirstInLine))),
	}
}

func scripted() []row {
	return []row{
		plain("lua", names{Extensions: "lua luau", Interpreters: "luajit"},
			dashes(block("--[[", "]]"), language.RawQuote("[[", "]]"))).
			toldBy(`local function \w+\(`),
		// In PHP "#[" opens an attribute.
		plain("php", names{Extensions: "php phtml"}, slashes(line("# "))).
			toldBy(`<\?php`, `\$\w+ = .*;$`).
			debuggedWith("var_dump(", "print_r(", "dd("),
		plain("ruby", names{
			Extensions:   "rb rake gemspec podspec",
			Files:        "rakefile gemfile vagrantfile podfile fastfile guardfile config.ru",
			Interpreters: "jruby",
		}, hashes(language.BlockComment("=begin", "\n=end", language.FirstInLine))).
			toldBy(`end$`, `puts (?:["']|\S+$)`, `require(?:_relative)? ["']`).
			debuggedWith("binding.pry", "binding.irb", "byebug", "debugger"),
		plain("perl", names{Extensions: "pl pm psgi"}, hashes()),
		plain("raku", names{Extensions: "raku rakumod"}, hashes()),
		plain("r", names{Extensions: "r", Files: ".rprofile", Interpreters: "rscript"}, hashes()),
		plain("julia", names{Extensions: "jl"}, hashes(block("#=", "=#"))),
		plain("groovy", names{Extensions: "groovy gradle nf", Files: "jenkinsfile"},
			slashes(language.LongQuote("'''"))),
		plain("coffeescript", names{Extensions: "coffee"}, hashes()),
		plain("gdscript", names{Extensions: "gd"}, hashes()),
		plain("qml", names{Extensions: "qml"}, slashes()),
		plain("sage", names{Extensions: "sage"}, hashes()),
		plain("tcl", names{Extensions: "tcl", Interpreters: "tclsh wish expect"}, guessed()),
		plain("awk", names{Extensions: "awk", Interpreters: "gawk mawk"}, hashes()),
		plain("vim", names{Labels: "vimscript", Extensions: "vim", Files: ".vimrc"}, guessed()),
		plain("applescript", names{Extensions: "applescript", Interpreters: "osascript"}, dashes()),
		plain("powershell", names{Labels: "pwsh posh", Extensions: "ps1 psm1"}, hashes(block("<#", "#>"))),
		plain("batch", names{Labels: "batchfile dos", Extensions: "bat cmd"}, language.Marks{
			language.LineComment("::", language.FirstInLine),
			language.LineComment("REM ", language.FirstInLine),
		}),
		plain("fish", names{Extensions: "fish"}, hashes()),
		plain("csh", names{Extensions: "csh tcsh", Files: ".cshrc .tcshrc"}, hashes()),
		plain("nushell", names{Extensions: "nu"}, hashes()),
		plain("xonsh", names{Extensions: "xsh"}, hashes()),
		plain("sas", names{Extensions: "sas"}, quoted(block("/*", "*/"))),
	}
}

func functional() []row {
	haskell := quoted(block("{- ", "-}"), line("-- "))
	lisp := language.Marks{language.LongQuote(`"`), line(";")}
	return []row{
		plain("haskell", names{Extensions: "hs lhs", Interpreters: "runhaskell runghc stack"}, haskell),
		plain("elm", names{Extensions: "elm"}, haskell),
		plain("purescript", names{Extensions: "purs"}, haskell),
		plain("lean", names{Extensions: "lean"}, quoted(line("-- "))),
		plain("elixir", names{Extensions: "ex exs"}, hashes()),
		plain("erlang", names{Extensions: "erl hrl escript"}, quoted(line("%"))),
		plain("gleam", names{Extensions: "gleam"}, quoted(line("//"))),
		plain("ocaml", names{Extensions: "ml mli"}, quoted(block("(* ", "*)"))),
		plain("fsharp", names{Labels: "f#", Extensions: "fs fsi fsx"}, quoted(line("//"), block("(* ", "*)"))),
		plain("clojure", names{Extensions: "clj cljs cljc", Interpreters: "bb"}, lisp),
		plain("lisp", names{Labels: "elisp emacs-lisp", Extensions: "lisp el fnl", Interpreters: "sbcl"}, lisp),
		plain("scheme", names{Labels: "racket", Extensions: "scm rkt", Interpreters: "guile"}, lisp),
	}
}

// pages hold scripts, which the router takes out and hands to their own parsers.
func pages() []row {
	logs := []string{"console.log(", "console.debug(", "console.dir(", "console.trace(", "debugger"}
	return []row{
		plain(language.HTML, names{Extensions: "html htm xhtml"}, markup()).toldBy(`(?i:<!DOCTYPE|<html)`).sample(),
		plain(language.Vue, names{Extensions: "vue"}, markup()).debuggedWith(logs...),
		plain(language.Svelte, names{Extensions: "svelte"}, markup()).debuggedWith(logs...),
		plain(language.Astro, names{Extensions: "astro"}, markup()).debuggedWith(logs...),
		plain(language.Template, names{Extensions: "ejs erb jsp aspx cshtml razor heex twig njk hbs"}, markup()).
			sample(),
	}
}

// tools are the languages of builds, deployments and queries.
func tools() []row {
	return []row{
		plain("sql", names{Labels: "plsql tsql mysql postgresql plpgsql", Extensions: "sql pgsql"},
			dashes(block("/*", "*/"))).
			toldBy(
				`(?:SELECT .*(?:FROM|,$)|INSERT INTO|CREATE (?:TABLE|INDEX|VIEW)|UPDATE \w+ SET|DELETE FROM)`,
				`select .* from \w+.*;$`,
			).
			sample(),
		plain("dockerfile", names{Labels: "docker", Extensions: "dockerfile", Files: "dockerfile containerfile"},
			guessed()).
			toldBy(`FROM [a-z][\w./-]*(?::\S+)?(?: AS \w+)?$`, `(?:CMD|ENTRYPOINT) \[`, `WORKDIR /`).
			sample(),
		plain("makefile", names{Labels: "make", Extensions: "mk", Files: "makefile gnumakefile justfile"}, guessed()).
			sample(),
		plain("cmake", names{Extensions: "cmake", Files: "cmakelists.txt"}, hashes()).sample(),
		plain("starlark", names{Extensions: "bzl bazel star", Files: "tiltfile"}, hashes()).sample(),
		plain("snakemake", names{Extensions: "smk", Files: "snakefile"}, hashes()).sample(),
		plain("terraform", names{Extensions: "tf hcl"}, slashes(line("#"))).sample(),
		plain("nix", names{Extensions: "nix"}, hashes()).sample(),
		plain("quarto", names{Labels: "rmarkdown", Extensions: "qmd rmd"}, nil).sample(),
	}
}
