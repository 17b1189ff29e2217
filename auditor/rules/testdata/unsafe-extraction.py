import tarfile
import zipfile


def unpack(path, target):
    with tarfile.open(path) as archive:
        archive.extractall(target)  # want "outside"
        archive.extractall(target, filter="fully_trusted")  # want "outside"
        archive.extractall(target, filter="data")
        archive.extractall(target, members=checked(archive))
    with zipfile.ZipFile(path) as bundle:
        bundle.extractall(target)

import shutil

shutil.unpack_archive(upload, target)  # want "outside the target"
shutil.unpack_archive(upload, target, "zip")
