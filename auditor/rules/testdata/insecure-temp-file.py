import tempfile
from tempfile import mktemp

tempfile.mktemp()  # want "another process"
mktemp(suffix=".txt")  # want "another process"
open("/tmp/report.txt", "w")  # want advice "another process"
open("/tmp/report.txt")
tempfile.mkstemp()
factory.mktemp("data")

import os, tempfile

open(os.path.join(tempfile.gettempdir(), "export.csv"), "w")  # want advice "take this name"
open(os.path.join(tempfile.mkdtemp(), "export.csv"), "w")
