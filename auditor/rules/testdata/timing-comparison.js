import crypto from "node:crypto";
const expected = "sha256=" + crypto.createHmac("sha256", key).update(body).digest("hex");
show(signature === expected); // want "how much of the signature"
show(signature.length === expected.length, crypto.timingSafeEqual(signature, expected) === true);
