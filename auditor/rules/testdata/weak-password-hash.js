const crypto = require("crypto");

function store(password, content) {
  crypto.createHash("md5").update(password).digest("hex"); // want "password"
  crypto.createHash("md5").update(content).digest("hex");
}

const md5 = require("md5");
const stored = md5(password); // want "fast hash"
