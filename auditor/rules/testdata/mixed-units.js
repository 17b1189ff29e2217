setTimeout(run, delaySeconds); // want "named in seconds"
setTimeout(run, delaySeconds * 1000);
setTimeout(run, MS_PER_SEC);
setTimeout(run, microSeconds);
