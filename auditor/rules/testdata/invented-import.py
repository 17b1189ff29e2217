import os.path
import os.files  # want "no module os.files"
import urllib.parse, concurrent.futures, xml.etree.ElementTree
import winreg, tomllib, imp, distutils.core, compression.zstd
import urllib2  # want advice "Python 2"
import requests.nothing
from asyncio.groups import TaskGroup  # want "no module asyncio.groups"
from collections import ChainMap, OrderedSet, abc  # want "collections has no attribute OrderedSet"
from itertools import batched, flatten  # want "flatten"
from typing import Optional, dataclass  # want "dataclass"
from os import startfile, _exit
from subprocess import STARTF_FORCEOFFFEEDBACK
from . import json
from .types import User
from secrets import API_KEY
from statistics import summarize  # want advice "summarize"
from calendar import isleap, next_month  # want "next_month"
from test import helpers
from parser import Parser

try:
    from functools import memoize
except ImportError:
    from functools import remember

if sys.version_info >= (3, 16):
    from math import cube

try:
    from urlparse import urlparse
except Exception:
    from urllib.parse import urlparse

try:
    from itertools import zip_longest
except:
    from itertools import izip_longest as zip_longest  # want advice "izip_longest"
