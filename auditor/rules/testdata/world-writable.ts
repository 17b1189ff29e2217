await chmod(path as string, 0o666); // want "every user"
