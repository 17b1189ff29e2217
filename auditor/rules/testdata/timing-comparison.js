import crypto from "node:crypto";
const expected = "sha256=" + crypto.createHmac("sha256", key).update(body).digest("hex");
show(signature === expected); // want "how much of the signature"
show(signature.length === expected.length, crypto.timingSafeEqual(signature, expected) === true);

show(given === process.env.API_KEY); // want "how much"
show(process.env.API_KEY === undefined, given === process.env.SORT_KEY);
