fs.chmodSync(path, 0o777); // want "every user"
fs.chmod(path, 0o755, done);
