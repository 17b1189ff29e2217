import marshal
import pickle
import shelve

import torch
import yaml


def loads(data, path, request):
    pickle.loads(data)  # want advice "run code"
    pickle.loads(request.body)  # want "run code"
    marshal.loads(data)  # want advice "run code"
    shelve.open(path)  # want advice "run code"
    yaml.load(data)  # want "run code"
    yaml.load(data, Loader=yaml.UnsafeLoader)  # want "run code"
    yaml.unsafe_load(data)  # want "run code"
    torch.load(path, weights_only=False)  # want advice "run code"


def safe(data, path):
    yaml.safe_load(data)
    yaml.load(data, Loader=yaml.SafeLoader)
    yaml.load(data, yaml.CSafeLoader)
    torch.load(path, weights_only=True)
    pickle.loads(pickle.dumps(data))


def sock_case(s: socket.socket) -> object:
    return pickle.loads(s.recv(100))  # want advice "data run code"


def full_case(s: str) -> object:
    return yaml.load_all(s, yaml.CLoader)  # want "data run code"


def quiet_cases(s: str) -> object:
    y = YAML(typ="safe")
    pickle.dumps(s)
    return y.load(s), json.loads(s), ast.literal_eval(s)


def quiet_signed_cases(data: bytes, sig: bytes, key: bytes) -> object:
    if not hmac.compare_digest(sig, hmac.digest(key, data, "sha256")):
        raise ValueError
    return pickle.loads(data)
