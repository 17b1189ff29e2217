setInterval(run as () => void, options.everyMinutes); // want "named in minutes"
