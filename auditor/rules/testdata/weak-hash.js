const crypto = require("crypto");

crypto.createHash("md5").update(content); // want "collisions"
crypto.createHash("sha256").update(content);
