const crypto = require("crypto");

crypto.createCipheriv("aes-128-ecb", key, null); // want "broken"
crypto.createCipheriv("aes-256-gcm", key, iv);

require("crypto").createCipheriv("aes-256-cbc", key, Buffer.alloc(16)); // want "fixed IV"
require("crypto").createCipheriv("aes-256-cbc", key, randomBytes(16));
