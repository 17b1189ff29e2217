logger.warn(`bad key ${apiKey}`); // want "written to the log"
