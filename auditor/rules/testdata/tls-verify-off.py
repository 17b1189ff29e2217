import ssl

import aiohttp
import httpx
import requests
from requests import post as send

requests.get(url, verify=False)  # want "certificate is not checked"
send(url, verify=False)  # want "certificate is not checked"
httpx.AsyncClient(verify=False)  # want "certificate is not checked"
aiohttp.TCPConnector(ssl=False)  # want "certificate is not checked"
ssl._create_unverified_context()  # want "certificate is not checked"
ssl._create_default_https_context = ssl._create_unverified_context  # want "certificate is not checked"
session = requests.Session()
session.verify = False  # want "certificate is not checked"
context = ssl.create_default_context()
context.check_hostname = False  # want advice "host name"
context.verify_mode = ssl.CERT_NONE  # want "certificate is not checked"
if insecure:
    context.verify_mode = ssl.CERT_NONE  # want advice "certificate is not checked"

requests.get(url, verify="company-ca.pem")
requests.get(url, verify=settings.VERIFY)
archive.load(name, verify=False)
archive.verify = False
context.verify_mode = ssl.CERT_REQUIRED
hint = "requests.get(url, verify=False)"


VERIFY = False


def const_case(u: str) -> str:
    return requests.get(u, timeout=1, verify=VERIFY).text  # want "is not checked"


def kwargs_case(u: str) -> str:
    opts = {"timeout": 1, "verify": False}
    return requests.get(u, **opts).text  # want "is not checked"


class SelfCase:
    def __init__(self) -> None:
        self.s = requests.Session()
        self.s.verify = False  # want "is not checked"


async def httpx_case(u: str) -> None:
    async with httpx.AsyncClient(verify=False) as c:  # want "is not checked"
        await c.get(u)


def quiet_server_cases() -> ssl.SSLContext:
    c = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    c.verify_mode = ssl.CERT_NONE
    return c

given_session.get(url, verify=False)  # want advice "not checked"
MongoClient(uri, tlsAllowInvalidCertificates=True)  # want "not checked"
